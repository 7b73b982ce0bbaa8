"""Chooses a reader by the file's name. Each imports its library only when it is needed."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath

from tmcore.corpus.formats.cells import is_prose
from tmcore.corpus.formats.long_table import by_language, widened
from tmcore.corpus.formats.sheet import Sheet
from tmcore.corpus.formats.text import layout, read_text
from tmcore.corpus.sources import DataFile
from tmcore.corpus.vocabulary import split_in
from tmcore.errors import InputError
from tmcore.languages import is_language

_WORKBOOKS = {".xlsx", ".xlsm", ".xls", ".ods"}
_MARKUP = {".tmx", ".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff", ".xml"}
_JSON = {".jsonl", ".ndjson", ".json"}
TABLE_SUFFIXES = {".tsv", ".tab", ".csv", ".parquet", ".po", ".docs", *_WORKBOOKS, *_MARKUP, *_JSON}
_FORMAT_SUFFIXES = {".txt", ".text", ".sgm", ".sgml", ".nbest", *TABLE_SUFFIXES}
_SPLIT_COLUMNS = {"split", "set", "subset", "partition"}
_PAIR_HEADER = re.compile(r"lp|lang(uage)?[\W_]?pair|direction", re.IGNORECASE)
_LANGUAGE_HEADER = re.compile(r"(?:(src|source)|tgt|trg|target)[\W_]?lang(uage)?", re.IGNORECASE)


def uncompressed(name: str) -> str:
    return re.sub(r"(?i)\.(gz|bz2|xz)$", "", name)


def suffix_of(name: str) -> str:
    return PurePosixPath(uncompressed(name)).suffix.lower()


def without_format(name: str) -> str:
    """Drop a suffix that only tells the format: `a.de.txt.gz` is `a.de`."""
    suffix, name = suffix_of(name), uncompressed(name)
    return name[: -len(suffix)] if suffix in _FORMAT_SUFFIXES else name


def is_table(file: DataFile, may_have_tabs: bool) -> bool:
    """Whether the file may hold several texts. With `may_have_tabs`, a text file with tabs does."""
    if suffix_of(file.name) in TABLE_SUFFIXES:
        return True
    return layout(file) in ("sgml", "fairseq", "tabs" if may_have_tabs else "")


def read_tables(file: DataFile, expected: Collection[str]) -> dict[str, Sheet]:
    """Return the file's tables by name: its worksheets, or its rows by their `split` column.

    A lone table has no name. A row that holds one of the `expected` names is a header.
    """
    suffix = suffix_of(file.name)
    if layout(file) == "nothing":
        return {"": Sheet()}
    if suffix in _WORKBOOKS:
        from tmcore.corpus.formats.workbook import read_workbook

        sheets = read_workbook(file, expected)
        if len(sheets) > 1:
            return sheets
        sheet = next(iter(sheets.values()), Sheet())
    elif layout(file) in ("sgml", "fairseq"):
        sheet = read_text(file)
    elif suffix == ".po":
        from tmcore.corpus.formats.gettext import read_po

        sheet = read_po(file)
    elif suffix in _MARKUP:
        from tmcore.corpus.formats.markup import read_markup

        sheet = read_markup(file)
    elif suffix in _JSON or suffix == ".parquet":
        from tmcore.corpus.formats.records import read_json, read_parquet

        sheet = read_json(file, one_a_line=suffix != ".json") if suffix in _JSON else read_parquet(file)
    else:
        from tmcore.corpus.formats.delimited import read_delimited

        sheet = read_delimited(file, "," if suffix == ".csv" else "\t", expected)
        if suffix == ".docs":  # of WMT's metrics data, with no header
            sheet.columns = dict(zip(("domain", "document"), sheet.columns.values(), strict=False))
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


def _by_direction(file: str, sheet: Sheet) -> dict[str, Sheet]:
    """Divide a table whose rows name their languages. If they name one pair, only note it."""
    sides = sorted(
        (not found[1], found[0]) for found in map(_LANGUAGE_HEADER.fullmatch, sheet.columns) if found
    )
    names = list(filter(_PAIR_HEADER.fullmatch, sheet.columns))[:1] or [name for _, name in sides]
    names = [name for name in names if not is_prose(sheet.columns[name])]
    first_cells = [
        sheet.columns[name][0] or "" for name in ("1", "2") if name in sheet.columns and sheet.lines
    ]
    if len(sheet.columns) > 3 and len(first_cells) == 2 and all(map(is_language, first_cells)):
        names = ["1", "2"]  # Tatoeba's test sets have no header
    rows: dict[str, list[int]] = {}
    for row, tags in enumerate(zip(*(sheet.columns[name] for name in names), strict=True)):
        if all(tags):
            rows.setdefault("-".join(str(tag).strip() for tag in tags), []).append(row)
    if len(rows) > 1 and len(sides) == 1 and names == [sides[0][1]]:
        raise InputError(f"{file} mixes {len(rows):,} languages in column {names[0]}. Keep the rows of one.")
    sheet.direction = next(iter(rows)) if len(rows) == 1 else ""
    are_pairs = len(rows) > 1 and all(re.search(r"\w[-_>2]+\w", pair) for pair in rows)
    return {pair: sheet.select(indices) for pair, indices in rows.items()} if are_pairs else {}


def read_texts(file: DataFile, expected: Collection[str]) -> dict[str, Sheet]:
    """Read tables of sentences: each in one direction, with a column for each system."""
    sheets = {}
    for name, sheet in read_tables(file, expected).items():
        for pair, rows in (_by_direction(file.name, sheet) or {"": sheet}).items():
            sheets[f"{name} {pair}".strip()] = widened(file.name, by_language(file.name, rows))
    return sheets
