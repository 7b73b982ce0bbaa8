"""Tables as LaTeX fragments that fit a page's width, with no packages but booktabs and longtable."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from tmcore.report.tables.latex_text import ems, escape, for_any_engine
from tmcore.report.tables.rounding import GROUPS, NOTE, Shown, shown_columns

PAGE_POINTS = 455  # the text width of an ACL paper
_FONT_POINTS, _PADDING_POINTS = 9, 4
_PAGE = (PAGE_POINTS - 5) / _FONT_POINTS  # widths from here on are in ems
_PADDING = 2 * _PADDING_POINTS / _FONT_POINTS
_NARROWEST_TEXT, _NARROWEST_HEADING = 11.0, 6.5  # as far as wrapping may squeeze them
_LINES_ON_A_PAGE = 45
_AFTER_A_JOINER = re.compile(r"(?<=[_/.,-])")


@dataclass(frozen=True)
class _Column:
    shown: Shown
    natural: float  # its width with nothing wrapped
    width: float  # at first the least that it needs


def _measured(shown: Shown) -> _Column:
    cells, heading = max(map(ems, shown.cells), default=0), ems(shown.name)
    longest_word = max(map(ems, shown.name.split()), default=0)
    least = max(
        cells if shown.numeric else min(cells, _NARROWEST_TEXT), min(longest_word, _NARROWEST_HEADING)
    )
    return _Column(shown, max(cells, heading), least)


def _total(columns: Sequence[_Column]) -> float:
    return sum(column.width + _PADDING for column in columns)


def _parts(columns: list[_Column]) -> Iterator[list[_Column]]:
    """Split columns that cannot share a page's width. Each part repeats the columns that name the rows."""
    names = next((at for at, column in enumerate(columns[:2]) if column.shown.right), 2) or 1
    part = columns[:names]
    for column in columns[names:]:
        if _total([*part, column]) > _PAGE and len(part) > names:
            yield part
            part = columns[:names]
        part.append(column)
    yield part


def _widened(columns: list[_Column]) -> list[_Column]:
    """Share out the room that is left: to the text first, and then to the headings of numbers."""
    for numeric in False, True:
        wanted = [(c.natural - c.width) if c.shown.numeric == numeric else 0 for c in columns]
        share = min(1, max(0, _PAGE - _total(columns)) / (sum(wanted) or 1))
        columns = [replace(c, width=c.width + share * more) for c, more in zip(columns, wanted, strict=True)]
    return columns


def _breakable(word: str, width: float) -> str:
    """A word too long for its column breaks after a joiner such as `_`, or failing that anywhere."""
    if ems(word) <= width:
        return escape(word)
    pieces: list[str] = []
    for piece in _AFTER_A_JOINER.split(word):
        pieces += [piece] if ems(piece) <= width else piece
    return r"\allowbreak{}".join(map(escape, pieces))


def _wrapped(text: str, width: float, position: str = "t", right: bool = False) -> str:
    if ems(text) <= width + 1e-9:
        return escape(text)
    words = " ".join(_breakable(word, width) for word in text.split(" "))
    ragged = r"\raggedleft" if right else r"\raggedright"
    return rf"\parbox[{position}]{{{width * _FONT_POINTS:.1f}pt}}{{{ragged}\strut {words}\strut}}"


def _cell(column: _Column, row: int) -> str:
    text = column.shown.cells[row]
    if not column.shown.numeric:
        return _wrapped(text, column.width, right=column.shown.right)
    number, _, mark = text.partition(" ")
    number = number.replace("-", "$-$").replace("<", "$<$").replace("–", "--")
    return rf"{number}\rlap{{{escape(mark)}}}" if mark else number  # so that the digits stay in line


def _table(columns: list[_Column], groups: Sequence[str]) -> str:
    layout = "".join("r" if column.shown.right else "l" for column in columns)
    headings = " & ".join(_wrapped(c.shown.name, c.width, "b", c.shown.right) for c in columns)
    body, lines = "", 0
    for row in range(len(columns[0].shown.cells)):
        if groups and (row == 0 or groups[row] != groups[row - 1]):
            body += "\\midrule\n" if row else ""
            body += f"\\multicolumn{{{len(columns)}}}{{l}}{{\\emph{{{escape(groups[row])}}}}} \\\\\n"
        body += " & ".join(_cell(column, row) for column in columns) + " \\\\\n"
        lines += max(math.ceil(ems(c.shown.cells[row]) / (c.width + 0.01)) for c in columns) or 1
    top = f"\\toprule\n{headings} \\\\\n\\midrule\n"
    # A longtable works neither in a float nor in two columns, so only a table that needs one gets one.
    if lines > _LINES_ON_A_PAGE:
        return f"\\begin{{longtable}}{{{layout}}}\n{top}\\endhead\n{body}\\bottomrule\n\\end{{longtable}}\n"
    return f"\\noindent\\begin{{tabular}}{{{layout}}}\n{top}{body}\\bottomrule\n\\end{{tabular}}\\par\n"


def latex_bytes(frame: pd.DataFrame) -> bytes:
    """A fragment for \\input. Text wraps, and a table with too many columns continues below."""
    columns = list(map(_measured, shown_columns(frame)))
    groups = frame.attrs.get(GROUPS, ())
    body = "\\medskip\n".join(_table(_widened(part), groups) for part in _parts(columns) if part)
    if note := frame.attrs.get(NOTE):
        words = " ".join(_breakable(word, _NARROWEST_TEXT) for word in note.split())
        body += f"\\smallskip{{\\raggedright\\noindent {words}\\par}}\n"
    packages = "booktabs,longtable" if "\\begin{longtable}" in body else "booktabs"
    setup = rf"\fontsize{{{_FONT_POINTS}}}{{11}}\selectfont\setlength{{\tabcolsep}}{{{_PADDING_POINTS}pt}}"
    table = for_any_engine(f"\\begingroup\n{setup}\n{body}\\endgroup\n")
    return f"% Needs \\usepackage{{{packages}}}\n{table}".encode()
