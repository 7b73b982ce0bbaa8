"""Unrounded tables as CSV and xlsx, in which no text runs as a formula."""

import csv
import io
import math
import re
from collections.abc import Mapping
from itertools import count
from typing import Any

import pandas as pd

from tmcore.errors import InputError
from tmcore.report.tables.cells import columns_of, one_line

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠].|[\t\r]", re.DOTALL)


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """An apostrophe keeps a spreadsheet from running text as a formula; Excel needs the byte-order mark."""
    columns = [
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in (name, *cells)]
        for name, cells in columns_of(frame)
    ]
    file = io.StringIO()
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(zip(*columns, strict=True))
    return file.getvalue().encode("utf-8-sig")


_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS, _SHEET_NAME = 1_048_575, 16_384, 32_767, 31


def _sheet_name(name: str, taken: set[str]) -> str:
    """The nearest name that Excel allows."""
    clean = one_line(re.sub(r"[\[\]:*?/\\'\ud800-\udfff]", " ", name)) or "Table"
    endings = (f" {n}" if n > 1 else "" for n in count(1))
    names = (clean[: _SHEET_NAME - len(ending)] + ending for ending in endings)
    return next(name for name in names if name.lower() not in {"history", *map(str.lower, taken)})


def write_text(sheet: Any, row: int, column: int, text: str, format: Any = None) -> None:
    """Write a cell of an xlsxwriter sheet that shows `text` as it is."""
    if text.startswith("<r>"):  # else it is taken for raw XML
        sheet.write_rich_string(row, column, "<", "r", text[2:], *filter(None, [format]))
    else:
        sheet.write_string(row, column, text, format)


def workbook_bytes(frames: Mapping[str, pd.DataFrame]) -> bytes:
    """One xlsx file with a sheet per table."""
    import xlsxwriter

    file = io.BytesIO()
    book = xlsxwriter.Workbook(file, {"in_memory": True})
    bold = book.add_format({"bold": True, "bottom": 1})
    for title, frame in frames.items():
        if len(frame) > _SHEET_ROWS or frame.shape[1] > _SHEET_COLUMNS:
            raise InputError(f"'{title}' is larger than a sheet, which holds {_SHEET_ROWS:,} rows. Use CSV.")
        sheet = book.add_worksheet(_sheet_name(title, set(book.sheetnames)))
        sheet.freeze_panes(1, 0)
        for x, (name, cells) in enumerate(columns_of(frame)):
            width = max(len(cell) for cell in (name, *cells) if isinstance(cell, str))
            if width > _CELL_CHARACTERS:
                raise InputError(
                    f"A text in '{title}' has more than {_CELL_CHARACTERS:,} characters. Use CSV."
                )
            sheet.set_column(x, x, min(max(width + 2, 12), 60))
            for y, cell in enumerate((name, *cells)):
                if isinstance(cell, bool):
                    sheet.write_boolean(y, x, cell)
                elif isinstance(cell, int | float) and math.isfinite(cell):
                    sheet.write_number(y, x, cell)
                elif cell:
                    write_text(sheet, y, x, str(cell), None if y else bold)
    book.close()
    return file.getvalue()
