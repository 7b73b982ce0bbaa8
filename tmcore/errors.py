"""Errors whose message is meant for the user and is shown without a traceback."""

from collections.abc import Collection
from importlib import import_module
from types import ModuleType


class TMLensError(Exception):
    """Base of every error that TM Lens raises on purpose."""


class InputError(TMLensError, ValueError):
    """A file or a setting cannot be used."""


class MissingExtraError(TMLensError, ImportError):
    """A feature needs packages that the base install leaves out."""


def check_choice(what: str, value: object, choices: Collection[object]) -> None:
    if value not in choices:
        raise InputError(f"Unknown {what} '{value}'. Choose from: {', '.join(map(str, choices)) or 'none'}.")


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional package, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f'This needs {module}. In the TM Lens folder, run: pip install ".[{extra}]"'
        ) from error
