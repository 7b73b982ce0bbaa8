"""Bytes to text, and text to lines."""

import codecs
import html
import re
from itertools import islice
from typing import cast

from tmcore.corpus import limits
from tmcore.corpus.formats.sheet import Cells, Sheet
from tmcore.corpus.model import EXAMPLES, Note
from tmcore.corpus.sources import DataFile
from tmcore.errors import InputError

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
_SGML_SEGMENT = re.compile(r"<seg\b[^<>]*>(.*)</seg>")


def decode(file: DataFile) -> tuple[str, tuple[Note, ...]]:
    import chardet

    data = file.read()
    limits.check_count(file.name, data.count(b"\n"), limits.MAX_LINES, "lines")
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) or 1)["encoding"]
    not_text = f"{file.name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8."
    if encoding is None:
        raise InputError(not_text)
    codec = codecs.lookup(encoding).name
    if codec == "cp1252" and not data.isascii():
        _refuse_misreading(file.name, data, not_text)
    try:
        text = data.decode(codec)
    except UnicodeDecodeError as error:
        raise InputError(not_text) from error
    if codec.startswith("utf-8") or (codec == "cp1252" and data.isascii()):
        return text, ()
    lines = split_lines(text)
    affected = [number for number, line in enumerate(lines, 1) if codec != "cp1252" or not line.isascii()]
    first = affected[:EXAMPLES]
    shown = "Windows-1252" if codec == "cp1252" else "UTF-16"
    return text, (Note("encoding", file.name, len(affected), first, shown, [lines[n - 1] for n in first]),)


def _refuse_misreading(name: str, data: bytes, not_text: str) -> None:
    """Windows-1252 accepts nearly any bytes, and would turn these two kinds of file into wrong scores."""
    as_utf8 = data.decode(errors="replace")
    ascii_count = len(data.decode("ascii", "ignore"))
    damaged = as_utf8.count("\ufffd")
    if len(as_utf8) - ascii_count - damaged >= damaged:
        line = as_utf8.count("\n", 0, as_utf8.find("\ufffd")) + 1
        raise InputError(f"{name} is UTF-8 with a damaged character on line {line:,}. Mend that line.")
    if len(data) - ascii_count > max(10, ascii_count):  # no Western language is mostly accents
        raise InputError(not_text)


def split_lines(text: str) -> list[str]:
    """Only a line feed ends a line, unless the file has none. `str.splitlines` would cut sentences."""
    if "\r" in text:
        text = (
            text.replace("\r\r\n", "\n").replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
        )
    if "\ufeff" in text:  # files joined with `cat` keep their byte-order marks
        text = text.replace("\n\ufeff", "\n").lstrip("\ufeff")
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def read_text(file: DataFile) -> Sheet:
    """One column, with no name."""
    text, notes = decode(file)
    lines = split_lines(text)
    numbers: range | list[int] = range(1, len(lines) + 1)
    if lines and lines[0].startswith(("<srcset", "<refset", "<tstset")):  # WMT's SGML, until 2020
        found = {n: match for n, line in enumerate(lines, 1) if (match := _SGML_SEGMENT.search(line))}
        lines, numbers = [html.unescape(match[1]) for match in found.values()], list(found)
    return Sheet({"": cast(Cells, lines)}, numbers, notes=notes)


def has_tabs(sheet: Sheet) -> bool:
    """Whether a text file is really a table."""
    lines = list(islice(filter(None, sheet.columns[""]), 100))
    return 2 * sum("\t" in line for line in lines) >= len(lines) > 0
