"""Errors whose message is meant for the user and is shown without a traceback."""

import sys
from collections.abc import Collection
from importlib import import_module
from types import ModuleType

from tmcore.locations import APP_FOLDER


class TMLensError(Exception):
    """Base of every error that TM Lens raises on purpose."""


class InputError(TMLensError, ValueError):
    """A file or a setting cannot be used."""


class MissingInput(InputError):
    """The study lacks a split or an output that was asked about."""


class MissingExtraError(TMLensError, ImportError):
    """A feature needs packages that the base install leaves out."""


def check_choice(what: str, value: object, choices: Collection[object]) -> None:
    if value not in choices:
        raise InputError(f"Unknown {what} '{value}'. Choose from: {', '.join(map(str, choices)) or 'none'}.")


def install_command(extra: str) -> str:
    """For the Python that is running. Outside a checkout, pip finds TM Lens among what is installed."""
    is_checkout = (APP_FOLDER / "pyproject.toml").exists()
    project = f'-e "{APP_FOLDER}[{extra}]"' if is_checkout else f'"tmlens[{extra}]"'
    return f'"{sys.executable}" -m pip install {project}'


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional package, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise MissingExtraError(f"This needs the {extra} extra. Run: {install_command(extra)}") from error
