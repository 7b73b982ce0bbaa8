"""Lines up the rows of two files: by their ids, or by the test sources that a table repeats."""

import unicodedata
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Sequence
from functools import cached_property

from tmcore.corpus.formats.cells import are_codes, is_prose
from tmcore.corpus.formats.sheet import Cells, Sheet
from tmcore.errors import InputError

Rows = Sequence[int]


def _comparable(text: str | None) -> str:
    return unicodedata.normalize("NFC", text or "").strip()


def _are_row_numbers(ids: Sequence[Hashable]) -> bool:
    return any(set(ids) == set(map(str, range(first, first + len(ids)))) for first in (0, 1))


def _shared_keys(one: Sheet, other: Sheet) -> list[str]:
    """A column of any name is an id where both tables have the same codes in it, such as `MAT 1:1`."""
    keys = []
    for name in [name for name in one.columns if name and name in other.columns]:
        ours, theirs = (list(filter(None, sheet.columns[name])) for sheet in (one, other))
        is_key = are_codes(ours) and not is_prose(ours) and len(set(ours)) == len(ours)
        if is_key and set(ours) == set(theirs):
            keys.append(name)
    return keys


def _id_columns(one: Sheet, other: Sheet) -> tuple[list[Cells], list[Cells], bool]:
    """Return the columns of ids that correspond, and whether they have the same names."""
    if one.ids and other.ids:
        return [list(one.ids)], [list(other.ids)], True
    ours, theirs = (
        {name.lower(): sheet.columns[name] for name in sheet.id_columns()} for sheet in (one, other)
    )
    if shared := [name for name in ours if name in theirs]:
        return [ours[name] for name in shared], [theirs[name] for name in shared], True
    if keys := _shared_keys(one, other):
        return [one.columns[keys[0]]], [other.columns[keys[0]]], True
    return list(ours.values())[-1:], list(theirs.values())[-1:], False


def _ids(columns: list[Cells], rows: Rows) -> list[str]:
    return ["/".join((cells[row] or "").strip() for cells in columns) for row in rows]


def filled_rows(sheet: Sheet) -> list[int]:
    columns = sheet.columns.values()
    return [row for row in range(len(sheet.lines)) if any(cells[row] is not None for cells in columns)]


def by_ids(wanted: Sequence[tuple[Sheet, Rows]], sheet: Sheet, place: str, other_place: str) -> Rows | None:
    """Return the rows of `sheet` that have the ids of the `wanted` rows. Return None if ids cannot tell."""
    ours: list[str] = []
    for own_sheet, own_rows in wanted:
        own_columns, columns, are_named_alike = _id_columns(own_sheet, sheet)
        if not own_columns or not columns:
            return None
        ours += _ids(own_columns, own_rows)
    rows = filled_rows(sheet) if ours else []
    theirs = _ids(columns, rows) if ours else []
    row_of = dict(zip(theirs, rows, strict=True))
    if not ours or len(set(ours)) < len(ours) or (len(row_of) < len(rows) and not are_named_alike):
        return None
    if len(row_of) < len(rows):
        twice = Counter(theirs).most_common(1)[0][0]
        raise InputError(f"{place} has the id {twice} more than once, so its rows cannot be matched.")
    missing = [key for key in ours if key not in row_of]
    if not missing:
        return [row_of[key] for key in ours]
    is_mere_numbering = len(ours) == len(theirs) and (_are_row_numbers(ours) or _are_row_numbers(theirs))
    if is_mere_numbering or not are_named_alike:
        return None
    raise InputError(f"{place} lacks {len(missing):,} of the ids in {other_place}, such as {missing[0]}.")


def positions_by_ids(test: Sequence[tuple[Sheet, Rows]], sheet: Sheet) -> list[int] | None:
    """Return the place in the test set of each row, in any order and for some sentences only.

    A test set without ids answers to numbers that plainly count from 0 or from 1.
    Return None if ids cannot tell.
    """
    ours: list[str] = []
    for own_sheet, own_rows in test:
        ours += _ids(own_columns, own_rows) if (own_columns := _id_columns(own_sheet, sheet)[0]) else []
    size = sum(len(rows) for _, rows in test)
    theirs = _ids(_id_columns(test[0][0], sheet)[1], range(len(sheet.lines)))
    if len(set(ours)) < size:
        ends = {"0", str(size)}.intersection(theirs)
        ours = [str(number + ("0" not in ends)) for number in range(size)] if len(ends) == 1 else []
    position_of = {key: position for position, key in enumerate(ours)}
    return [position_of[key] for key in theirs] if position_of.keys() >= set(theirs) else None


def check_numbering(sheet: Sheet, rows: Rows, place: str) -> None:
    """Refuse shuffled row numbers that nothing in the test set answers to."""
    for name in sheet.id_columns():
        numbers = _ids([sheet.columns[name]], rows)
        if _are_row_numbers(numbers) and numbers != sorted(numbers, key=int):
            raise InputError(
                f"{place}: column {name} is not in order. Sort the rows by it if it numbers the "
                "test sentences, or else remove it."
            )


class TestSources:
    """Finds the test sentences in a table that repeats their sources, perhaps in a decoder's order."""

    def __init__(self, sources: Sequence[str]) -> None:
        self._given = sources

    @cached_property
    def _sources(self) -> list[str]:
        return list(map(_comparable, self._given))

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(filter(None, self._sources))

    def rows_in(self, sheet: Sheet, column: str, rows: Rows | None, place: str) -> Rows | None:
        """Return `rows` if they hold the sources in order, or else better ones. None: it has no sources."""
        for name, cells in sheet.columns.items():
            if name == column or not any(_comparable(cell) in self._counts for cell in cells[:50]):
                continue
            theirs = list(map(_comparable, cells))
            shared = (Counter(theirs) & self._counts).total()
            if 2 * shared <= len(self._sources):
                continue
            if rows and shared <= sum(
                theirs[row] == ours for row, ours in zip(rows, self._sources, strict=True)
            ):
                return rows
            waiting: dict[str, deque[int]] = defaultdict(deque)
            for row, source in enumerate(theirs):
                waiting[source].append(row)
            found = [waiting[source].popleft() for source in self._sources if waiting[source]]
            if missing := len(self._sources) - len(found) if rows else 0:
                raise InputError(
                    f"{place} has the test sources in another order, and {missing:,} of them differ, so its "
                    "rows cannot be matched. Put them into the test set's order."
                )
            return found if len(found) == len(self._sources) else None
        return None
