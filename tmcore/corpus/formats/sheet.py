"""What every reader gives: named columns of text, all of one length."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from tmcore.corpus import limits
from tmcore.corpus.model import Note
from tmcore.errors import InputError

Cells = list[str | None]  # None: this row has nothing there, not even an empty text


class NoPairsError(InputError):
    """A file may be sound, but does not offer a source and a target."""


@dataclass(frozen=True)
class Declared:
    """What the format itself says of a column."""

    kind: str = ""
    language: str = ""


@dataclass
class Sheet:
    columns: dict[str, Cells] = field(default_factory=dict)
    lines: Sequence[int] = ()  # in the file, of each row
    declared: dict[str, Declared] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    ordered: bool = False  # a person chose the order of the columns, so the left one is the source
    lists: dict[str, str] = field(default_factory=dict)  # a list's first column -> its second

    def select(self, rows: Sequence[int]) -> "Sheet":
        columns = {name: [cells[row] for row in rows] for name, cells in self.columns.items()}
        return replace(self, columns=columns, lines=[self.lines[row] for row in rows])


class SheetBuilder:
    """Collects records that need not all have the same fields."""

    def __init__(self, file: str) -> None:
        self.file = file
        self.columns: dict[str, Cells] = {}
        self.lines: list[int] = []
        self.declared: dict[str, Declared] = {}

    def add(self, line: int, record: Mapping[str, str | None]) -> None:
        count = len(self.lines)
        for name in record:
            if name not in self.columns:
                limits.check_count(self.file, len(self.columns) + 1, limits.MAX_COLUMNS, "columns")
                self.columns[name] = [None] * count
        limits.check_count(self.file, count * len(self.columns), limits.MAX_CELLS, "cells")
        for name, cells in self.columns.items():
            cells.append(record.get(name))
        self.lines.append(line)

    def finish(self, notes: tuple[Note, ...] = ()) -> Sheet:
        return Sheet(self.columns, self.lines, self.declared, notes)
