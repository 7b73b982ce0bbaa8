"""The `tmlens` command. Command modules import heavy libraries only when they run."""

import gc
import signal
import sys
from io import TextIOWrapper
from typing import cast

import typer

from tmcore.cli.app import app
from tmcore.cli.asking import run_asking
from tmcore.cli.cache import cache
from tmcore.cli.clean import clean
from tmcore.cli.compare import compare
from tmcore.cli.console import errors
from tmcore.cli.enrich import enrich
from tmcore.cli.export import export
from tmcore.cli.fetch import fetch
from tmcore.cli.init import init
from tmcore.cli.match import match
from tmcore.cli.report import report
from tmcore.cli.run import run
from tmcore.cli.save import save
from tmcore.cli.schemes import schemes
from tmcore.cli.sweep import sweep
from tmcore.cli.table import table
from tmcore.errors import TMLensError

cli = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    help="Translation-memory baselines for machine translation. Alone, `tmlens` opens the dashboard.",
)
cli.command()(app)
cli.command()(init)
cli.command()(run)
cli.command()(table)
cli.command()(match)
cli.command()(report)
cli.command()(export)
cli.command()(compare)
cli.command()(clean)
cli.command()(save)
cli.command()(cache)
cli.command()(enrich)
cli.command()(sweep)
cli.command()(schemes)
cli.command()(fetch)


def main() -> None:
    gc.set_threshold(100_000)  # by default, collecting takes a fifth of a short run
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that half-written files are cleared up
    for stream in sys.stdout, sys.stderr:  # corpus text must survive any locale and any redirection
        cast(TextIOWrapper, stream).reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        run_asking(lambda arguments: cli(arguments, prog_name="tmlens"), sys.argv[1:] or ["app"])
    except (TMLensError, OSError) as error:
        errors().print(f"Error: {error}")
        sys.exit(1)
    finally:
        # Spare a last collection on the way out. Triton, which torch may load, would then report leaks.
        if "triton" not in sys.modules:
            gc.freeze()
