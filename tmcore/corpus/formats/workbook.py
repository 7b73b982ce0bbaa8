"""Spreadsheets: xlsx, and with the same library xls and ods."""

import datetime
import io
import re
from collections.abc import Collection, Iterable

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tmcore.corpus import limits
from tmcore.corpus.formats import suffix_of
from tmcore.corpus.formats.grid import Row, find_header, to_sheet
from tmcore.corpus.formats.sheet import Sheet
from tmcore.corpus.sources import DataFile, open_zip, reading
from tmcore.errors import InputError

Place = tuple[int, int]  # row and column

_ALWAYS_READ_CELLS = 2_000_000
_MAX_EMPTY_CELLS = 50  # for each filled one, in a larger sheet
_XLSX_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_ODS_PART = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^>]*)?>")
_ODS_REPEATS = re.compile(rb'-repeated="(\d+)"')


def _check_extent(name: str, rows: int, columns: int, filled: int) -> None:
    """One stray cell far away would make the reader allocate the whole rectangle up to it."""
    limits.check_count(name, rows * columns, limits.MAX_CELLS, "cells")
    if rows * columns > max(_ALWAYS_READ_CELLS, _MAX_EMPTY_CELLS * filled):
        raise InputError(
            f"{name} reaches to row {rows:,} and column {columns:,}, and nearly all of those cells are "
            "empty, which is past the limit. Delete the stray cells far from the table."
        )


def _check_xlsx_sheet(name: str, xml: bytes) -> None:
    last_row, last_column, filled = 0, b"", 0
    for cell in _XLSX_CELL.finditer(xml):
        filled += 1
        last_row = max(last_row, int(cell[2]))
        if (len(cell[1]), cell[1]) > (len(last_column), last_column):
            last_column = cell[1]
    width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last_column)))
    _check_extent(name, last_row, width, filled)


def _check_ods(name: str, xml: bytes) -> None:
    row = column = width = filled = 0
    for part in _ODS_PART.finditer(xml):
        attributes = part[2] or b""
        count = int(repeats[1]) if (repeats := _ODS_REPEATS.search(attributes)) else 1
        if part[1] == b"table":
            row = width = 0
        elif part[1] == b"table-row":
            row, column = row + count, 0
        else:
            column += count
            if b"value" in attributes:
                width, filled = max(width, column), filled + 1
                _check_extent(name, row, width, filled)


def _check_sheets(name: str, content: bytes) -> None:
    archive = open_zip(name, content)
    for member in archive.namelist():
        if member.startswith("xl/worksheets/"):
            _check_xlsx_sheet(name, archive.read(member))
        elif member == "content.xml":
            _check_ods(name, archive.read(member))


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return str(value)


def _fill_merged(rows: list[Row], ranges: Iterable[tuple[Place, Place]], header: int | None) -> None:
    """Below the header, a cell that is merged down a column holds for each of its rows."""
    for (top, column), (bottom, _) in ranges:
        if (header is None or top > header) and top < len(rows) and column < len(rows[top]):
            for row in range(top + 1, min(bottom + 1, len(rows))):
                if rows[row][column] or not rows[top][column] or not any(rows[row]):
                    break
                rows[row][column] = rows[top][column]


def read_workbook(file: DataFile, expected: Collection[str]) -> dict[str, Sheet]:
    content = file.read()
    sheets, tells_merges = {}, suffix_of(file.name) != ".ods"
    with reading(file.name):
        if content.startswith(b"PK"):
            _check_sheets(file.name, content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for about in book.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                page = book.get_sheet_by_name(about.name, load_merged_cells=tells_merges)
                values = page.to_python(skip_empty_area=False)
                rows = [[cell if isinstance(cell, str) else _shown(cell) for cell in row] for row in values]
                if tells_merges:
                    _fill_merged(rows, page.merged_cell_ranges, find_header(rows, expected))
                sheets[about.name] = to_sheet(file.name, rows, range(1, len(rows) + 1), expected)
    return {name: sheet for name, sheet in sheets.items() if sheet.columns}
