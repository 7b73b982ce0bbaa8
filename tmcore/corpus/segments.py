"""What is done to every segment, whatever its format."""

import re
import statistics
import unicodedata
from collections.abc import Sequence
from typing import cast

from tmcore.corpus import limits
from tmcore.corpus.formats.sheet import Cells
from tmcore.corpus.model import EXAMPLES, Note
from tmcore.errors import InputError

_COMPARED_ROWS = 200
_BLOCK_ROWS = 128  # most blocks are short and normalised as a whole, and need no look at each row


def clean(file: str, cells: Cells, lines: Sequence[int], nfc: bool) -> tuple[list[str], list[Note]]:
    """The texts, within the length limit and normalised."""
    texts: list[str] = []
    changed = []
    for start in range(0, len(cells), _BLOCK_ROWS):
        found = cells[start : start + _BLOCK_ROWS]
        block = cast(list[str], found) if all(found) else [cell or "" for cell in found]
        texts += block
        joined = "\n".join(block)
        if len(joined) <= limits.MAX_SEGMENT_CHARACTERS and unicodedata.is_normalized("NFC", joined):
            continue
        for row, text in enumerate(block, start):
            if len(text) > limits.MAX_SEGMENT_CHARACTERS:
                raise InputError(
                    f"{file}, line {lines[row]:,}: a segment of {len(text):,} characters. "
                    f"The limit is {limits.MAX_SEGMENT_CHARACTERS:,}."
                )
            if nfc and (normal := unicodedata.normalize("NFC", text)) != text:
                texts[row] = normal
                changed.append(row)
    first = changed[:EXAMPLES]
    note = Note("nfc", file, len(changed), [lines[row] for row in first], texts=[texts[row] for row in first])
    return texts, [note] if changed else []


def filled_length(cells: Cells) -> int:
    """Blank lines at the very end count only as far as another file needs them."""
    length = len(cells)
    while length and not (cells[length - 1] or "").strip():
        length -= 1
    return length


def contains(whole: Cells, part: Cells) -> bool:
    """Whether every line of `part` is in `whole`."""
    part = part[: filled_length(part)]
    # A few lines mostly settle it, without a set of millions.
    return bool(part) and all(not set(filter(None, lines)).difference(whole) for lines in (part[:5], part))


def _letters(cells: Cells) -> list[str]:
    return [re.sub(r"&\w+;|[\W_]", "", unicodedata.normalize("NFC", cell or "").casefold()) for cell in cells]


def is_version_of(one: Cells, other: Cells) -> bool:
    """Whether these are the same lines, apart from case, spaces and punctuation."""
    if not one or filled_length(one) != filled_length(other):
        return False
    pairs = list(zip(_letters(one[:_COMPARED_ROWS]), _letters(other[:_COMPARED_ROWS]), strict=False))
    return sum(a == b for a, b in pairs) > 0.9 * len(pairs)


def follow_in_length(one: Cells, other: Cells) -> bool:
    """Whether the lines of one are longer where those of the other are, as in a translation."""
    lengths = [[len(cell or "") for cell in cells[:_COMPARED_ROWS]] for cells in (one, other)]
    try:
        return statistics.correlation(*lengths) > 0.5
    except statistics.StatisticsError:  # too few lines, or all of one length
        return False


def is_same_text(one: Cells, other: Cells) -> bool:
    """Whether these are the same lines, in any order."""

    def lines(cells: Cells) -> set[str]:
        return {unicodedata.normalize("NFC", cell).strip() for cell in cells if cell} - {""}

    return lines(one) == lines(other)
