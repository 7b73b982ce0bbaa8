"""The scores and verdicts that the headline's paragraphs are written from."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from tmcore.analysis import leakage
from tmcore.analysis.standing import standing
from tmcore.analysis.verdicts import Verdicts
from tmcore.analysis.view import View

Rows = np.ndarray | slice
ALL_ROWS = slice(None)


class Contest(NamedTuple):
    """The systems against the best TM, on some of the test set."""

    tm: str  # "" if no TM has a score there
    verdicts: Verdicts
    rows: Rows
    without_leaks: bool


class Facts:
    def __init__(self, view: View, test: str) -> None:
        self.view, self.study, self.test = view, view.study, test
        self.standing = standing(self.study, view.metric, test).set_index("system")
        self.slipped = self.standing.index[self.standing["misaligned"].astype(bool)].tolist()
        self.aligned = [name for name in self.standing.index if name not in self.slipped]
        self.floor = self.if_scored(view.floor)
        self.against_floor: Verdicts = self.standing["against_floor"].dropna().to_dict()
        self.leak_share = leakage.leak_share(self.study)

    @cached_property
    def whole(self) -> Contest:
        tm = View.resolve(self.study, self.view.metric).tm if self.study.tms else None
        return self._contest(tm, "against_tm", ALL_ROWS)

    @cached_property
    def unleaked(self) -> Contest:
        rows = leakage.clean_rows(self.study)
        return self._contest(leakage.best_unleaked_tm(self.view), "without_leaks", rows)

    def _contest(self, tm: str | None, column: str, rows: Rows) -> Contest:
        verdicts = self.standing[column].dropna()
        ranked = self.study.ranked(verdicts.index.tolist(), self.view.metric, rows) if len(verdicts) else []
        in_order = {name: verdicts[name] for name in ranked}
        return Contest(self.if_scored(tm, rows), in_order, rows, column == "without_leaks")

    @property
    def systems(self) -> str:
        """What to call the systems that have a verdict."""
        return "aligned systems" if self.slipped else "systems"

    def score(self, name: str, rows: Rows = ALL_ROWS) -> float:
        return self.study.corpus_scores(self.view.metric, [name], rows)[0]

    def if_scored(self, name: str | None, rows: Rows = ALL_ROWS) -> str:
        return name if name and not np.isnan(self.score(name, rows)) else ""

    def number(self, name: str, rows: Rows = ALL_ROWS) -> str:
        return f"{self.score(name, rows):.{self.view.decimals}f}"

    def with_unit(self, name: str, rows: Rows = ALL_ROWS) -> str:
        return f"{self.number(name, rows)} {self.view.label}"

    def lead(self, name: str, other: str) -> float:
        """How much better the first scores than the second."""
        return self.study.direction(self.view.metric) * (self.score(name) - self.score(other))
