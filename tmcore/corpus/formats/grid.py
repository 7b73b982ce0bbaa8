"""Rows of cells to named columns: finds the header, under any title, or finds that there is none."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from tmcore.corpus import limits, vocabulary
from tmcore.corpus.formats.sheet import Cells, Sheet
from tmcore.corpus.model import Note
from tmcore.errors import InputError
from tmcore.languages import is_major_language

Row = list[str]

_TITLE_ROWS = 30  # the header is looked for this far down
_NAME = re.compile(r"[^!?\n]{0,59}[^!?.,\n]")
_NUMBER = re.compile(r"-?\d[\d.,]*(e-?\d+)?")
_CODE = re.compile(r"[a-z]{2,3}([-_][A-Za-z]{2,4})*|[A-Z]{2,3}")
_IDENTIFIER = re.compile(r"[A-Za-z]+(_\w+|\d)")


def filled(row: Row) -> list[str]:
    return [text for cell in row if (text := cell.strip())]


def usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row) for row in rows if any(row))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def _is_language(cell: str) -> bool:
    """Rare languages are left out, since their names and codes are also everyday words."""
    return len(cell) < 30 and is_major_language(cell)


def _is_role(cell: str) -> bool:
    """`Source text`, `ref_2` and `Target (de)`, but not the sentence `The source is here`."""
    words = vocabulary.words(cell)
    plain = [w for w in words if w in vocabulary.KINDS or w in vocabulary.TEXT_WORDS | vocabulary.METADATA]
    others = [w for w in words if w not in plain and len(w) > 1 and not (len(w) > 3 and _is_language(w))]
    is_qualified = len(others) == 1 and bool(re.search(r"[-_(.]|[A-Z]{2}", cell))
    return bool(plain) and (not others or is_qualified)


def _is_header(row: Row, expected: Collection[str], single: bool) -> bool:
    cells = filled(row)
    if len(cells) < (1 if single else 2) or any(cell.isdigit() for cell in cells[:1]):
        return False
    asked = {name.lower() for name in expected if not name.isdigit()}
    named = {c.lower() for c in cells if c.lower() in asked or _is_role(c) or _is_language(c)}
    if len(named) >= min(2, len(cells)) and (len(cells) > 1 or cells[0].lower() not in ("no", "it", "he")):
        return True
    if not all(_NAME.fullmatch(cell) and len(cell.split()) <= 3 for cell in cells):
        return False
    if len({cell.lower() for cell in cells}) < len(cells):
        return False
    if all(map(_CODE.fullmatch, cells)):  # `es tar`
        return any(len(name) == 2 or name in asked for name in named) or all("_" in cell for cell in cells)
    # One everyday word is too little: `No`, `Non` and `Text`, `Texte` are pairs.
    telling = [
        n for n in named if vocabulary.kind_in(n) not in ("", "labels") or (len(n) > 3 and not _is_role(n))
    ]
    return bool(telling or (named and len(cells) > 2)) or all(map(_IDENTIFIER.fullmatch, cells))


def _is_pandas_header(rows: Sequence[Row]) -> bool:
    """pandas leaves its column of row numbers unnamed, and numbers the columns that have no name."""
    if len(rows) < 2 or not rows[0] or not rows[1]:
        return False
    is_indexed = rows[0][0] == "" and rows[1][0].isdecimal()
    names = rows[0][is_indexed:]
    is_numbered = names == list(map(str, range(len(names)))) and any(" " in cell for cell in rows[1])
    return bool(names) and all(names) and (is_indexed or is_numbered)


def _names_numbers(rows: Sequence[Row]) -> bool:
    """Whatever stands above rows of nothing but numbers is a header."""
    first, *rest = [[bool(_NUMBER.fullmatch(cell)) for cell in filled(row)] for row in rows[:10]] or [[]]
    return (
        bool(first and rest) and not any(first) and all(len(row) == len(first) and all(row) for row in rest)
    )


def find_header(rows: Sequence[Row], expected: Collection[str]) -> int | None:
    """The header is the first full row or close to it: narrower rows, and a few others, are titles."""
    if _is_pandas_header(rows) or _names_numbers(rows):
        return 0
    width = max((len(filled(row)) for row in rows[: 2 * _TITLE_ROWS]), default=0)
    tried = 0
    for index, row in enumerate(rows[:_TITLE_ROWS]):
        cells = filled(row)
        titled = not tried or not filled(rows[index - 1]) or {"source", "src"} & set(map(str.lower, cells))
        below = rows[index + 1] if index + 1 < len(rows) else row
        # Some tables name their two languages on every row.
        recurs = row != below and sum(a == b != "" for a, b in zip(row, below, strict=False)) > 1
        if titled and not recurs and _is_header(row, expected, single=width == 1):
            is_upper = len(set(filled(below))) > len(set(cells)) and _is_header(below, expected, single=False)
            return index + is_upper  # an upper header only groups the columns
        tried += len(cells) >= min(2, width)
        if tried > 3 or (tried and width == 1):
            break
    return None


def _looks_like_names(rows: Sequence[Row]) -> bool:
    """One bare word a cell, above rows of sentences."""
    first, *rest = [cells for row in rows[:100] if (cells := filled(row))] or [[]]
    bare = len(set(first)) == len(first) > 1 and all(_NAME.fullmatch(c) and " " not in c for c in first)
    return bare and len(rest) > 1 and all(any(" " in cell for cell in cells) for cells in rest)


def _column_names(header: Row, width: int) -> list[str]:
    names: list[str] = []
    for number in range(1, width + 1):
        name = " ".join(header[number - 1].split()) if number <= len(header) else ""
        name = name or str(number)
        while name in names:
            name += f" ({number})"
        names.append(name)
    return names


def _titles(rows: list[Row], top: int) -> list[int]:
    """The rows above the table's first, and a Markdown fence below its last."""
    fence = [len(rows) - 1] if rows[-1:] == [["```"]] else []
    return [at for at in range(top) if filled(rows[at])] + fence


def to_sheet(
    file: str, rows: list[Row], lines: Sequence[int], expected: Collection[str], headed: bool = True
) -> Sheet:
    """`expected` holds the languages and columns that the user asked for: a row with those is a header.

    `headed` says that this format usually has one, so that even unfamiliar names are taken for it.
    """
    # In a single column the last items may be empty, as in a text file.
    is_list = all(len(row) < 2 for row in rows) and any(map(filled, rows))
    while rows and not is_list and not filled(rows[-1]):
        rows.pop()
    at = find_header(rows, expected)
    notes = []
    if at is None and rows and filled(rows[0]) and _looks_like_names(rows):
        at = 0 if headed else None
        notes.append(
            Note("header" if headed else "no-header", file, 1, lines[:1], texts=[" | ".join(rows[0])])
        )
    header, start = ([], 0) if at is None else (rows[at], at + 1)
    top = next((index for index, row in enumerate(rows[:_TITLE_ROWS]) if len(row) > 1), 0)
    width = len(header) or usual_width(rows[top:])
    limits.check_count(file, width, limits.MAX_COLUMNS, "columns")
    limits.check_count(file, width * len(rows), limits.MAX_CELLS, "cells")
    if titles := _titles(rows, top if at is None and width > 1 else at or 0):
        texts = [" ".join(filled(rows[index])) for index in titles]
        notes.append(Note("title", file, len(titles), [lines[index] for index in titles], texts=texts))
        for index in titles:
            rows[index] = []
    body, lines = rows[start:], lines[start : len(rows)]
    blank = []
    for index, row in enumerate(body):
        if len(row) != width:
            if filled(row[width:]):
                raise InputError(
                    f"{file}, line {lines[index]:,}: {len(row)} cells where the table has {width} columns. "
                    "A cell that holds the separator must be in double quotes."
                )
            body[index] = row = (row + [""] * width)[:width]
        if row == header or not (row[0].strip() or filled(row)):  # joined files repeat their header
            blank.append(index)
    columns: dict[str, Cells] = {}
    for number, name in enumerate(_column_names(header, width)):
        cells: Cells = [row[number] for row in body]
        if any(cells) or not name.isdigit():
            for index in blank:
                cells[index] = None
            columns[name] = cells
    return Sheet(columns, lines, notes=tuple(notes), ordered=True)
