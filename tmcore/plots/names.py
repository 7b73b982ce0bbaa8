"""Short forms of long names, for axes, legends and lists."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from unicodedata import east_asian_width

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.remembering import remembered

LONGEST = 28
_SEPARATORS = " _./-"
_PART = re.compile(r"[ _./-]*[^ _./-]+|[ _./-]+")  # a word with the separator before it


def text_width(text: str) -> int:
    """The width of a text in Latin characters. A Chinese or Japanese character takes two."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def _words(name: str) -> list[str]:
    return [part.lstrip(_SEPARATORS) for part in _PART.findall(name)]


def _without(name: str, words: Iterable[str], mark: str) -> str:
    """Put `mark` in place of each run of these words."""
    kept = [None if part.lstrip(_SEPARATORS) in words else part for part in _PART.findall(name)]
    short = ""
    for before, part in zip([None, *kept], kept, strict=False):
        if part is None:
            short = short.removesuffix(mark) + mark
        else:
            short += part.lstrip(_SEPARATORS) if before is None and (mark or not short) else part
    return short


def _cut_in_the_middle(name: str, room: int) -> str:
    kept = min(len(name), room)
    short = name
    while text_width(short) > room:
        kept -= 1
        short = f"{name[: kept - kept // 2]}…{name[len(name) - kept // 2 :]}"
    return short


def _are_distinct(names: Sequence[str]) -> bool:
    return len({*names, ""}) == len(names) + 1


def _least_telling_first(names: Sequence[str]) -> list[list[str]]:
    """Groups of words to drop. A name's first word stays, since it usually names the model."""
    holders: dict[str, set[str]] = {}
    for name in names:
        for word in _words(name):
            holders.setdefault(word, set()).add(name)
    first_words = {_words(name)[0] for name in names if name}
    shared = [word for word in holders if word not in first_words and len(holders[word]) > 1]
    implied = [word for word in shared if any(holders[word] == holders[first] for first in first_words)]
    return [implied, *([word] for word in sorted(shared, key=lambda word: -len(holders[word])))]


def short_names(names: Iterable[str]) -> dict[str, str]:
    """Give each name a distinct form of at most `LONGEST` characters. If all fit, none changes.

    Words that every name has go first, since they tell none apart. Names that are still too long then lose
    their commonest words, except the first, and at last their middle.
    """
    names = list(dict.fromkeys(names))
    if all(text_width(name) <= LONGEST for name in names):
        return {name: name for name in names}
    counts = Counter(word for name in names for word in dict.fromkeys(_words(name)))
    everywhere = [word for word, count in counts.items() if count == len(names)]
    forms = [_without(name, everywhere, "") for name in names]
    if not _are_distinct(forms):
        forms = names
    shorter, dropped = forms, list[str]()
    for words in _least_telling_first(forms):
        tried = [
            _without(form, [*dropped, *words], "…") if text_width(short) > LONGEST else short
            for form, short in zip(forms, shorter, strict=True)
        ]
        if _are_distinct(tried):
            shorter = tried
            dropped += words
    result: dict[str, str] = {}
    for name, form in zip(names, shorter, strict=True):
        short, number = _cut_in_the_middle(form, LONGEST), 1
        while short in result.values():
            number += 1
            short = f"{_cut_in_the_middle(form, LONGEST - 5)} ({number})"
        result[name] = short
    return result


@remembered
def _short_system_names(study: Evaluation) -> dict[str, str]:
    return short_names(study.systems)


def short_name(study: Evaluation, name: str) -> str:
    """A system's name as all of a study's figures give it. Other names stay as they are."""
    return _short_system_names(study).get(name, name)
