"""Gathers the files of a study from folders, zips, uploads and `study.toml`, and reads each once."""

import os
import posixpath
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

from tmcore.corpus import sources
from tmcore.corpus.formats import read_texts
from tmcore.corpus.formats.sheet import Cells, Sheet
from tmcore.corpus.formats.text import read_text
from tmcore.corpus.plan import Role
from tmcore.corpus.sources import DataFile
from tmcore.corpus.study_file import Given, about_study, given_roles, stated_directions, toml_of
from tmcore.corpus.vocabulary import kind_in, split_in
from tmcore.errors import InputError, check_choice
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
    study_file: DataFile | None = None
    sweep_scores: DataFile | None = None
    lower_is_better: dict[str, bool] = field(default_factory=dict)  # of own scores, where it was stated
    _texts: dict[str, Sheet] = field(default_factory=dict, repr=False)
    _tables: dict[str, dict[str, Sheet]] = field(default_factory=dict, repr=False)

    @property
    def name(self) -> str:
        names = [*self.files] if len(self.files) == 1 else self.folders
        return self.about.get("name") or sources.as_text(next(iter(names), ""))

    @property
    def all_files(self) -> list[DataFile]:
        return [*self.files.values(), *filter(None, [self.study_file, self.sweep_scores])]

    def without(self, names: Collection[str]) -> Inputs:
        def rest(by_name: dict[str, Any]) -> dict[str, Any]:
            return {name: value for name, value in by_name.items() if name not in names}

        given = [entry for entry in self.given if entry.file not in names]
        return replace(
            self, files=rest(self.files), given=given, _texts=rest(self._texts), _tables=rest(self._tables)
        )

    def text(self, file: str) -> Sheet:
        if file not in self._texts:
            self._texts[file] = read_text(self.files[file])
        return self._texts[file]

    def tables(self, file: str) -> dict[str, Sheet]:
        if file not in self._tables:
            self._tables[file] = read_texts(self.files[file], self.expected)
            self._texts.pop(file, None)
        return self._tables[file]

    def sheets_named(self, given: Given) -> dict[str, Sheet]:
        """Return the file's tables that have the given sheet name and column."""
        sheets = self.tables(given.file)
        check_choice(f"sheet in {given.file}", given.sheet, sheets if given.sheet else [""])
        sheets = {name: sheet for name, sheet in sheets.items() if given.sheet in ("", name)}
        if named := {name: s for name, s in sheets.items() if not given.column or s.find(given.column)}:
            return named
        raise next(iter(sheets.values())).unclear(given.file, f"has no column {given.column}")

    def sheet(self, role: Role) -> Sheet:
        sheet = self.tables(role.file).get(role.sheet, Sheet()) if role.column else self.text(role.file)
        if role.column not in sheet.columns:
            raise sheet.unclear(role.place, f"has no column {role.column}" if role.column else "is a table")
        if role.column in sheet.lists and _is_in_pieces(sheet, role):
            raise InputError(f"{role.shown} holds lists, such as of words. Join each into one text.")
        return sheet

    def cells(self, role: Role) -> Cells:
        """Return none for a file that cannot be read. That is reported once the file has a role."""
        try:
            sheet = self.tables(role.file).get(role.sheet, Sheet()) if role.column else self.text(role.file)
        except InputError:
            return []
        return sheet.columns.get(role.column, [])

    def check_columns(self, wanted: Sequence[str]) -> None:
        """Refuse a chosen column that none of the tables read so far has."""
        tables = [(file, sheet) for file, sheets in self._tables.items() for sheet in sheets.values()]
        for column in wanted:
            if not tables:
                raise InputError(f"There is no table to take the column {column} from.")
            if not any(sheet.find(column) for _, sheet in tables):
                raise tables[0][1].unclear(tables[0][0], f"has no column {column}")

    def add(self, file: DataFile) -> str:
        """The name under which it is kept: no file hides another."""
        for known in self.files.values() if file.loose and file.path else ():
            if (known.identity or known.path) == (file.identity or file.path) and not (
                known.loose and known.identity
            ):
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


def _written(path: str | Path, root: Path | None) -> Path:
    """Return the whole path, but not the real one: a link's own name tells its role."""
    return Path(os.path.abspath(Path(root or "", os.path.expanduser(path))))  # noqa: PTH100, PTH111


def _short_names(paths: Collection[Path]) -> dict[Path, str]:
    """Keep the folders that tell files apart, or that may tell a role, as in `de/train.txt`."""
    common = Path(os.path.commonpath([path.parent for path in paths] or [Path()]))
    are_distinct = len({path.name for path in paths}) == len(set(paths))
    names = {}
    for path in paths:
        parts = path.relative_to(common).parts
        telling = [at for at in range(len(parts) - 1)[-2:] if _has_role(parts[at]) or len(parts[at]) <= 3]
        start = 0 if not are_distinct else telling[0] if telling and len(parts) <= 4 else -1
        names[path] = "/".join(parts[start:])
    return names


def _files_at(path: Path, name: str, root: Path | None) -> list[DataFile]:
    """Return the file at this path, which may lead into a zip, or all those in the folder or zip there."""
    packed = next((up for up in path.parents if up.suffix.lower() == ".zip" and up.is_file()), None)
    real = sources.locate(packed or path, root)
    file = replace(sources.on_disk(real, name, root), loose=True)
    if not (real.is_dir() or packed or file.is_zip):
        return [file]
    members = sources.in_folder(real, root) if real.is_dir() else sources.in_zip(file)
    if not packed:
        return [replace(member, name=f"{path.name}/{member.name}") for member in members]
    for member in members:
        if packed / member.name == path:
            return [replace(member, name=name, loose=True)]
    raise InputError(f"{packed.name} holds no {path.relative_to(packed)}.")


def _add_given(inputs: Inputs, given: Sequence[Given], folder: Path | None, root: Path | None) -> None:
    """With no folder, the roles came in a zip or an upload, and may name only what came with it."""
    paths = [(folder or Path()) / os.path.expanduser(entry.file) for entry in given]  # noqa: PTH111
    short_names = _short_names([_written(path, root) for path in paths])
    for entry, path in zip(given, paths, strict=True):
        if folder is None:
            wanted = posixpath.normpath(entry.file.replace("\\", "/"))
            named = [name for name in (wanted, posixpath.basename(wanted)) if name in inputs.files][:1]
            found = [name for name in inputs.files if name.startswith(f"{wanted}/") and not named]
            if not named + found:
                raise InputError(f"{entry.file}: not found among the files that came with {STUDY_FILE}.")
        else:
            files = _files_at(path, short_names[_written(path, root)], root)
            named, found = ([inputs.add(f) for f in files if f.loose == loose] for loose in (True, False))
        is_lone = len(found) == 1  # such as a zipped memory
        inputs.given += [replace(entry, file=name, is_found=not (named or is_lone)) for name in named + found]


def _read_study_file(inputs: Inputs, file: DataFile, folder: Path | None, root: Path | None) -> None:
    inputs.study_file = file
    with toml_of(file) as content:
        inputs.about, given = about_study(content), given_roles(content)
        inputs.lower_is_better = stated_directions(content)
    inputs.complete = any(entry.split == "test" for entry in given)
    if folder and not inputs.complete and file.loose:
        inputs.add_under("", _unzipped(sources.in_folder(folder, root)))
    _add_given(inputs, given, folder, root)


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
    written = {path: _written(path, root) for path in real}
    short_names = _short_names([written[path] for path in real if not real[path].is_dir()])
    parents = [path.parent for path in short_names]
    common = Path(os.path.commonpath(parents)) if parents else Path()
    study_file: tuple[DataFile, Path | None] | None = None  # and its folder on disk
    for path in paths:
        if isinstance(path, DataFile):
            file, place = path, None
        else:
            place = real[path]
            name = short_names.get(written[path], written[path].name)
            file = replace(sources.on_disk(place, name, root), loose=True)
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
    _add_given(inputs, given, Path(), root)
    inputs.added = {entry.file for entry in inputs.given[in_study_file:] if not entry.split}
    if not any(entry.file == STUDY_FILE for entry in inputs.given):
        inputs.files.pop(STUDY_FILE, None)
    if not any(entry.file == SWEEP_SCORES_FILE for entry in inputs.given):
        inputs.sweep_scores = inputs.files.pop(SWEEP_SCORES_FILE, None)
    tests = [inputs.files[entry.file].identity for entry in inputs.given if entry.split == "test"]
    nearby = [folder.name for folder in (*parents, common, *(Path(test).parent for test in tests))]
    inputs.folders += filter(None, dict.fromkeys(nearby))
    return inputs
