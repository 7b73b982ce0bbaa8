"""Where the workspace lies, and how its files are written: whole, and readable by their account alone."""

import json
import os
import secrets
from pathlib import Path
from typing import Any

import platformdirs
from filelock import FileLock

from tmcore.corpus.sources import reading
from tmcore.errors import InputError
from tmcore.files import write_bytes
from tmcore.saved import as_json

# Both a glob and a regular expression. TMLENS_WORKSPACE may name a folder that also holds the user's files,
# so only what is named like this is ever tidied away.
ID_PATTERN = "[0-9a-f]" * 10


def old_notes_folder() -> Path:
    """Where notes were kept before there was a workspace."""
    return Path(
        os.environ.get("TMLENS_NOTES") or platformdirs.user_data_path("tmlens") / "notes"
    ).expanduser()


def workspace_folder() -> Path:
    if stated := os.environ.get("TMLENS_WORKSPACE"):
        return Path(stated).expanduser().resolve()
    # Someone who chose a place for their notes wants them to stay there.
    parent = old_notes_folder() if os.environ.get("TMLENS_NOTES") else platformdirs.user_data_path("tmlens")
    return (parent / "workspace").resolve()


def make_private_folder(folder: Path) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def write_private(path: Path, content: bytes) -> None:
    make_private_folder(path.parent)
    write_bytes(path, content, mode=0o600)


def write_json(path: Path, version: int, content: dict[str, Any]) -> None:
    """Write nothing if nothing changed, so that a study still opens on a full disk."""
    encoded = as_json({"version": version, **content}, indent=1)
    if not (path.exists() and path.read_bytes() == encoded):
        write_private(path, encoded)


class NewerFormatError(InputError):
    """The file is sound, but this version of TM Lens must leave it alone."""


def parse_json(path: Path, content: bytes, version: int) -> dict[str, Any]:
    """Parse what `write_json` wrote."""
    with reading(str(path)):
        stored = json.loads(content)
        if stored.pop("version") > version:
            raise NewerFormatError(f"{path} was written by a newer TM Lens. Upgrade to open it.")
        return stored


def lock(folder: Path, name: str) -> FileLock:
    """Return a lock that holds against other threads and other dashboards. A kill releases it."""
    return FileLock(make_private_folder(folder / "locks") / name, mode=0o600)


def stored_key(folder: Path, name: str) -> str:
    """Return the secret kept under this name, and make it on first use."""
    path = folder / name
    with lock(folder, name):
        if not (path.exists() and path.read_bytes().strip()):
            write_private(path, secrets.token_hex(24).encode())
        return path.read_text().strip()
