"""Tables and text as Markdown."""

import re

import pandas as pd

from tmcore.report.tables.cells import one_line
from tmcore.report.tables.rounding import shown_columns

_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|~$&#:@]|^[-+=]|(?<=\d)[.)](?= |$)")
# Streamlit replaces :smile:, :material/x:, arrows and dashes, and makes links, after it reads the escapes.
_STREAMLIT_SHORTCUT = re.compile(r"(?<=:)(?=\S)|(?<=[<>~-])(?=\\?[>=-])|(?<=www)(?=\.)|(?<=@)", re.IGNORECASE)
_WORD_JOINER = "\u2060"


def _escape_syntax(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", one_line(text))


def escape_markdown(text: str) -> str:
    """Text that Markdown, Streamlit's included, shows as it is, on one line."""
    return _STREAMLIT_SHORTCUT.sub(_WORD_JOINER, _escape_syntax(text))


def markdown_bytes(frame: pd.DataFrame) -> bytes:
    columns = []
    for column in shown_columns(frame):
        name = _escape_syntax(column.name)
        cells = column.cells if column.numeric else list(map(_escape_syntax, column.cells))
        width = min(max(3, *map(len, (name, *cells))), 40)
        pad, rule = (str.rjust, "-" * (width - 1) + ":") if column.right else (str.ljust, "-" * width)
        columns.append([pad(cell, width) for cell in (name, rule, *cells)])
    return "".join(f"| {' | '.join(row)} |\n" for row in zip(*columns, strict=True)).encode()
