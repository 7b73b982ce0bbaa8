"""Bytes to text, and text to lines."""

import codecs
import io
from dataclasses import replace
from typing import cast

from tmcore.corpus import limits
from tmcore.corpus.formats import logs, sgml
from tmcore.corpus.formats.sheet import Cells, Sheet
from tmcore.corpus.model import EXAMPLES, Note
from tmcore.corpus.sources import DataFile
from tmcore.errors import InputError

_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
_BLOCK_CHARACTERS = 1 << 15
_HEAD_BYTES = 1 << 16
_DOCUMENTS = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a Word document or another packed file",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"{\\rtf": "an RTF document",
}


def decode_lines(file: DataFile) -> tuple[list[str], tuple[Note, ...]]:
    import chardet

    data = file.read()
    for start, what in _DOCUMENTS.items():
        if data.startswith(start):
            raise InputError(f"{file.name} is {what}. This kind of file is not read: export its text first.")
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) or 1)["encoding"]
    not_text = f"{file.name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8."
    if encoding is None:
        raise InputError(not_text)
    codec = codecs.lookup(encoding).name
    is_legacy = codec == "cp1252" and not data.isascii()
    if is_legacy:
        _refuse_misreading(file.name, data, not_text)
    try:
        lines = _split_lines(file.name, data, codec)
    except UnicodeError as error:
        raise InputError(not_text) from error
    if not is_legacy and not codec.startswith("utf-16"):
        return lines, ()
    affected = [number for number, line in enumerate(lines, 1) if not (is_legacy and line.isascii())]
    first, shown = affected[:EXAMPLES], "Windows-1252" if is_legacy else "UTF-16"
    return lines, (Note("encoding", file.name, len(affected), first, shown, [lines[n - 1] for n in first]),)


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


def _split_lines(name: str, data: bytes, codec: str) -> list[str]:
    """Only a line feed ends a line, unless the file has none. `str.splitlines` would cut sentences."""
    lines: list[str] = []
    stream = io.TextIOWrapper(io.BytesIO(data), codec, newline="\n" if b"\n" in data else None)
    while block := stream.read(_BLOCK_CHARACTERS):  # a block fits the processor's cache
        block += stream.readline()
        if "\r" in block:
            block = block.replace("\r\r\n", "\n").replace("\r\n", "\n")
        if "\ufeff" in block:  # files joined with `cat` keep their byte-order marks
            block = block.replace("\n\ufeff", "\n").lstrip("\ufeff")
        lines += block.split("\n")
        if not lines[-1]:
            lines.pop()
        limits.check_count(name, len(lines), limits.MAX_LINES, "lines")
    return lines


def _layout_of(head: str) -> str:
    if sgml.START.match(head):
        return "sgml"
    if "\t" in head and len(logs.FAIRSEQ_LINE.findall(head)) > 1:
        return "fairseq"
    lines = [line for line in head.split("\n")[:200] if line.strip()]
    if lines and all(map(logs.NBEST_LINE.fullmatch, lines[:2])):
        return "nbest"
    return "tabs" if 2 * sum("\t" in line for line in lines) >= len(lines) > 0 else "lines"


def layout(file: DataFile) -> str:
    """Tell from its start what a file holds: sgml, fairseq, nbest, tabs, lines, binary or nothing."""
    with replace(
        file, size=min(file.size, _HEAD_BYTES)
    ).open() as stream:  # a model's weights may be past the limit
        data = stream.read(_HEAD_BYTES)
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    head = data.decode("utf-16" if is_wide else "utf-8-sig", "ignore").replace("\r", "\n")
    if not head.strip() and len(data) < _HEAD_BYTES:
        return "nothing"
    return "binary" if "\0" in head else _layout_of(head)


def read_text(file: DataFile) -> Sheet:
    """Read a text file as one column with no name. A log or SGML file may give several, with names."""
    lines, notes = decode_lines(file)
    readers = {"sgml": sgml.read_sgml, "fairseq": logs.read_fairseq, "nbest": logs.read_nbest}
    if reader := readers.get(_layout_of("\n".join(lines[:1000])[:_HEAD_BYTES])):
        sheet = reader(file.name, lines)
    else:
        sheet = logs.without_talk_details(lines) or Sheet({"": cast(Cells, lines)}, range(1, len(lines) + 1))
    sheet.notes = notes
    return sheet
