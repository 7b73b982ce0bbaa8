"""The stars and notes on one test set, as a file that several tabs and dashboards may change."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock

from tmcore.annotations import Annotations, MarkedLine, line_digests
from tmcore.corpus import Corpus, Pairs
from tmcore.corpus.sources import reading
from tmcore.errors import InputError
from tmcore.workspace import old_notes, private

VERSION = 2  # the first format is read by `old_notes`


class NotesFile:
    """Each mark is stored with its sentence, so that it finds its line in any later form of the test set."""

    def __init__(self, workspace: Path, name: str) -> None:
        self.path = workspace / "notes" / f"{name}.json"
        self._workspace = workspace

    def content(self) -> bytes:
        """Return the file's bytes, which tell cheaply whether it changed. Empty if there is none."""
        try:
            return self.path.read_bytes()
        except FileNotFoundError:
            return b""

    def read(self, test: Pairs) -> Annotations:
        """Return the annotations on the lines of `test`. A damaged file is set aside, never overwritten."""
        with self._lock():
            return self._read(test)[0]

    @contextmanager
    def editing(self, test: Pairs) -> Iterator[Annotations]:
        """Give the latest annotations to change, and store them when the block ends."""
        with self._lock():
            annotations, imported = self._read(test)
            yield annotations
            self._write(annotations, imported, test)

    def prepare(self, corpus: Corpus, saved: Annotations, old_folders: list[Path]) -> list[str]:
        """Bring the file up to date for a study that was just loaded. Return warnings for the user.

        Args:
            saved: The annotations that the study came with, which a new file starts from.
            old_folders: Folders of notes in the first format. Each file there is taken over once.
        """
        with self._lock():
            annotations, imported = self._read(corpus.test)
            if not self.path.exists():
                annotations = copy.deepcopy(saved)
            warnings = []
            for path in old_notes.files_for(corpus, saved, old_folders):
                if (name := f"{path.parent.name}/{path.name}") not in imported:
                    try:
                        annotations = old_notes.taken_over(path, annotations, saved, corpus.test)
                        imported.append(name)
                    except InputError as error:
                        warnings.append(f"Earlier notes were left out. {error}")
            if self.path.exists() or annotations != Annotations():
                self._write(annotations, imported, corpus.test)
        return warnings

    def set_aside(self) -> list[Path]:
        """List the damaged forms of this file."""
        return sorted(self.path.parent.glob(f"{self.path.stem}.damaged-*"))

    def is_about(self, test: Pairs) -> bool:
        try:
            stored = private.parse_json(self.path, self.content(), VERSION)
        except InputError:
            return False
        return stored.get("test") == " ".join(line_digests(test))

    def delete(self) -> None:
        for path in self.path, *self.set_aside():
            path.unlink(missing_ok=True)

    def _lock(self) -> FileLock:
        return private.lock(self._workspace, "notes")

    def _read(self, test: Pairs) -> tuple[Annotations, list[str]]:
        if not self.path.exists():
            return Annotations(), []
        content = self.content()
        try:
            stored = private.parse_json(self.path, content, VERSION)
            with reading(str(self.path)):
                rest = Annotations.from_json(stored | {"starred": [], "notes": {}}, 0)
                marks = list(map(MarkedLine.from_json, stored["lines"]))
                return rest.with_marks(marks, stored["test"].split(), test), list(stored["imported"])
        except private.NewerFormatError:
            raise
        except InputError:
            self.path.rename(self.path.with_suffix(f".damaged-{self.path.stat().st_mtime_ns}"))
            return Annotations(), []

    def _write(self, annotations: Annotations, imported: list[str], test: Pairs) -> None:
        content = {
            "title": annotations.title,
            "summary": annotations.summary,
            "kept": annotations.kept,
            "lines": list(map(asdict, annotations.marked_lines(test))),
            "unplaced": list(map(asdict, annotations.unplaced)),
            "imported": imported,
            "test": " ".join(line_digests(test)),
        }
        private.write_json(self.path, VERSION, content)
