"""CSV and TSV. Every cell stays the text that it is."""

import ast
import csv
import re
from collections.abc import Collection, Sequence

from tmcore.corpus import limits
from tmcore.corpus.formats.grid import Row, find_header, to_sheet, usual_width
from tmcore.corpus.formats.sheet import Sheet, SheetBuilder
from tmcore.corpus.formats.text import decode_lines
from tmcore.corpus.sources import DataFile, reading
from tmcore.errors import InputError

_SAMPLE_LINES = 300
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
_BY_LANGUAGE = re.compile(r"\{'[\w-]+': ")

Parsed = tuple[list[Row], Sequence[int]]  # rows, and the line on which each starts


def read_delimited(file: DataFile, usual: str, expected: Collection[str]) -> Sheet:
    """`usual` is the separator that the file's name suggests."""
    csv.field_size_limit(max(csv.field_size_limit(), 20 * limits.MAX_SEGMENT_CHARACTERS))
    lines, notes = decode_lines(file)
    if lines and (declared := re.fullmatch(r'"?sep=([,;\t|])"?[,;\t]*', lines[0])):  # Excel's own convention
        separator, lines[0] = declared[1], ""
    else:
        separator = _separator(lines[:_SAMPLE_LINES], usual, expected)
    cells = len(lines) + sum(line.count(separator) for line in lines)
    limits.check_count(file.name, cells, limits.MAX_CELLS, "cells")  # before the cells take up memory
    rows, numbers = _tab_separated(lines) if separator == "\t" else _quoted(file.name, lines, separator)
    sheet = to_sheet(file.name, rows, numbers, expected, headed=usual == ",")
    sheet.notes += notes
    _unpack_translations(file.name, sheet)
    return sheet


def _unpack_translations(name: str, sheet: Sheet) -> None:
    """Hugging Face writes `{'en': ..., 'fr': ...}` into one cell. Each language becomes a column."""
    cells = sheet.columns.get("translation", [])
    if not any(cells) or not all(map(_BY_LANGUAGE.match, filter(None, cells))):
        return
    builder = SheetBuilder(name)
    for line, cell in zip(sheet.lines, cells, strict=True):
        with reading(f"{name}, line {line:,},"):
            texts = ast.literal_eval(cell or "{}")
            # Encoding refuses half of a character, which an escape could spell.
            builder.add(
                line, {tag: text.encode().decode() for tag, text in texts.items() if text is not None}
            )
    del sheet.columns["translation"]
    sheet.columns |= builder.columns


def _separator(lines: list[str], usual: str, expected: Collection[str]) -> str:
    """The one that gives a header, or else rows of one width. With none, the file is a single column."""

    def merit(separator: str) -> tuple[bool, float, bool]:
        quote = None if separator == "\t" else '"'
        sample = (line.replace("\r", " ")[: limits.MAX_SEGMENT_CHARACTERS] + "\n" for line in lines)
        rows = [row for row in csv.reader(sample, delimiter=separator, quotechar=quote) if any(row)]
        width = usual_width(rows)
        at = find_header(rows, expected)
        even = sum(len(row) == width for row in rows) / len(rows) if width > 1 else 0
        # Sentences have commas too, but a space follows those.
        spaced = width > 1 and all(len(row) < 2 or row[1].startswith(" ") for row in rows)
        return at is not None and len(rows[at]) > 1, even / (2 if spaced else 1), separator == usual

    merits = {separator: merit(separator) for separator in "\t;,|"}
    best = max(merits, key=merits.__getitem__)
    if usual == "\t" and not merits[best][0] and any("\t" in line for line in lines):
        return usual
    return best if merits[best][0] or merits[best][1] > 0.5 else usual


def _quoted(name: str, lines: list[str], separator: str) -> Parsed:
    # The csv module would end a row at a carriage return inside a sentence.
    fed = (line.replace("\r", " ") + "\n" for line in lines)
    sample = [line for line in lines[:_SAMPLE_LINES] if separator in line]
    is_typed = all(line.count(separator) == line.count(f"{separator} ") for line in sample[:1])  # `en, de`
    spaced = separator != "\t" and (is_typed or any(f'{separator} "' in line for line in sample))
    reader = csv.reader(fed, delimiter=separator, strict=True, skipinitialspace=spaced)
    rows, starts = [], [1]
    try:
        for row in reader:
            rows.append(row)
            starts.append(reader.line_num + 1)
    except csv.Error as error:
        raise InputError(
            f"{name}, line {starts[-1]:,}: a quoted cell does not close properly ({error}). "
            'Inside a quoted cell, write " as "".'
        ) from error
    return rows, starts


def _uneven(rows: list[Row], width: int) -> int:
    return sum(len(row) != width for row in rows if any(row))


def _tab_separated(lines: list[str]) -> Parsed:
    """In most TSV a quote is just text. Excel and pandas quote cells, and are believed only on evidence."""
    rows = [line.split("\t") for line in lines]
    plain = rows, range(1, len(rows) + 1)
    with_quotes = [cell for row in rows for cell in row if '"' in cell]
    if not with_quotes:
        return plain
    try:
        unquoted = _quoted("", lines, "\t")
    except InputError:
        return plain
    width = usual_width(unquoted[0])
    if width > 1 and _uneven(unquoted[0], width) < _uneven(rows, width):
        return unquoted  # cells hold line breaks or tabs
    if not all(map(_QUOTED.fullmatch, with_quotes)):
        return plain
    bare = [cell for row in rows for cell in row if '"' not in cell and cell and not cell.isdigit()]
    doubled = any('""' in cell[1:-1] for cell in with_quotes)
    for_commas = all("," in cell for cell in with_quotes) and not any("," in cell for cell in bare)
    return unquoted if doubled or not bare or for_commas else plain
