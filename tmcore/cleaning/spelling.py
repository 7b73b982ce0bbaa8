"""Applies the user's own spelling table to one side of a study."""

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tmcore.analysis.memories import SIDES
from tmcore.analysis.wording import listed
from tmcore.cleaning.changes import Change, Repaired
from tmcore.corpus import Corpus, Pairs
from tmcore.corpus.formats.text import decode_lines
from tmcore.corpus.model import counted
from tmcore.corpus.sources import DataFile, locate, on_disk
from tmcore.errors import InputError, check_choice

PLACES = ("train", "dev", "test", "systems")
_CODE_POINT = re.compile(r"U\+(10[0-9A-F]{4}|[0-9A-F]{5}|(?!D[89A-F])[0-9A-F]{4})")
_HEADINGS = {
    *("from", "find", "search", "old", "before", "wrong", "original", "variant", "source"),
    *("to", "replace", "replacement", "with", "new", "after", "right", "correct", "standard", "target"),
}
_WORKBOOKS = (".xlsx", ".xls", ".ods")


@dataclass(frozen=True)
class Spelling:
    """A spelling table, and where to apply it.

    Args:
        rules: Each text to find, with what to put in its place.
        side: source or target.
        places: Any of train, dev, test and systems. Further references go with test.
    """

    rules: Mapping[str, str]
    side: str = "target"
    places: Collection[str] = PLACES

    def __post_init__(self) -> None:
        check_choice("side", self.side, SIDES)
        for place in self.places:
            check_choice("place", place, PLACES)
        if not self.rules or "" in self.rules:
            raise InputError("A spelling table needs at least one rule, and each needs a text to find.")


def read_spelling(file: str | Path | DataFile) -> dict[str, str]:
    """Read a table of two columns: what to find, and what to put in its place."""
    if not isinstance(file, DataFile):
        file = on_disk(locate(Path(file), None), Path(file).name, None)
    if file.name.lower().endswith(_WORKBOOKS):
        raise InputError(f"{file.name}: save the spelling table as CSV in UTF-8, or as text with tabs.")
    rules: dict[str, str] = {}
    for position, (line, cells) in enumerate(_rows(file)):
        if len(cells) < 2 or not cells[0]:
            raise InputError(
                f"{file.name}, line {line:,}: a rule needs what to find, a tab, and what to put in its place."
            )
        if position == 0 and all(cell.strip().lower() in _HEADINGS for cell in cells[:2]):
            continue
        old, new = (_CODE_POINT.sub(lambda found: chr(int(found[1], 16)), cell) for cell in cells[:2])
        if rules.setdefault(old, new) != new:
            raise InputError(f"{file.name}, line {line:,}: “{old}” already has another replacement.")
    if not rules:
        raise InputError(f"{file.name} holds no rule.")
    return rules


def _rows(file: DataFile) -> Iterator[tuple[int, list[str]]]:
    """Give the line number and cells of each row. Spaces in a cell count, since a rule may be about them."""
    lines = {number: line for number, line in enumerate(decode_lines(file)[0], 1) if line.strip()}
    has_tabs = any("\t" in line for line in lines.values())
    separator = (
        ";" if all(";" in line for line in lines.values()) else ","
    )  # as Excel writes in much of Europe
    for number, line in lines.items():
        if line.startswith("# ") and "\t" not in line:
            continue
        if has_tabs:
            cells = line.split("\t")
        elif file.name.lower().endswith(".csv"):
            cells = next(csv.reader([line], delimiter=separator))
        else:
            cells = line.split() if len(line.split()) == 2 else [line]
        if any(cells):
            yield number, cells


class _Respeller:
    """Replaces in one pass, longest text first, so that no rule acts on another's result."""

    def __init__(self, rules: Mapping[str, str], nfc: bool) -> None:
        self._nfc = nfc
        self.rules = {self._normal(old): self._normal(new) for old, new in rules.items()}
        self.uses: Counter[str] = Counter()
        self._marks = {old for old in self.rules if len(old) == 1 and unicodedata.combining(old)}
        longest_first = sorted(self.rules, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(re.escape, longest_first)))

    def _normal(self, text: str) -> str:
        return unicodedata.normalize("NFC", text) if self._nfc else text

    def _with_marks_apart(self, text: str) -> str:
        """Take apart the letters that hold a mark which has a rule of its own, such as a tone mark."""
        pieces = ((letter, unicodedata.normalize("NFD", letter)) for letter in text)
        return "".join(
            apart if letter not in self.rules and self._marks.intersection(apart) else letter
            for letter, apart in pieces
        )

    def _replacement(self, found: re.Match[str]) -> str:
        self.uses[found[0]] += 1
        return self.rules[found[0]]

    def respelt(self, text: str) -> str:
        searched = self._with_marks_apart(text) if self._marks and self._nfc else text
        return self._normal(self._pattern.sub(self._replacement, searched))


def respell(corpus: Corpus, spelling: Spelling) -> Repaired:
    respeller, side = _Respeller(spelling.rules, corpus.nfc), spelling.side
    changes: list[Change] = []

    def respelt(where: str, lines: Sequence[Any]) -> list[Any]:
        new_lines = [line and respeller.respelt(line) for line in lines]  # a further reference may be None
        for number, (old, new) in enumerate(zip(lines, new_lines, strict=True), 1):
            if old != new:
                changes.append(Change("replace", where, number, "respelt", old, new))
        return new_lines

    def respelt_split(split: str, pairs: Pairs) -> Pairs:
        lines = respelt(f"{split} {side}", getattr(pairs, side))
        return replace(pairs, source=lines) if side == "source" else replace(pairs, target=lines)

    new: dict[str, Any] = {
        split: respelt_split(split, pairs)
        for split, pairs in corpus.splits.items()
        if split in spelling.places
    }
    if side == "target" and "test" in spelling.places:
        references = enumerate(corpus.extra_references, 2)
        new["extra_references"] = [respelt(f"reference {number}", lines) for number, lines in references]
    if side == "target" and "systems" in spelling.places:
        new["systems"] = {name: respelt(name, lines) for name, lines in corpus.systems.items()}

    made = counted(respeller.uses.total(), "replacement")
    notes = [f"Made {made} in {counted(len(changes), 'line')} on the {side} side."]
    if unused := [f"“{old}”" for old in respeller.rules if not respeller.uses[old]]:
        notes.append(f"Never found: {listed(unused)}.")
    if changes and corpus.own_scores:
        notes.append("Your own scores are kept, although they judged the text before it was respelt.")
    return Repaired(replace(corpus, **new), changes, notes)
