"""The uploaded files of one study, each stored under the digest of its bytes."""

import hashlib
from collections.abc import Collection, Iterable
from pathlib import Path

from tmcore.corpus.sources import DataFile, reading
from tmcore.workspace import private


class Uploads:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def store(self, files: Iterable[DataFile]) -> dict[str, str]:
        """Write the files, and return their digests by name."""
        digests = {}
        for file in files:
            with reading(file.name), file.open_raw() as stream:
                content = stream.read()
            digests[file.name] = hashlib.sha256(content).hexdigest()
            if not (path := self._folder / digests[file.name]).exists():
                private.write_private(path, content)
        return digests

    def open(self, name: str, digest: str) -> DataFile:
        path = self._folder / digest
        size = path.stat().st_size if path.exists() else 0
        return DataFile(name, size, lambda: path.open("rb"), loose=True)

    def keep_only(self, digests: Collection[str]) -> None:
        for path in self._folder.glob("*"):
            if path.name not in digests:
                path.unlink()
