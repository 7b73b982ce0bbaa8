"""What a repair gives back: the repaired corpus, and a record of each line that it changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tmcore.corpus import Corpus, Pairs


class Change(NamedTuple):
    repair: str  # the option that made it
    where: str  # a split, one side of a split, or a system
    line: int  # in the original study, counted through the whole split
    change: str
    before: str
    after: str = ""


@dataclass(frozen=True)
class Repaired:
    corpus: Corpus
    changes: Sequence[Change]
    notes: Sequence[str]  # what was done, and what the user should know about it


def pair_text(pairs: Pairs, row: int) -> str:
    return f"{pairs.source[row]} ||| {pairs.target[row]}"


def pairs_at(pairs: Pairs, rows: Sequence[int]) -> Pairs:
    return Pairs([pairs.source[row] for row in rows], [pairs.target[row] for row in rows])
