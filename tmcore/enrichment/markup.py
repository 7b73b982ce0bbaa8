"""The tokens that enrichment adds to a line, and the escaping that keeps them apart from corpus text."""

import re
from typing import NamedTuple

SOURCE = "<tm-src>"  # a match's source follows
TARGET = "<tm-tgt>"  # a match's target follows
OPEN = "<tm-span>"
CLOSE = "</tm-span>"
MARKERS = (SOURCE, TARGET, OPEN, CLOSE)

# Text that reads like a marker, or like an escaped one, gets one more backslash after its "<".
_LOOKALIKE = rf"(?=\\*(?:{'|'.join(marker[1:] for marker in MARKERS)}))"
_UNESCAPED = re.compile(f"<{_LOOKALIKE}")
_ESCAPED = re.compile(rf"<\\{_LOOKALIKE}")
_SEPARATOR = re.compile(f" ({SOURCE}|{TARGET}) ")
_SPAN_MARKER = re.compile(f"{OPEN} | {CLOSE}")


class Part(NamedTuple):
    """A stretch of an enriched line."""

    tag: str  # SOURCE or TARGET, or empty for the input sentence
    pieces: list[str]  # the text; where it has markers, what stands before, between and after them

    @property
    def text(self) -> str:
        return "".join(self.pieces)


def escape(text: str) -> str:
    return _UNESCAPED.sub(r"<\\", text) if "<" in text else text


def unescape(text: str) -> str:
    return _ESCAPED.sub("<", text)


def parts_of(line: str) -> list[Part]:
    """Take an enriched line apart: the input sentence, then each source or target of a match."""
    tags_and_texts = ["", *_SEPARATOR.split(line)]
    return [
        Part(tag, [unescape(piece) for piece in _SPAN_MARKER.split(text)])
        for tag, text in zip(tags_and_texts[::2], tags_and_texts[1::2], strict=True)
    ]


def input_sentence(line: str) -> str:
    """The sentence that an enriched line starts with, exactly as the corpus has it."""
    return parts_of(line)[0].text
