"""What each file, or each column of a table, is for. Guessed at first, and open to correction."""

from dataclasses import dataclass
from typing import Literal

# How much it matters that something is not used. An error stops the study from loading.
Concern = Literal["", "info", "warning", "error"]

ONLY_PAIRS = "pairs"  # the split of files that are read outside any study


@dataclass(frozen=True)
class Role:
    file: str
    sheet: str = ""  # a worksheet, or the rows with one value in a `split` column
    column: str = ""  # none: the lines of a text file
    kind: str = ""  # source, target, reference, system, labels or scores; none: not used
    split: str = ""  # of a source or target
    name: str = ""  # of a system or labels; of scores, `metric/system`
    reason: str = ""  # why it is not used
    concern: Concern = ""

    @property
    def place(self) -> str:
        """The file and sheet, as shown."""
        return f"{self.file} [{self.sheet}]" if self.sheet else self.file

    @property
    def shown(self) -> str:
        return f"{self.place}, column {self.column}" if self.column else self.place


@dataclass(frozen=True)
class Plan:
    """In a split, a source pairs with the target in the same table, or else with the target of equal rank."""

    source_lang: str
    target_lang: str
    roles: tuple[Role, ...]
    languages: tuple[str, ...] = ()  # all that the files offer


@dataclass(frozen=True)
class Choices:
    """What the user says where the files do not tell."""

    source_lang: str | None = None
    target_lang: str | None = None
    source_column: str | None = None  # a header, or a number from 1
    target_column: str | None = None
    swap: bool = False
