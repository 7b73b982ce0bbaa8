"""One study of a workspace. Every call reads the disk, so that tabs see each other's changes."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock

from tmcore import saved
from tmcore.analysis.judging import bring_back
from tmcore.annotations import Annotations
from tmcore.cache import Results, key_of
from tmcore.corpus import Corpus, Pairs
from tmcore.corpus.sources import DataFile
from tmcore.errors import InputError
from tmcore.study import Settings, Study
from tmcore.workspace import private
from tmcore.workspace.editing import Editor
from tmcore.workspace.memory import Opened
from tmcore.workspace.notes import NotesFile
from tmcore.workspace.recipe import Loaded, Recipe, load
from tmcore.workspace.record import FILE_NAME, Record
from tmcore.workspace.uploads import Uploads

if TYPE_CHECKING:
    from tmcore.workspace.workspace import Workspace

UNNAMED = "New study"


@dataclass(frozen=True)
class StoredStudy:
    workspace: Workspace = field(repr=False)
    id: str

    @property
    def folder(self) -> Path:
        return self.workspace.folder / "studies" / self.id

    @property
    def exists(self) -> bool:
        return (self.folder / FILE_NAME).is_file()

    @property
    def record(self) -> Record:
        if not self.exists:
            raise InputError("This study was deleted.")
        return Record.read(self.folder / FILE_NAME)

    @property
    def readable_record(self) -> Record | None:
        """A damaged study must not keep the others from being listed."""
        try:
            return self.record
        except InputError:
            return None

    @property
    def name(self) -> str:
        record = self.readable_record
        return (record.name or UNNAMED) if record else f"Unreadable study {self.id}"

    @property
    def benchmark(self) -> str:
        record = self.readable_record
        return record.benchmark if record else ""

    @property
    def settings(self) -> Settings:
        record = self.record
        return saved.settings_from_json(record.settings | record.options)

    @property
    def revision(self) -> str:
        """A digest that changes with the study's files, roles or settings. It needs no loading."""
        record = self.record
        return key_of(_files_revision(record), record.settings, record.options)

    @property
    def uploads(self) -> Uploads:
        return Uploads(self.folder / "files")

    def own_files(self) -> list[Path]:
        """List what it keeps in the workspace. Other studies may share its notes and unpacked benchmark."""
        paths = list(self.folder.rglob("*"))
        if record := self.readable_record:
            paths.append(self.notes_file(record).path)
            if (root := record.recipe.root_folder) and self.workspace.holds(root):
                paths += root.rglob("*")
        return paths

    def lock(self) -> FileLock:
        return private.lock(self.workspace.folder, f"study-{self.id}")

    def notes_file(self, record: Record) -> NotesFile:
        return NotesFile(self.workspace.folder, record.notes)

    def opened(self, keep: bool = True) -> Opened:
        """Load the files, unless they are in memory as they now are."""
        if held := self._in_memory():
            return held
        with self.lock():
            return self._opened(keep)

    def open(self, keep: bool = True) -> Study:
        """Return the study, with its latest notes. Raise InputError if its files do not make one.

        Args:
            keep: Whether to hold it in memory, at the cost of the study that was used longest ago.
        """
        opened = self.opened(keep)
        if not (corpus := opened.loaded.corpus):
            raise InputError(opened.loaded.problem)
        record = self.record
        settings = saved.settings_from_json(asdict(opened.saved_settings) | record.settings | record.options)
        study = opened.study
        if not study or (study.settings, study.corpus.name) != (settings, record.name):
            study = Study(replace(corpus, name=record.name), settings, opened.results)
            opened.study, opened.notes_content = study, None
        notes = self.notes_file(record)
        if (content := notes.content()) != opened.notes_content:
            study.annotations, opened.notes_content = notes.read(corpus.test), content
        return study

    @property
    def corpus(self) -> Corpus:
        """The corpus with all of its test lines, whichever the settings leave out."""
        loaded = self.opened().loaded
        if not loaded.corpus:
            raise InputError(loaded.problem)
        return loaded.corpus

    def warnings(self) -> list[str]:
        damaged = self.notes_file(self.record).set_aside()
        opened = self.opened()
        return opened.warnings + [
            f"This study's notes file was damaged. It is kept as {path}, and new notes go to a new file."
            for path in damaged
        ]

    @contextmanager
    def editing_notes(self, test: Pairs | None = None) -> Iterator[Annotations]:
        """Give the latest annotations to change, on the lines of `test` if that is what the user saw."""
        with self.notes_file(self.record).editing(test or self.corpus.test) as annotations:
            yield annotations

    def add_answers(self, file: DataFile) -> str:
        """Keep the comments and choices in a file that a collaborator sent back. Say what it added."""
        study = self.open()
        with self.editing_notes() as annotations:
            return bring_back(study, file, annotations)

    def editor(self) -> Editor:
        return Editor(self.record.recipe, self.opened().loaded, self.uploads)

    def edit(self, change: Callable[[Editor], Recipe]) -> None:
        """Change the files or roles, as in `edit(Editor.swap)`.

        A change that would break a working study is refused, and leaves nothing behind.
        """
        with self.lock():
            try:
                before = self._opened().loaded
                record = self.record
                recipe = change(Editor(record.recipe, before, self.uploads))
                if replace(recipe, waiting={}) == replace(record.recipe, waiting={}):
                    self.write(replace(record, recipe=recipe))
                else:
                    self._load(replace(record, recipe=recipe, previous=record.recipe), replacing=before)
            finally:
                self.uploads.keep_only(self.record.digests)

    def undo(self) -> None:
        """Take back the last change to the files or roles. Undoing again restores it."""
        self._update(lambda old: replace(old, recipe=old.previous or old.recipe, previous=old.recipe))

    def rename(self, name: str) -> None:
        if name := " ".join(name.split()):
            self._update(lambda old: replace(old, name=self.workspace.free_name(name, self)))

    def change_settings(self, **changes: Any) -> None:
        def changed(old: Record) -> Record:
            saved.settings_from_json(old.settings | changes)  # refuses a bad value
            options = {
                name: value for name, value in old.options.items() if changes.get(name, value) == value
            }
            chosen = {name: value for name, value in changes.items() if name not in options}
            return replace(old, settings=old.settings | chosen, options=options)

        self._update(changed)

    def set_options(self, options: dict[str, Any]) -> None:
        """Keep the settings given on the command line, which last until the next start."""
        if self.record.options != options:
            self._update(lambda old: replace(old, options=options))

    def write(self, record: Record) -> None:
        """Store the record. The caller holds the lock."""
        record.write(self.folder / FILE_NAME)

    def _update(self, change: Callable[[Record], Record]) -> None:
        with self.lock():
            self.write(change(self.record))
            self.uploads.keep_only(self.record.digests)

    def _opened(self, keep: bool = True) -> Opened:
        return self._in_memory() or self._load(self.record, keep)

    def _in_memory(self) -> Opened | None:
        held = self.workspace.memory.find(self.folder)
        return held if held and held.revision == _files_revision(self.record) else None

    def _load(self, record: Record, keep: bool = True, replacing: Loaded | None = None) -> Opened:
        """Read the record's files, and store the record. The caller holds the lock."""
        memory = self.workspace.memory
        revision, held = _files_revision(record), memory.find(self.folder)
        loaded = load(record.recipe, self.uploads.open)
        if replacing and loaded.breaks(replacing):
            raise InputError(f"Nothing was changed. {loaded.problem}")
        completed = self._completed(record, loaded)
        self.write(completed)
        if completed.watched != record.watched:
            revision = _files_revision(completed)
        # Where the disk cache has the results for the earlier files, they need not pile up in memory.
        results = held.results if held and not memory.uses_disk_cache else Results(memory.uses_disk_cache)
        opened = Opened(revision, loaded, results)
        if loaded.saved_file and loaded.saved:
            opened.saved_settings, results, opened.saved_annotations = saved.unpack(
                loaded.saved_file, loaded.saved
            )
            opened.results = held.results if held and held.loaded.saved else results
        if corpus := loaded.corpus:
            notes = self.notes_file(completed)
            opened.warnings = notes.prepare(corpus, opened.saved_annotations, self.workspace.old_notes())
        if keep and loaded.has_files:
            memory.hold(self.folder, opened)
        return opened

    def _completed(self, record: Record, loaded: Loaded) -> Record:
        """Add what only loading tells: the study's name, its files on disk, and whose notes it shares."""
        if loaded.has_files:
            record = replace(record, watched=sorted({*record.watched, *loaded.files_on_disk(record.recipe)}))
        if not (corpus := loaded.corpus):
            return record
        if not record.name:
            record = replace(record, name=self.workspace.free_name(corpus.name, self))
        if not record.origin and (origin := _origin(record.recipe, loaded)):
            record = replace(record, origin=origin)
            if not self.notes_file(record).path.exists():
                record = replace(record, notes=self.workspace.notes_for(origin, corpus.test) or record.notes)
        return record


def _origin(recipe: Recipe, loaded: Loaded) -> list[str]:
    """Name the test set's file on disk and the direction. Uploads have none."""
    plan = loaded.plan
    sides = [*plan.used("source", "test"), *plan.used("target", "test")]
    if not sides:
        return []
    # A zip's member has no path of its own.
    paths = [loaded.inputs.files[sides[0].file].identity, *map(str, recipe.places)]
    path = next(filter(None, paths), "")
    return [path, plan.source_lang, plan.target_lang] if path else []


def _files_revision(record: Record) -> str:
    stamps: list[object] = []
    for path in record.watched:
        try:
            stat = os.stat(path)  # noqa: PTH116 (this runs on every click, and Path is slow)
            stamps.append((path, stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))
        except OSError:
            stamps.append(path)
    return key_of(replace(record.recipe, waiting={}), stamps)
