"""The `tmlens` command. Command modules import heavy libraries only when they run."""

import sys

import typer

from tmcore.cli.console import errors
from tmcore.cli.enrich import enrich
from tmcore.cli.fetch import fetch
from tmcore.cli.sweep import sweep
from tmcore.errors import TMLensError

cli = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
cli.command()(enrich)
cli.command()(sweep)
cli.command()(fetch)


def main() -> None:
    try:
        cli()
    except (TMLensError, OSError) as error:
        errors().print(f"Error: {error}")
        sys.exit(1)
