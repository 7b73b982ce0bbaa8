"""Chooses a reader by the file's name. Each imports its library only when it is needed."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from tmcore.corpus.formats.sheet import Sheet
from tmcore.corpus.sources import DataFile
from tmcore.corpus.vocabulary import split_in

_WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}
_MARKUP = {".tmx", ".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff", ".xml"}
_JSON = {".jsonl", ".ndjson", ".json"}
TABLE_SUFFIXES = {".tsv", ".tab", ".csv", ".parquet", *_WORKBOOKS, *_MARKUP, *_JSON}
_SPLIT_COLUMNS = {"split", "set", "subset", "partition"}


def uncompressed(name: str) -> str:
    return re.sub(r"(?i)\.(gz|bz2|xz)$", "", name)


def suffix_of(name: str) -> str:
    return PurePosixPath(uncompressed(name)).suffix.lower()


def read_tables(file: DataFile, expected: Collection[str]) -> dict[str, Sheet]:
    """The file's tables by name: its worksheets, or its rows by their `split` column. A lone one has none."""
    suffix = suffix_of(file.name)
    if suffix in _WORKBOOKS:
        from tmcore.corpus.formats.workbook import read_workbook

        sheets = read_workbook(file, expected)
        if len(sheets) > 1:
            return sheets
        sheet = next(iter(sheets.values()), Sheet())
    elif suffix in _MARKUP:
        from tmcore.corpus.formats.markup import read_markup

        sheet = read_markup(file)
    elif suffix in _JSON or suffix == ".parquet":
        from tmcore.corpus.formats.records import read_json, read_parquet

        sheet = read_json(file, one_a_line=suffix != ".json") if suffix in _JSON else read_parquet(file)
    else:
        from tmcore.corpus.formats.delimited import read_delimited

        sheet = read_delimited(file, "," if suffix == ".csv" else "\t", expected)
    return _by_split(sheet) or {"": sheet}


def _by_split(sheet: Sheet) -> dict[str, Sheet]:
    column = next((name for name in sheet.columns if name.lower() in _SPLIT_COLUMNS), None)
    rows: dict[str, list[int]] = {}
    for row, value in enumerate(sheet.columns[column] if column else ()):
        if value is not None:
            rows.setdefault(value.strip().lower() or "no split", []).append(row)
    if not any(map(split_in, rows)):
        return {}
    sheet.columns.pop(str(column))
    return {name: sheet.select(indices) for name, indices in rows.items()}
