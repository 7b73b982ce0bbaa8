"""Where bytes come from: disk, an upload, or a member of a zip. Nothing is ever unpacked to disk."""

import io
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from xopen import xopen

from tmcore.corpus import limits
from tmcore.errors import InputError, TMLensError

EXPORT_MARK = ".tmlens-export"

_CHUNK_BYTES = 1 << 20
_CLUTTER = re.compile(
    r"\.[^.].*|~\$.*|.*~|__\w+__|__MACOSX|Thumbs\.db|desktop\.ini"
    r"|(readme|licen[cs]e|copying|citation|changelog|makefile)([-_]\w+)?(\.(md|txt|rst|html|pdf|cff))?"
    r"|changes\.(csv|md|txt)",
    re.IGNORECASE,
)
_SWEEP_WORK_FOLDER = "sweep"


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Decompressors and parsers each have errors of their own for damaged input; give ours instead."""
    try:
        yield
    except TMLensError:
        raise
    except PermissionError as error:
        raise InputError(f"{name} cannot be read: permission denied.") from error
    except Exception as error:
        cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
        raise InputError(f"{name} is damaged, or is not what its name says: {cause}") from error


class _Bounded:
    """A stream that refuses to go on past a limit."""

    def __init__(self, stream: IO[bytes], label: str, limit: int) -> None:
        self._stream, self._label, self._limit, self._count = stream, label, limit, 0

    def read(self, size: int = _CHUNK_BYTES) -> bytes:
        chunk = self._stream.read(size)
        self._count += len(chunk)
        limits.check_unpacked(self._label, self._count, self._limit)
        return chunk


@dataclass(frozen=True)
class DataFile:
    name: str  # to show and to guess from: relative, with forward slashes
    size: int
    open_raw: Callable[[], IO[bytes]]
    identity: str = ""  # equal for two names of one file on disk
    loose: bool = False  # named by the user, not merely found in a folder or zip
    path: str = ""  # where it lies, as study.toml could name it; a zip counts as a folder

    @property
    def is_zip(self) -> bool:
        return self.name.lower().endswith(".zip")

    @property
    def path_on_disk(self) -> Path:
        """Its own path, or that of the zip that holds it."""
        path = Path(self.path)
        return path if self.identity else next((up for up in path.parents if up.is_file()), path)

    @contextmanager
    def open(self) -> Iterator[_Bounded]:
        """The content, decompressed."""
        limits.check_count(self.name, self.size, limits.MAX_FILE_BYTES, "bytes")
        with reading(self.name), self.open_raw() as raw, xopen(raw, "rb", threads=0) as stream:
            yield _Bounded(stream, self.name, limits.unpacked_limit(self.size))

    def read(self) -> bytes:
        with self.open() as stream:
            # A plain file comes in one piece, which is not copied again.
            return b"".join([stream.read(self.size + 1), *iter(stream.read, b"")])


def as_text(name: str) -> str:
    """A file name or an argument may hold bytes that are not UTF-8."""
    return name.encode(errors="surrogateescape").decode(errors="replace")


def in_memory(name: str, content: bytes) -> DataFile:
    return DataFile(name.replace("\\", "/"), len(content), partial(io.BytesIO, content), loose=True)


def locate(path: Path, root: Path | None) -> Path:
    """The real path, which must exist, under `root` if there is one."""
    if "\0" in str(path):
        raise InputError(f"{str(path)!r}: not found.")
    real = Path(os.path.realpath(root / path if root else os.path.expanduser(path)))  # noqa: PTH111
    if root and not real.is_relative_to(root.resolve()):
        raise InputError(f"{path.name or path} is outside the folder that TM Lens was started on.")
    if not os.path.exists(real):  # noqa: PTH110 (Path.exists raises on an overlong name)
        raise InputError(f"{path.name if root and path.is_absolute() else path}: not found.")
    return real


def on_disk(path: Path, name: str, root: Path | None) -> DataFile:
    """Links are followed when the file is opened, so a stray one stops only a study that needs it."""

    def open_raw() -> IO[bytes]:
        real = locate(path, root)
        if not real.is_file():
            raise InputError(f"{name} is not a regular file.")
        return real.open("rb")

    size = path.stat().st_size if path.exists() else 0
    return DataFile(as_text(name), size, open_raw, os.path.realpath(path), path=str(path))


def is_clutter(name: str) -> bool:
    parts = PurePosixPath(name).parts
    return not parts or parts[0] == _SWEEP_WORK_FOLDER or any(map(_CLUTTER.fullmatch, parts))


def exported(folder: Path) -> list[str]:
    """The files that TM Lens wrote under this folder."""
    mark = folder / EXPORT_MARK
    lines = mark.read_text("utf-8", "replace").split("\n")[:-1] if mark.is_file() else []
    return [line.partition("\t")[0] for line in lines]


def in_folder(folder: Path, root: Path | None) -> list[DataFile]:
    """Every file under the folder, in name order."""
    files: list[DataFile] = []
    seen, ours = {folder}, set[Path]()
    for parent, folders, names in os.walk(folder, followlinks=True):
        here = Path(parent).relative_to(folder)
        for name in list(folders):
            real = Path(os.path.realpath(Path(parent, name)))
            barred = real in seen or (root and not real.is_relative_to(root.resolve()))
            ours.update(here / name / written for written in exported(Path(parent, name)))
            if is_clutter((here / name).as_posix()) or Path(parent, name, "pyvenv.cfg").exists():
                folders.remove(name)
            elif barred and Path(parent, name).is_symlink():
                folders.remove(name)
                names.append(name)  # so that it is reported as not used
            seen.add(real)
        shown = {name: (here / name).as_posix() for name in names if here / name not in ours}
        files += [on_disk(Path(parent, n), shown[n], root) for n in shown if not is_clutter(shown[n])]
        limits.check_count(folder.name, len(files) + len(seen), limits.MAX_FILES, "files and folders")
    return sorted(files, key=lambda file: file.name)


def open_zip(name: str, content: bytes) -> zipfile.ZipFile:
    with reading(name):
        archive = zipfile.ZipFile(io.BytesIO(content))
    members = archive.infolist()
    limits.check_count(name, len(members), limits.MAX_FILES, "files")
    limit = limits.unpacked_limit(len(content), limits.MAX_ARCHIVE_BYTES)
    limits.check_unpacked(name, sum(member.file_size for member in members), limit)
    return archive


def in_zip(file: DataFile) -> list[DataFile]:
    archive = open_zip(file.name, file.read())
    members: dict[str, DataFile] = {}
    for member in archive.infolist():
        parts = [part for part in re.split(r"[/\\]", member.filename) if part not in ("", ".", "..")]
        name = "/".join(parts)
        if member.filename.endswith(("/", "\\")) or is_clutter(name):
            continue
        if member.flag_bits & 1:
            raise InputError(f"{file.name} is protected by a password. Unpack it first.")
        if name in members:
            raise InputError(f"{file.name} holds two files named {name}.")
        members[name] = DataFile(
            name, member.file_size, partial(archive.open, member), path=f"{file.path}/{name}"
        )
    return [members[name] for name in sorted(members)]


def without_top_folder(files: list[DataFile]) -> tuple[str, list[DataFile]]:
    """The name of the one folder that holds all the files, if there is one, and the files as seen from it."""
    folder = ""
    while all("/" in file.name for file in files) and len({file.name.split("/")[0] for file in files}) == 1:
        folder = files[0].name.split("/")[0]
        files = [replace(file, name=file.name.partition("/")[2]) for file in files]
    return folder, [file for file in files if not is_clutter(file.name)]
