"""Where the app and the sample lie: beside the package in a checkout, inside it in a wheel."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
SAMPLE_FOLDER = APP_FOLDER / "sample_data"
SAMPLES = ("matched", "mismatched")
