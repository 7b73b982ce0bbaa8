"""The tokens that enrichment adds to a line, and the escaping that keeps them apart from corpus text."""

import re

SOURCE = "<tm-src>"  # a match's source follows
TARGET = "<tm-tgt>"  # a match's target follows
OPEN = "<tm-span>"
CLOSE = "</tm-span>"
MARKERS = (SOURCE, TARGET, OPEN, CLOSE)

# Text that reads like a marker, or like an escaped one, gets one more backslash after its "<".
_LOOKALIKE = rf"(?=\\*(?:{'|'.join(marker[1:] for marker in MARKERS)}))"
_UNESCAPED = re.compile(f"<{_LOOKALIKE}")
_ESCAPED = re.compile(rf"<\\{_LOOKALIKE}")
_FIRST_SEPARATOR = re.compile(f" (?:{SOURCE}|{TARGET})")


def escape(text: str) -> str:
    return _UNESCAPED.sub(r"<\\", text) if "<" in text else text


def unescape(text: str) -> str:
    return _ESCAPED.sub("<", text)


def input_sentence(line: str) -> str:
    """The sentence that an enriched line starts with, exactly as the corpus has it."""
    return unescape(_FIRST_SEPARATOR.split(line, maxsplit=1)[0])
