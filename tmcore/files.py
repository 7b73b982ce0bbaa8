"""Writing files so that a killed run leaves the old content or the new, never a part."""

import glob
import os
import secrets
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from typing import BinaryIO

from tmcore.errors import InputError

_PARTIAL_ENDING = "." + "[0-9a-f]" * 8 + ".partial"


def partial_files(folder: Path, pattern: str = "*") -> list[Path]:
    """List the unfinished copies of the files in `folder` whose names match `pattern`."""
    return list(folder.glob(f".{pattern}{_PARTIAL_ENDING}"))


@contextmanager
def atomic_write(path: Path, *, mode: int = 0o666, tidy: bool = True) -> Iterator[BinaryIO]:
    """Open a file that takes the place of `path` when the block ends without an error.

    A replaced file keeps its mode, and a new one gets `mode` less the umask. With `tidy`, the copies that
    killed runs left of this file are removed, which lists its folder.
    """
    target = Path(os.path.realpath(path))  # a link stays a link
    partial = target.with_name(f".{target.name}.{secrets.token_hex(4)}.partial")
    target.parent.mkdir(parents=True, exist_ok=True)
    for leftover in partial_files(target.parent, glob.escape(target.name)) if tidy else ():
        leftover.unlink(missing_ok=True)
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if target.exists():
                partial.chmod(stat.S_IMODE(target.stat().st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        if error.errno and error.filename in (None, str(partial)):  # a full disk names no file
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes, *, mode: int = 0o666) -> None:
    with atomic_write(path, mode=mode) as file:
        file.write(content)


def lines_to_bytes(segments: Iterable[str]) -> bytes:
    """Encode as UTF-8, with exactly one line for each segment."""
    return "".join(s.replace("\n", " ").replace("\r", " ") + "\n" for s in segments).encode()


def write_lines(path: Path, segments: Iterable[str]) -> None:
    write_bytes(path, lines_to_bytes(segments))


def stays_inside(name: str) -> bool:
    """Tell whether a relative name is safe to join to a folder."""
    path = PureWindowsPath(name)  # splits at both kinds of slash
    return bool(path.parts) and not path.anchor and ".." not in path.parts


def refuse_inputs(inputs: Iterable[str], outputs: Iterable[Path]) -> None:
    """Refuse an output that is one of the input files, under whatever name or link."""
    present = [Path(path) for path in inputs if path and Path(path).exists()]
    for output in filter(Path.exists, outputs):
        if any(map(output.samefile, present)):
            raise InputError(
                f"{output} is an input of this study, and is never overwritten. Choose another name."
            )
