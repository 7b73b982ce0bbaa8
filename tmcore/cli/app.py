"""`tmlens app`: the dashboard."""

from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlsplit

import typer

from tmcore.analysis.settings import Settings
from tmcore.cli.inputs import CorpusInputs
from tmcore.cli.options import with_option_groups
from tmcore.cli.settings import StudyOptions
from tmcore.errors import InputError
from tmcore.locations import APP_FOLDER


def _absolute(files: Any) -> Any:
    """Make the paths in an option's value absolute, since the study is reopened from other folders too."""
    if isinstance(files, dict):
        return files | {"file": _absolute(files["file"])}
    if isinstance(files, list):
        return list(map(_absolute, files))
    return str(Path(files).expanduser().absolute())


@with_option_groups
def app(
    inputs: CorpusInputs,
    options: StudyOptions,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Default: the first free one from 8501.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the address.")] = False,
    folder: Annotated[
        Path | None,
        typer.Option(
            exists=True,
            file_okay=False,
            resolve_path=True,
            help="The Data page reads only under it. Default: STUDY's folder, or here; for guests, none.",
        ),
    ] = None,
    serve_to_others: Annotated[
        str | None,
        typer.Option(
            metavar="HOST|URL",
            help="Print a guest link too. With this machine's HOST name, listen on all interfaces. "
            "With the URL of a reverse proxy on this machine, stay on loopback.",
        ),
    ] = None,
) -> None:
    """Open the dashboard: on a study or a benchmark, or else where you left off."""
    if options.scheduler:
        raise InputError(
            "The dashboard searches on this machine. Use `tmlens run --scheduler` first: it fills the cache."
        )
    Settings(**options.changes)  # a bad setting fails before anything is read

    from streamlit.web.cli import main as streamlit

    from tmcore.corpus.study_file import ROLE_KEYS
    from tmcore.dashboard.gate import LOOPBACK_NAMES
    from tmcore.dashboard.server import Launch

    paths = _absolute(inputs.paths or [])
    stated = {
        key: _absolute(value) if key in ROLE_KEYS else value for key, value in inputs.keywords().items()
    }
    root = str(folder) if folder else None
    launch = Launch(paths, stated, options.changes, root, not options.no_cache, serve_to_others)
    flags = [f"--server.headless={no_browser}"]
    if port:
        flags.append(f"--server.port={port}")
    if serve_to_others and not urlsplit(serve_to_others).netloc and serve_to_others not in LOOPBACK_NAMES:
        flags.append("--server.address=0.0.0.0")
    streamlit(["run", str(APP_FOLDER / "app.py"), *flags, "--", launch.as_argument()])
