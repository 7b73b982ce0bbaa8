"""A table of outputs may be in another order than the test set, such as that of a decoder's batches."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from tmcore.corpus.formats.sheet import Cells, Sheet
from tmcore.corpus.plan import Role
from tmcore.errors import InputError

_ROW_NUMBERS = re.compile(r"((seg|segment|sent|sentence)[ _]?)?(id|idx|index|line|row)|segment", re.I)


def _comparable(text: str | None) -> str:
    return unicodedata.normalize("NFC", text or "").strip()


def _are_shuffled_row_numbers(cells: Cells) -> bool:
    numbers = [int(cell) for cell in cells if cell and cell.isdecimal() and len(cell) < 10]
    in_order = sorted(numbers)
    return numbers != in_order and any(in_order == list(range(n, n + len(cells))) for n in (0, 1))


class RowOrder:
    def __init__(self, test_sources: Sequence[str]) -> None:
        self._given = test_sources

    @cached_property
    def _sources(self) -> list[str]:
        return list(map(_comparable, self._given))

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(self._sources)

    def of(self, role: Role, sheet: Sheet, rows: Sequence[int], test_sheet: Sheet) -> Sequence[int]:
        """`rows` itself, or those rows in the order of the test sources that the sheet repeats."""
        for name, cells in sheet.columns.items():
            if name != role.column and any(_comparable(cells[row]) in self._counts for row in rows[:10]):
                found = self._by_sources(role, [_comparable(cells[row]) for row in rows], rows)
                if found is not None:
                    return found
        for name in filter(_ROW_NUMBERS.fullmatch, sheet.columns):
            numbers = [sheet.columns[name][row] for row in rows]
            if _are_shuffled_row_numbers(numbers) and numbers not in test_sheet.columns.values():
                raise InputError(
                    f"{role.place}: column {name} is not in order. Sort the rows by it if it numbers the "
                    "test sentences, or else remove it."
                )
        return rows

    def _by_sources(self, role: Role, sources: list[str], rows: Sequence[int]) -> Sequence[int] | None:
        """None where the column does not hold the test sources after all."""
        shared = (Counter(sources) & self._counts).total()
        if 2 * shared <= len(rows):
            return None
        if shared == sum(a == b for a, b in zip(sources, self._sources, strict=True)):
            return rows
        if shared < len(rows):
            raise InputError(
                f"{role.place} has the test sources in another order, and {len(rows) - shared:,} of them "
                "differ, so its rows cannot be matched. Put them into the test set's order."
            )
        theirs, ours = (sorted(range(len(rows)), key=each.__getitem__) for each in (sources, self._sources))
        return [rows[at] for _, at in sorted(zip(ours, theirs, strict=True))]
