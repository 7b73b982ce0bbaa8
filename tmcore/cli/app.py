"""`tmlens app`: the dashboard."""

from pathlib import Path
from typing import Annotated

import typer

from tmcore.cli.inputs import CorpusInputs
from tmcore.cli.options import with_option_groups
from tmcore.cli.settings import StudyOptions
from tmcore.errors import InputError
from tmcore.locations import APP_FOLDER, SAMPLE_FOLDER, SAMPLES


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
            help="The Data page reads only under it. Default: STUDY's folder, or here.",
        ),
    ] = None,
    serve_to_others: Annotated[
        str | None,
        typer.Option(
            metavar="HOST", help="Listen on all interfaces, for visitors who reach this machine as HOST."
        ),
    ] = None,
) -> None:
    """Open the dashboard, on a study or on the sample."""
    if options.scheduler:
        raise InputError(
            "The dashboard searches on this machine. Use `tmlens run --scheduler` first: it fills the cache."
        )
    has_study = inputs != CorpusInputs()
    first = (inputs.paths or [Path()])[0].resolve()
    study = options.load(inputs if has_study else CorpusInputs([SAMPLE_FOLDER / SAMPLES[0]]))

    from streamlit.web.cli import main as streamlit

    from tmcore.dashboard.state import launch

    launch.study, launch.folder = study, (folder or (first if first.is_dir() else first.parent)).resolve()
    launch.cache = not options.no_cache
    flags = [f"--server.headless={no_browser}", *([f"--server.port={port}"] if port else [])]
    if serve_to_others:
        hosts = [f"--server.allowedHosts={host}" for host in (serve_to_others, "127.0.0.1", "localhost")]
        flags += ["--server.address=0.0.0.0", f"--browser.serverAddress={serve_to_others}", *hosts]
    streamlit(["run", str(APP_FOLDER / "app.py"), *flags])
