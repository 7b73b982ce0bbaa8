"""Writing files so that a killed run leaves the old content or the new, never a part."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{secrets.token_hex(4)}.partial")
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    with atomic_write(path) as file:
        file.write(content)


def lines_to_bytes(segments: Iterable[str]) -> bytes:
    """UTF-8 with exactly one line a segment."""
    return "".join(s.replace("\n", " ").replace("\r", " ") + "\n" for s in segments).encode()


def write_lines(path: Path, segments: Iterable[str]) -> None:
    write_bytes(path, lines_to_bytes(segments))
