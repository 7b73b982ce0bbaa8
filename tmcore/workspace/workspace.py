"""A workspace: the folder that holds one user's studies. docs/workspace.md describes its files."""

import hashlib
import re
import secrets
import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path
from typing import Any

from filelock import Timeout

from tmcore import saved
from tmcore.annotations import Annotations
from tmcore.cache import text_digest
from tmcore.cleaning.study_files import study_files
from tmcore.corpus import Corpus, Pairs
from tmcore.corpus.archive import find_saved
from tmcore.corpus.benchmarks import Benchmark, find_benchmark
from tmcore.corpus.sources import DataFile, in_memory, locate
from tmcore.errors import InputError, check_choice
from tmcore.files import partial_files
from tmcore.locations import SAMPLE_FOLDER, SAMPLES
from tmcore.study import Settings
from tmcore.workspace import old_notes, private, unpacked
from tmcore.workspace.memory import Memory
from tmcore.workspace.notes import NotesFile
from tmcore.workspace.recipe import Recipe
from tmcore.workspace.record import FILE_NAME, Record
from tmcore.workspace.stored_study import StoredStudy

_ID = re.compile("|".join([private.ID_PATTERN, *SAMPLES]))


class Workspace:
    """One user's studies.

    Args:
        old_folders: The folders of first-format notes that belong to this user. Default: all of them.
    """

    def __init__(
        self, folder: Path, memory: Memory | None = None, old_folders: list[Path] | None = None
    ) -> None:
        self.folder, self._old_folders = folder, old_folders
        self.memory = Memory() if memory is None else memory

    def studies(self) -> list[StoredStudy]:
        """List the studies by name, with the directions of a benchmark together."""
        return sorted(self._stored(), key=lambda study: (study.benchmark, study.name.casefold(), study.id))

    def find(self, id: str) -> StoredStudy | None:
        study = StoredStudy(self, id)
        return study if _ID.fullmatch(id) and study.exists else None

    def add_sample(self, name: str) -> StoredStudy:
        check_choice("sample", name, SAMPLES)
        return self._add(name, Recipe(sample=name))

    def add_uploads(self, files: Sequence[DataFile]) -> StoredStudy:
        """Start a new study. It is kept even if the files do not make one yet, unless a lone one is bad.

        A zip of a benchmark starts a study for each direction, and the first is returned.
        """
        if len(files) == 1 and files[0].is_zip and (directions := self._add_zipped_benchmark(files[0])):
            return directions[0]
        return self._add(_new_id(), Recipe(), files, must_open=len(files) == 1)

    def add_corpus(self, corpus: Corpus, settings: Settings, annotations: Annotations) -> StoredStudy:
        """Start a new study from the files that this corpus would be written as."""
        study = self.add_uploads([in_memory(*file) for file in study_files(corpus).items()])
        study.change_settings(**asdict(settings))
        with study.editing_notes() as own:
            vars(own).update(vars(annotations))
        return study

    def add_from_disk(
        self, paths: Sequence[Path], options: dict[str, Any] | None = None, root: Path | None = None
    ) -> list[StoredStudy]:
        """Open a study where it lies, or each direction of a benchmark. Nothing is listed twice.

        Args:
            options: Keywords of `load_corpus`, as JSON values with absolute paths.
            root: Nothing outside it is read, now or later.
        """
        options = options or {}
        real = [locate(path, root) for path in paths]
        if not options and len(real) == 1 and real[0].parent == SAMPLE_FOLDER and real[0].name in SAMPLES:
            return [self.add_sample(real[0].name)]
        recipe = Recipe(options=options, root=str(root or ""))
        if file := find_saved(list(paths), root):  # copied, since its notes go on here
            content = file.read()
            notes = _id_of(hashlib.sha256(content).hexdigest())  # the same whatever the options add
            copy = [in_memory(file.name, content)]
            return [self._add(_id_of(notes, options), recipe, copy, must_open=True, notes=notes)]
        # A link's own name may tell its role, so only a lone path is resolved.
        as_written = [Path(root or "", path.expanduser()).absolute() for path in paths]
        recipe = replace(recipe, paths=list(map(str, real if len(real) == 1 else as_written)))
        may_be_benchmark = len(real) == 1 and options.keys() <= {"nfc", "accept_guess"}
        if may_be_benchmark and (benchmark := find_benchmark(real[0], root)):
            return self._add_benchmark(benchmark, recipe)
        return [self._add(_id_of(recipe.paths, options), recipe, must_open=True)]

    def delete(self, study: StoredStudy) -> None:
        """Delete a study with its uploads and notes. Files opened where they lie are not touched."""
        with study.lock():
            record = study.readable_record
            (study.folder / FILE_NAME).unlink(missing_ok=True)
            shutil.rmtree(study.folder, ignore_errors=True)
            self.memory.drop(study.folder)
            if record and all(other.notes != record.notes for other in self._records()):
                study.notes_file(record).delete()
        self._remove_unused_benchmarks()

    def tidy(self) -> None:
        """Remove what a killed dashboard left half-written. Studies that are being changed are skipped."""
        for folder in self.folder.glob(f"studies/{private.ID_PATTERN}"):
            study = StoredStudy(self, folder.name)
            with suppress(Timeout), study.lock().acquire(blocking=False):
                if not study.exists:
                    shutil.rmtree(folder)
        for study in self._stored():
            with suppress(Timeout, InputError), study.lock().acquire(blocking=False):
                study.uploads.keep_only(study.record.digests)
                for path in partial_files(study.folder):
                    path.unlink()
        self._remove_unused_benchmarks()
        with private.lock(self.folder, "notes"):
            for path in partial_files(self.folder / "notes"):
                path.unlink()

    def holds(self, folder: Path) -> bool:
        """Tell whether a folder is one of the benchmarks that were uploaded to this workspace."""
        return folder.is_relative_to(self.folder / "benchmarks")

    def size(self, studies: Sequence[StoredStudy]) -> int:
        """Count the bytes that these studies take in the workspace."""
        paths = {path for study in studies for path in study.own_files()}
        total = 0
        for path in paths:
            with suppress(FileNotFoundError):  # another tab may be deleting it
                total += path.stat().st_size if path.is_file() else 0
        return total

    def last_shown(self) -> StoredStudy | None:
        path = self.folder / "last-shown"
        return self.find(path.read_text(errors="replace")) if path.exists() else None

    def set_last_shown(self, study: StoredStudy) -> None:
        if self.last_shown() != study:
            with suppress(OSError), private.lock(self.folder, "last-shown"):  # nothing of the user's is lost
                private.write_private(self.folder / "last-shown", study.id.encode())

    def old_notes(self) -> list[Path]:
        return old_notes.all_folders() if self._old_folders is None else self._old_folders

    def free_name(self, wish: str, study: StoredStudy) -> str:
        """Number the name if another study has it."""
        taken = {record.name for record in self._records(without=study)}
        return next(name for n in count(1) if (name := wish if n == 1 else f"{wish} ({n})") not in taken)

    def notes_for(self, origin: list[str], test: Pairs) -> str | None:
        """Find the notes on this test set: those made on the same file, or on one that was moved."""
        records = self._records()
        for record in records:
            if record.origin == origin:
                return record.notes
        for record in records:
            has_moved = record.origin[1:] == origin[1:] and not Path(record.origin[0]).exists()
            if has_moved and NotesFile(self.folder, record.notes).is_about(test):
                return record.notes
        return None

    def _stored(self) -> list[StoredStudy]:
        return [study for path in self.folder.glob("studies/*") if (study := self.find(path.name))]

    def _records(self, without: StoredStudy | None = None) -> list[Record]:
        return [record for study in self._stored() if study != without and (record := study.readable_record)]

    def _add_zipped_benchmark(self, file: DataFile) -> list[StoredStudy]:
        try:
            with private.lock(self.folder, "benchmarks"):
                folder = unpacked.unpack_benchmark(file, self.folder / "benchmarks" / _new_id())
                return self.add_from_disk([folder], root=folder) if folder else []
        finally:
            self._remove_unused_benchmarks()

    def _remove_unused_benchmarks(self) -> None:
        with suppress(Timeout), private.lock(self.folder, "benchmarks").acquire(blocking=False):
            records = [study.readable_record for study in self._stored()]
            if all(records):  # a damaged study may need one
                roots = [record.recipe.root_folder for record in records if record]
                unpacked.keep_only(self.folder / "benchmarks", list(filter(None, roots)))

    def _add_benchmark(self, benchmark: Benchmark, recipe: Recipe) -> list[StoredStudy]:
        """Nothing is read yet: each direction loads when it is first shown."""
        if not benchmark.directions:
            raise InputError(
                f"{benchmark.name} has no direction to open. {' '.join(benchmark.failed.values())}"
            )
        siblings = [
            record for record in self._records() if record.benchmark and record.recipe.paths == recipe.paths
        ]
        settings = siblings[0].settings if siblings else {}
        studies = []
        for direction in benchmark.directions:
            study = StoredStudy(self, _id_of(recipe.paths, recipe.options, direction.name))
            files = [path for file in direction.files() for path in (file, file.parent)]
            watched = sorted({*recipe.paths, *map(str, files)})
            with study.lock():
                if study.exists:
                    old = study.record
                    own = replace(old.recipe, root=recipe.root)
                    study.write(replace(old, recipe=own, watched=sorted({*old.watched, *watched})))
                else:
                    name = self.free_name(direction.name, study)
                    own = replace(recipe, direction=direction.name)
                    study.write(
                        Record(own, _new_id(), name, benchmark.name, settings=settings, watched=watched)
                    )
            studies.append(study)
        return studies

    def _add(
        self,
        id: str,
        recipe: Recipe,
        files: Sequence[DataFile] = (),
        must_open: bool = False,
        notes: str = "",
    ) -> StoredStudy:
        study = StoredStudy(self, id)
        with study.lock():
            if study.exists:
                record = study.record
                study.write(replace(record, recipe=replace(record.recipe, root=recipe.root)))
                return study
            study.write(Record(replace(recipe, uploads=study.uploads.store(files)), notes or _new_id()))
        try:
            loaded = study.opened().loaded
            if must_open and not loaded.has_files:
                raise InputError(loaded.problem)
        except InputError:
            self.delete(study)
            raise
        return study


def _new_id() -> str:
    return secrets.token_hex(5)


def _id_of(*parts: object) -> str:
    return text_digest([saved.as_json(parts).decode()])[:10]
