"""Opens the tables among the files, to see their sheets and columns."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from tmcore.corpus.formats import TABLE_SUFFIXES, suffix_of
from tmcore.corpus.formats.sheet import NoPairsError
from tmcore.corpus.formats.text import has_tabs
from tmcore.corpus.inputs import Inputs
from tmcore.corpus.plan import Role
from tmcore.corpus.roles import selection
from tmcore.corpus.roles.columns import Table, describe
from tmcore.corpus.roles.names import NO_ROLE, Clue
from tmcore.corpus.vocabulary import split_in
from tmcore.errors import InputError


@dataclass
class Survey:
    texts: list[Clue] = field(default_factory=list)  # text files, and single columns that stand for one
    tables: list[Table] = field(default_factory=list)
    unused: list[Role] = field(default_factory=list)

    @property
    def sides(self) -> list[Clue]:
        """Every file and column that could be one side of a split."""
        in_tables = [side for table in self.tables if table.clue.in_split for side in table.sides]
        return [clue for clue in self.texts if clue.in_split] + in_tables

    def add_table(self, table: Table) -> None:
        clue = table.clue
        stated = table.find(clue.column)
        if clue.column and not stated:
            raise table.no_pairs(f"has no column {clue.column}")
        lone = table.columns[0] if len(table.columns) == 1 and (clue.language or clue.kind) else None
        if (column := stated or lone) and not clue.is_attached:
            self.texts.append(replace(clue, column=column.column, language=clue.language or column.language))
        else:
            self.tables.append(table)


def _is_table(inputs: Inputs, clue: Clue, clues: list[Clue]) -> bool:
    if clue.column or suffix_of(clue.file) in TABLE_SUFFIXES:
        return True
    stated_together = clue.certain and sum(c.certain and c.split == clue.split for c in clues) > 1
    return not (clue.kind or clue.language or stated_together) and has_tabs(inputs.text(clue.file))


def _add_sheets(found: Survey, inputs: Inputs, clue: Clue, asked: Collection[str]) -> None:
    """A sheet named for a split is that split. Beside such sheets, the others are covers and notes."""
    sheets = inputs.tables(clue.file)
    splits = {name: split_in(name).replace("devtest", "test") for name in sheets}
    wanted = clue.split or "test"
    for name, sheet in sheets.items():
        part = replace(clue, sheet=name, split=clue.split if clue.certain else splits[name] or clue.split)
        if wanted in splits.values() and splits[name] != wanted and (clue.certain or not splits[name]):
            found.unused.append(part.unused(f"not named as {wanted}"))
        else:
            found.add_table(describe(part, sheet, asked))


def survey(inputs: Inputs, asked: Collection[str]) -> Survey:
    clues, unused = selection.file_clues(inputs, asked)
    found = Survey(unused=unused)
    has_enough = {"train", "test"} <= {clue.split for clue in clues}
    nearest = min((clue.depth for clue in clues), default=0)
    for clue in clues:
        wanted = bool(clue.split or clue.kind or clue.loose)
        if not wanted and (clue.depth > nearest or (has_enough and not clue.language)):
            found.unused.append(clue.unused(NO_ROLE, "info" if clue.depth else "warning"))
            continue
        try:
            if _is_table(inputs, clue, clues):
                _add_sheets(found, inputs, clue, asked)
            else:
                found.texts.append(clue)
        except InputError as error:
            fatal = clue.loose or (wanted and (clue.column or not isinstance(error, NoPairsError)))
            found.unused.append(clue.unused(str(error), "error" if fatal else "warning"))
    selection.place_unnamed(found.texts, found.tables)
    return found
