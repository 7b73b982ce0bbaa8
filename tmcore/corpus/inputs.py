"""Gathers the files of a study from folders, zips, uploads and `study.toml`, and reads each once."""

import os
import posixpath
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath

from tmcore.corpus import sources
from tmcore.corpus.formats import read_tables
from tmcore.corpus.formats.sheet import Sheet
from tmcore.corpus.formats.text import read_text
from tmcore.corpus.plan import Role
from tmcore.corpus.sources import DataFile
from tmcore.corpus.study_file import Given, read_study_file
from tmcore.corpus.vocabulary import kind_in, split_in
from tmcore.errors import InputError
from tmcore.languages import is_unspaced

STUDY_FILE = "study.toml"
SWEEP_SCORES_FILE = "scheme-scores.csv"


@dataclass
class Inputs:
    files: dict[str, DataFile] = field(default_factory=dict)
    given: list[Given] = field(default_factory=list)  # each names a key of `files`
    added: set[str] = field(default_factory=set)  # the given files that study.toml did not name
    about: dict[str, str] = field(default_factory=dict)  # from study.toml
    folders: list[str] = field(default_factory=list)  # names that may tell the languages; the first names it
    complete: bool = False  # study.toml names the test set, so no other file in the folder is used
    expected: set[str] = field(default_factory=set)  # names that mark a row as a table's header
    sweep_scores: DataFile | None = None
    _texts: dict[str, Sheet] = field(default_factory=dict, repr=False)
    _tables: dict[str, dict[str, Sheet]] = field(default_factory=dict, repr=False)

    def text(self, file: str) -> Sheet:
        if file not in self._texts:
            self._texts[file] = read_text(self.files[file])
        return self._texts[file]

    def tables(self, file: str) -> dict[str, Sheet]:
        if file not in self._tables:
            self._tables[file] = read_tables(self.files[file], self.expected)
            self._texts.pop(file, None)
        return self._tables[file]

    def sheet(self, role: Role) -> Sheet:
        sheet = self.tables(role.file)[role.sheet] if role.column else self.text(role.file)
        if role.column in sheet.lists and _is_in_pieces(sheet, role):
            raise InputError(f"{role.shown} holds lists, such as of words. Join each into one text.")
        return sheet

    def add(self, file: DataFile) -> str:
        """The name under which it is kept: no file hides another."""
        for known in self.files.values() if file.loose and file.identity else ():
            if known.identity == file.identity and not known.loose:
                return known.name
        name, parents = file.name, list(Path(file.identity).parts[1:-1])
        while name in self.files:
            if file.identity and self.files[name].identity == file.identity:
                return name
            name = f"{parents.pop() if parents else 'another'}/{name}"
        self.files[name] = replace(file, name=name)
        return name

    def add_under(self, folder: str, files: list[DataFile]) -> list[str]:
        return [self.add(replace(file, name=posixpath.join(folder, file.name))) for file in files]


def _is_in_pieces(sheet: Sheet, role: Role) -> bool:
    """A list may give other translations of a sentence, but not other sources, and not its words."""
    first, second = (
        list(filter(None, sheet.columns[column][:200])) for column in (role.column, sheet.lists[role.column])
    )
    are_words = not any(" " in item.strip() for item in first) and not is_unspaced(first)
    is_translation = role.kind in ("target", "reference", "system")
    return role.kind == "source" or (is_translation and are_words and 2 * len(second) > len(first))


def _has_role(name: str) -> bool:
    return bool(split_in(name) or kind_in(name))


def _unzipped(files: list[DataFile]) -> list[DataFile]:
    """Opens the zips in a folder, but not a mere backup beside a study that has its test set."""
    has_test = any("test" in split_in(file.name) for file in files)
    opened = []
    for file in files:
        if file.is_zip and (_has_role(file.name) or not has_test):
            opened += [replace(inner, name=f"{file.name}/{inner.name}") for inner in sources.in_zip(file)]
        else:
            opened.append(file)
    return opened


def _loose_name(path: Path, common: Path) -> str:
    """Keeps the folders that may tell a role, as in `systems/a.de` or `de/train.txt`."""
    parts = path.relative_to(common).parts if path.is_relative_to(common) else (path.name,)
    telling = [at for at in range(len(parts) - 1)[-2:] if _has_role(parts[at]) or len(parts[at]) <= 3]
    return "/".join(parts[telling[0] :]) if telling and len(parts) <= 4 else path.name


def _add_given(inputs: Inputs, given: Given, folder: Path | None, root: Path | None) -> None:
    """With no folder, the role came in a zip or an upload, and may name only what came with it."""
    if folder is None:
        wanted = posixpath.normpath(given.file.replace("\\", "/"))
        name = next((n for n in (wanted, posixpath.basename(wanted)) if n in inputs.files), None)
        names = [name] if name else [n for n in inputs.files if n.startswith(f"{wanted}/")]
        if not names:
            raise InputError(f"{given.file}: not found among the files that came with {STUDY_FILE}.")
    else:
        path = folder / os.path.expanduser(given.file)  # noqa: PTH111 (Path's raises for an unknown user)
        real = sources.locate(path, root)
        file = replace(sources.on_disk(real, path.name, root), loose=True)
        if real.is_dir():
            names = inputs.add_under(path.name, sources.in_folder(real, root))
        else:
            names = inputs.add_under(path.name, sources.in_zip(file)) if file.is_zip else [inputs.add(file)]
    inputs.given += [replace(given, file=name) for name in names]


def _read_study_file(inputs: Inputs, file: DataFile, folder: Path | None, root: Path | None) -> None:
    inputs.about, given = read_study_file(file)
    inputs.complete = any(entry.split == "test" for entry in given)
    if folder and not inputs.complete and file.loose:
        inputs.add_under("", _unzipped(sources.in_folder(folder, root)))
    for entry in given:
        _add_given(inputs, entry, folder, root)


def _add_bundle(inputs: Inputs, name: str, members: list[DataFile], alone: bool) -> None:
    """The first folder or zip is the study. A further one, or `systems.zip`, keeps its name as a clue."""
    if not alone and (_has_role(name) or inputs.folders):
        inputs.add_under(name, members)
        return
    if name.lower().endswith(".zip"):
        top, members = sources.without_top_folder(members)
        inputs.folders += filter(None, [top, name[: -len(".zip")]])
    else:
        inputs.folders.append(name)
    inputs.add_under("", _unzipped(members))


def open_inputs(
    paths: Sequence[str | Path | DataFile], given: Sequence[Given] = (), root: Path | None = None
) -> Inputs:
    """With `root`, paths are relative to it, and nothing outside it is read."""
    inputs = Inputs()
    real = {path: sources.locate(Path(path), root) for path in paths if not isinstance(path, DataFile)}
    # Not the real paths: a link's own name tells its role.
    written = {path: Path(os.path.abspath(Path(root or "", path))) for path in real}  # noqa: PTH100
    parents = [written[path].parent for path in real if not real[path].is_dir()]
    common = Path(os.path.commonpath(parents)) if parents else Path()
    study_file: tuple[DataFile, Path | None] | None = None  # and its folder on disk
    for path in paths:
        if isinstance(path, DataFile):
            file, place = path, None
        else:
            place = real[path]
            file = replace(sources.on_disk(place, _loose_name(written[path], common), root), loose=True)
        folder = place if place and place.is_dir() else None
        if folder or file.is_zip:
            members = sources.in_folder(folder, root) if folder else sources.in_zip(file)
            _add_bundle(inputs, PurePosixPath(file.name).name, members, alone=len(paths) == 1)
            if STUDY_FILE in inputs.files and not study_file:
                study_file = inputs.files[STUDY_FILE], folder
        elif file.name.lower().endswith(".toml"):
            study_file = file, place.parent if place else None
        else:
            inputs.add(file)
    if study_file:
        _read_study_file(inputs, *study_file, root)
    in_study_file = len(inputs.given)
    for entry in given:
        _add_given(inputs, entry, Path(), root)
    inputs.added = {entry.file for entry in inputs.given[in_study_file:] if not entry.split}
    if not any(entry.file == STUDY_FILE for entry in inputs.given):
        inputs.files.pop(STUDY_FILE, None)
    if not any(entry.file == SWEEP_SCORES_FILE for entry in inputs.given):
        inputs.sweep_scores = inputs.files.pop(SWEEP_SCORES_FILE, None)
    tests = [inputs.files[entry.file].identity for entry in inputs.given if entry.split == "test"]
    nearby = [folder.name for folder in (*parents, common, *(Path(test).parent for test in tests))]
    inputs.folders += filter(None, dict.fromkeys(nearby))
    return inputs
