"""What the cells of a column look like."""

import re
from collections.abc import Collection, Iterable
from itertools import islice

from tmcore.corpus.formats.sheet import Sheet
from tmcore.languages import is_unspaced

_NUMBER = re.compile(r"[-+−]?[\d.,]+(e[-+]?\d+)?|true|false|n/?a|nan|none|null|", re.IGNORECASE)
_VERSE = re.compile(r"(\S+ ){1,4}\d+[:.]\d+[a-z]?([-–]\d+)?")  # such as 1 Corinthians 13:4
_SHORT = 0.4  # of the length of the sentences beside it


def _sample(cells: Iterable[str | None]) -> list[str]:
    return [cell.strip() for cell in islice(filter(None, cells), 200)]


def _mean_length(sample: list[str]) -> float:
    return sum(map(len, sample)) / max(1, len(sample))


def _is_repetitive(sample: list[str]) -> bool:
    return 2 * len(set(sample)) <= len(sample)


def is_numeric(cells: Iterable[str | None]) -> bool:
    return all(map(_NUMBER.fullmatch, _sample(cells)))


def are_codes(cells: Iterable[str | None]) -> bool:
    """Whether each cell has a number or an address in it, as `doc_17` and `GEN 1:1` do."""
    return all(re.search(r"\d|://", cell) for cell in _sample(cells))


def is_prose(cells: Iterable[str | None]) -> bool:
    sample = _sample(cells)
    has_words = 2 * sum(cell.count(" ") > 1 for cell in sample) > len(sample) or is_unspaced(sample)
    are_verses = all(map(_VERSE.fullmatch, sample))
    return has_words and not are_verses and not _is_repetitive(sample) and _mean_length(sample) > 10


def in_table(sheet: Sheet, named: Collection[str]) -> dict[str, str]:
    """Tell what each column holds: sentences, some sentences, labels or notes, or "" if that is unclear.

    Words or numbers may be text too, so the `named` columns are judged only beside sentences.
    """
    samples = {name: _sample(cells) for name, cells in sheet.columns.items()}
    sentences = {name: _mean_length(sample) for name, sample in samples.items() if is_prose(sample)}
    longest, held = max(sentences.values(), default=0), {}
    for name, sample in samples.items():
        is_short = _mean_length(sample) < _SHORT * longest and not is_unspaced(sample)
        is_word = " " not in "".join(sample) and name not in named
        is_clear = name not in named or len(sample) > 2  # one short sentence may have a number in it
        is_key = (is_short and is_clear) or (longest and (is_word or all(map(_VERSE.fullmatch, sample))))
        is_spare = len(samples) > 1 and name not in named and (len(samples) > 2 or name == "1")
        if name in sentences:
            cells = sheet.columns[name]
            held[name] = "sentences" if 5 * sum(map(bool, cells)) >= 4 * len(cells) else "some sentences"
        elif is_numeric(sample) and (longest or is_spare):
            held[name] = "notes"
        elif is_short and _is_repetitive(sample):
            held[name] = "labels" if len(set(sample)) > 1 else "notes"
        elif is_key and are_codes(sample):
            held[name] = "notes"
        else:
            held[name] = ""
    return held
