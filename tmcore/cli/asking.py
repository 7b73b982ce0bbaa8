"""Asks on a terminal where the files leave a choice. Elsewhere it says how to accept the best guess."""

import shlex
import sys
from collections.abc import Callable

import typer

from tmcore.cli.console import errors
from tmcore.errors import InputError

NEEDS_CHOICE = 3  # the exit status
_OTHERWISE = (
    "To choose otherwise, name the files with --train, --dev, --test and --system, and the columns with "
    "--source-column and --target-column. Or write the guess to a file with `tmlens init`, and edit that."
)


def _with_options(arguments: list[str], options: list[str]) -> list[str]:
    end = arguments.index("--") if "--" in arguments else len(arguments)
    return [*arguments[:end], *options, *arguments[end:]]


def _is_accepted() -> bool:
    try:
        return sys.stdin.isatty() and sys.stderr.isatty() and typer.confirm("Go on with that?", err=True)
    except typer.Abort:
        return False


def run_asking(run: Callable[[list[str]], None], arguments: list[str]) -> None:
    """Run a command. Each time that it needs a choice and the user accepts the guess, run it again."""
    while True:
        try:
            return run(arguments)
        except InputError as doubt:
            from tmcore.corpus import AmbiguousRoles

            if not isinstance(doubt, AmbiguousRoles):
                raise
            console = errors()
            console.print(str(doubt))
            options = dict.fromkeys(question.options for question in doubt.questions)
            arguments = _with_options(arguments, [word for option in options for word in option])
            if not _is_accepted():
                console.print(f"To accept that, run:\n  tmlens {shlex.join(arguments)}")
                if any(question.about == "roles" for question in doubt.questions):
                    console.print(_OTHERWISE)
                sys.exit(NEEDS_CHOICE)
