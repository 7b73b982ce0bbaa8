import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

from tmcore import TMLensError, __version__
from tmcore.errors import import_extra

ROOT = Path(__file__).resolve().parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def names(requirements):
    return {re.match(r"[\w-]+", requirement)[0] for requirement in requirements}


def test_requirements_add_nothing_to_pyproject():
    packages = [line for line in (ROOT / "requirements.txt").read_text().splitlines() if line[0] not in "#-"]
    extras = PROJECT["optional-dependencies"]
    declared = PROJECT["dependencies"] + extras["bertscore"] + extras["enrich"]
    assert {"streamlit", "sacrebleu", "plotly", "pandas", "bert-score"} <= names(packages) <= names(declared)
    assert {line.partition(";")[0] for line in packages if ">=" in line} <= set(declared)
    assert not {"torch", "bert-score", "sil-thot"} & names(PROJECT["dependencies"])
    assert PROJECT["version"] == __version__


def test_a_missing_extra_gives_the_install_command():
    with pytest.raises(TMLensError, match=re.escape(f'"{sys.executable}" -m pip install -e "{ROOT}[nmt]"')):
        import_extra("no_such_package", "nmt")


def test_the_wheel_carries_the_app_and_the_sample(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
    code = "from tmcore.locations import APP_FOLDER; print(APP_FOLDER)"
    folder = Path(subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).strip())
    assert folder.is_relative_to(tmp_path) and (tmp_path / "tmcore/py.typed").exists()
    for name in "app.py", "pages/baselines.py", ".streamlit/config.toml", "sample_data/matched/test.en":
        assert (folder / name).read_bytes() == (ROOT / name).read_bytes()
