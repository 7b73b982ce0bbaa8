"""A folder that a command writes into. Only a file that is exactly as TM Lens wrote it may be replaced."""

import glob
import hashlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from tmcore.errors import InputError
from tmcore.files import atomic_write, lines_to_bytes, partial_files, refuse_inputs, stays_inside, write_bytes

MANIFEST = ".tmlens-export"  # a line for each file: its name, SHA-256 and command, with tabs between
_UNWRITTEN = "-"
_NAMED_IN_AN_ERROR = 5


class _Entry(NamedTuple):
    name: str
    digest: str = ""  # the first format of the manifest listed only names
    command: str = "export"


def _read_manifest(folder: Path) -> list[_Entry]:
    path = folder / MANIFEST
    lines = path.read_text("utf-8", "replace").split("\n")[:-1] if path.is_file() else []
    entries = [_Entry(*line.split("\t")[:3]) for line in lines]
    # A manifest may come with someone else's folder, so it must not reach out of it.
    return [entry for entry in entries if stays_inside(entry.name)]


def _as_bytes(entries: Iterable[_Entry]) -> bytes:
    return lines_to_bytes("\t".join(entry) for entry in entries)


def written_files(folder: Path) -> list[str]:
    """List the files that TM Lens wrote under this folder, by their relative names."""
    return list(dict.fromkeys(entry.name for entry in _read_manifest(folder)))


def with_manifest(files: Mapping[str, bytes], command: str) -> dict[str, bytes]:
    """Add the manifest to files that go into a zip, so that the unpacked folder can be written again."""
    entries = (_Entry(name, hashlib.sha256(content).hexdigest(), command) for name, content in files.items())
    return {**files, MANIFEST: _as_bytes(entries)}


class DigestingFile:
    """A file open for writing, which keeps the digest of what it was given."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self.sha256 = file, hashlib.sha256()

    def write(self, content: bytes) -> None:
        self.sha256.update(content)
        self._file.write(content)


class OutputFolder:
    """The files that one command keeps in a folder. Their names are relative, with forward slashes.

    Args:
        command: Writing removes this command's earlier files that no longer apply, and no other's.
        force: Also replace or remove files that the user made or edited.
        inputs: Paths that are never replaced or removed, even with `force`.
        also_written: Digests, by file name, of what the command wrote before the folder had a manifest.
    """

    def __init__(
        self,
        path: str | Path,
        command: str,
        *,
        force: bool = False,
        inputs: Collection[str] = (),
        also_written: Mapping[str, Collection[str]] | None = None,
    ) -> None:
        self.path = Path(path).expanduser()
        self._command, self._force, self._inputs = command, force, inputs
        self._also_written = [
            _Entry(name, digest, command)
            for name, digests in (also_written or {}).items()
            for digest in digests
            if stays_inside(name)
        ]

    def check(self, names: Collection[str] = ()) -> None:
        """Fail now, before long work, if writing these files would cost the user one. Writes nothing.

        The command's earlier files count too, since each will be either replaced or removed.
        """
        refuse_inputs(self._inputs, (self.path / name for name in names))
        for name in names:
            self._refuse_obstacles(self.path / name)
        if self._force:
            return
        entries = self._entries()
        at_stake = [*names, *self._stale(entries, names)]
        if reasons := [reason for name in at_stake if (reason := self._why_not_ours(name, entries))]:
            if (more := len(reasons) - _NAMED_IN_AN_ERROR) > 0:
                reasons[_NAMED_IN_AN_ERROR:] = [f"The same goes for {more:,} more."]
            raise InputError(
                f"Nothing was written. {' '.join(reasons)} "
                "Move what you want to keep, choose another folder, or add --force to replace or remove it."
            )

    def publish(self, files: Mapping[str, bytes]) -> list[Path]:
        """Make `files` all that this command has in the folder, and return their paths."""
        with self.writing(files) as create:
            for name, content in files.items():
                with create(name) as file:
                    file.write(content)
        return [self.path / name for name in files]

    @contextmanager
    def writing(
        self, names: Collection[str]
    ) -> Iterator[Callable[[str], AbstractContextManager[DigestingFile]]]:
        """Like `publish`, for files too large to hold: gives a function that opens each of `names`."""
        self.check(names)
        # Every name is listed first, so that the next run can tidy up if this one is killed.
        entries = self._entries() + [_Entry(name, _UNWRITTEN, self._command) for name in names]
        write_bytes(self.path / MANIFEST, _as_bytes(dict.fromkeys(entries)))
        yield self._create
        stale = self._stale(entries, names)
        for name in stale:
            self._remove(self.path / name)
        latest = {entry.name: entry for entry in self._entries()}
        kept = [entry for entry in self._entries() if entry.name not in {*names, *stale}]
        write_bytes(self.path / MANIFEST, _as_bytes(kept + [latest[name] for name in names]))

    @contextmanager
    def _create(self, name: str) -> Iterator[DigestingFile]:
        path = self.path / name
        if path.is_symlink():
            path.unlink()  # what it leads to is the user's
        with atomic_write(path) as raw:
            file = DigestingFile(raw)
            yield file
            # Listed before the swap, so that both versions count as ours if the run is killed here.
            with (self.path / MANIFEST).open("ab") as manifest:
                manifest.write(_as_bytes([_Entry(name, file.sha256.hexdigest(), self._command)]))

    def _entries(self) -> list[_Entry]:
        listed = _read_manifest(self.path)
        return listed if any(e.command == self._command for e in listed) else self._also_written + listed

    def _stale(self, entries: list[_Entry], names: Collection[str]) -> list[str]:
        earlier = dict.fromkeys(entry.name for entry in entries if entry.command == self._command)
        return [n for n in earlier if n not in names and str((self.path / n).resolve()) not in self._inputs]

    def _refuse_obstacles(self, path: Path) -> None:
        if path.is_dir():
            raise InputError(f"{path} is a folder, where a file must go. Move it, or choose another folder.")
        for parent in path.parents:
            if parent.is_file():
                raise InputError(f"{parent} is a file, where a folder must go. Choose another folder.")

    def _why_not_ours(self, name: str, entries: list[_Entry]) -> str:
        path, digests = self.path / name, {entry.digest for entry in entries if entry.name == name}
        digests.discard(_UNWRITTEN)
        if not (path.is_file() or path.is_symlink()):
            return ""
        if path.is_symlink() or not digests:
            return f"{path} was not written by TM Lens."
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() in digests:
                return ""
        if digests == {""}:
            return f"{path} comes from an earlier TM Lens, which cannot tell whether you edited it."
        return f"{path} was edited after TM Lens wrote it."

    def _remove(self, path: Path) -> None:
        if path.is_dir():
            return
        for each in path, *partial_files(path.parent, glob.escape(path.name)):
            each.unlink(missing_ok=True)
        with suppress(OSError):  # the first folder that holds anything else stays
            for parent in path.relative_to(self.path).parents[:-1]:
                (self.path / parent).rmdir()
