"""The option of every command that writes an output folder."""

from typing import Annotated

import typer

Force = Annotated[
    bool, typer.Option("--force", help="Also replace or remove files in the folder that you made or edited.")
]
