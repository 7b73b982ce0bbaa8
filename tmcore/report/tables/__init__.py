"""Tables as CSV, xlsx, Markdown and LaTeX. Users' text stays text in each, and numbers stay numbers."""

from collections.abc import Callable

import pandas as pd

from tmcore.errors import check_choice
from tmcore.report.tables.latex import latex_bytes
from tmcore.report.tables.latex_text import latex_paragraph
from tmcore.report.tables.markdown import escape_markdown, markdown_bytes
from tmcore.report.tables.rounding import as_shown, column_decimals, labelled, shown_columns
from tmcore.report.tables.spreadsheets import csv_bytes, workbook_bytes

__all__ = [
    "TABLE_FORMATS",
    "as_shown",
    "column_decimals",
    "escape_markdown",
    "labelled",
    "latex_paragraph",
    "shown_columns",
    "table_bytes",
    "workbook_bytes",
]

_WRITERS: dict[str, Callable[[pd.DataFrame], bytes]] = {
    "csv": csv_bytes,
    "xlsx": lambda frame: workbook_bytes({"Table": frame}),
    "md": markdown_bytes,
    "tex": latex_bytes,
}
TABLE_FORMATS = tuple(_WRITERS)


def table_bytes(frame: pd.DataFrame, format: str) -> bytes:
    """The table without its index. CSV and xlsx are unrounded."""
    check_choice("table format", format, TABLE_FORMATS)
    return _WRITERS[format](frame)
