"""Tells the files that collaborators send back from a study's data. docs/judging.md describes them."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from tmcore.corpus import sources
from tmcore.corpus.sources import DataFile
from tmcore.errors import InputError

MARK = "tmlens-answers"  # the first value in each such file, so that it is known under any name
WORKBOOKS = (".xlsx", ".ods")

_TEXT_FILES = (".json", ".txt", ".csv", ".tsv")
_WORKBOOK_TEXTS = ("xl/sharedStrings.xml", "xl/worksheets/sheet1.xml", "content.xml")
_TEXT_HEAD, _WORKBOOK_HEAD, _LARGEST = 100, 1 << 18, 1 << 25  # bytes


def is_returned(file: DataFile) -> bool:
    """Tell whether a file holds a collaborator's answers. One that cannot be read is left to the loader."""
    suffix = PurePosixPath(file.name).suffix.lower()
    if file.size > _LARGEST or suffix not in (*_TEXT_FILES, *WORKBOOKS):
        return False
    try:
        if suffix in WORKBOOKS:
            return _workbook_has_mark(file)
        with file.open() as stream:
            return MARK.encode() in stream.read(_TEXT_HEAD).replace(b"\0", b"")  # UTF-16 too
    except InputError:
        return False


def _workbook_has_mark(file: DataFile) -> bool:
    archive = sources.open_zip(file.name, file.read())
    with sources.reading(file.name):
        members = set(_WORKBOOK_TEXTS).intersection(archive.namelist())
        return any(f">{MARK}".encode() in archive.open(name).read(_WORKBOOK_HEAD) for name in members)


def _as_file(path: str | Path | DataFile, root: Path | None) -> DataFile | None:
    """A path that leads nowhere is left to the loader, which says why."""
    if isinstance(path, DataFile):
        return path
    try:
        return sources.on_disk(sources.locate(Path(path), root), Path(path).name, root)
    except InputError:
        return None


def split_returned[Named: str | Path | DataFile](
    paths: Sequence[Named], root: Path | None = None
) -> tuple[list[Named], list[DataFile]]:
    """Return the paths that make up the study, and the returned files that were named beside them."""
    others, returned = [], []
    for path in paths:
        if (file := _as_file(path, root)) and is_returned(file):
            returned.append(file)
        else:
            others.append(path)
    return others, returned
