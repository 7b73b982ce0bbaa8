"""`tmlens fetch`: download one of the papers' data sets."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from tmcore.cli.console import errors, output, showing_progress


def fetch(
    name: Annotated[str | None, typer.Argument(help="Leave it out to list the data sets.")] = None,
    out: Annotated[Path | None, typer.Option(help="A new or empty folder. By default, NAME.")] = None,
    mirror: Annotated[
        str | None,
        typer.Option(metavar="URL", envvar="TMLENS_MIRROR", help="Get the same files from URL/NAME/FILE."),
    ] = None,
) -> None:
    """Download a public data set as a study folder."""
    from tmcore.corpus import datasets

    if name is None:
        for listed in datasets.data_sets().values():
            output().print(f"{listed.name}: {listed.description}")
        return
    output().print(datasets.data_set(name).description)
    folder = out or Path(name)
    with showing_progress():
        datasets.fetch(name, folder, mirror)
    errors().print(f"Ready. Next: tmlens run {shlex.quote(str(folder))}")
