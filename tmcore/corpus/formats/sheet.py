"""What every reader gives: named columns of text, all of one length."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from tmcore.corpus import limits
from tmcore.corpus.model import Note, listed
from tmcore.errors import InputError

Cells = list[str | None]  # None: this row has nothing there, not even an empty text

_ID_HEADER = re.compile(
    r"(doc|document|seg|segment|sent|sentence|source|src|example|sample|item|global|u|gu|uu)?[\W_]?"
    r"(id|idx|index|key|no|nr|num|number)\.?|segment|line|row",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Declared:
    """What the format itself says of a column."""

    kind: str = ""
    language: str = ""
    is_further: bool = False  # a reference other than the main one


@dataclass
class Sheet:
    columns: dict[str, Cells] = field(default_factory=dict)
    lines: Sequence[int] = ()  # in the file, of each row
    declared: dict[str, Declared] = field(default_factory=dict)
    notes: tuple[Note, ...] = ()
    ordered: bool = False  # a person chose the order of the columns, so the left one is the source
    lists: dict[str, str] = field(default_factory=dict)  # a list's first column -> its second
    ids: list[str] | None = None  # of each row, where the format gives them outside any column
    direction: str = ""  # such as en-de, where every row names it

    def select(self, rows: Sequence[int]) -> Sheet:
        columns = {name: [cells[row] for row in rows] for name, cells in self.columns.items()}
        ids = self.ids and [self.ids[row] for row in rows]
        return replace(self, columns=columns, lines=[self.lines[row] for row in rows], ids=ids)

    def find(self, wanted: str) -> str:
        """Find a column by its header, in any case, or by its number. Return "" if there is none."""
        named = [name for name in self.columns if wanted and name.casefold() == wanted.strip().casefold()]
        if not named and wanted.isdecimal() and int(wanted) and not self.declared:
            named = list(self.columns)[int(wanted) - 1 : int(wanted)]
        return wanted if wanted in named else next(iter(named), "")

    def unclear(self, place: str, problem: str) -> InputError:
        return InputError(f"{place} {problem}. It has: {listed(list(self.columns), 20) or 'no columns'}.")

    def id_columns(self) -> list[str]:
        """Return the columns that may tell which sentence a row is about."""
        named = filter(_ID_HEADER.fullmatch, self.columns)
        return [name for name in named if not any(" " in (cell or "") for cell in self.columns[name][:20])]

    def fill_main_references(self) -> None:
        """Make one main reference for each language, also where translators shared out the documents."""
        references = [
            name for name in self.columns if self.declared.get(name, Declared()).kind == "reference"
        ]
        for language in {self.declared[name].language for name in references}:
            names = [name for name in references if self.declared[name].language == language]
            main, *others = sorted(names, key=lambda name: self.columns[name].count(None))
            for name in others:
                cells, spare = self.columns[main], self.columns[name]
                for row in [row for row, cell in enumerate(cells) if cell is None]:
                    cells[row], spare[row] = spare[row], None
                self.declared[name] = Declared("reference", language, is_further=True)
                if not any(spare):
                    del self.columns[name]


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
