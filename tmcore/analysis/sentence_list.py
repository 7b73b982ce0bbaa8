"""Which test sentences a list shows, and in which order."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tmcore.analysis import sentences as by_sentence
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.faults.inspection import REFERENCES, line_flags
from tmcore.analysis.remembering import remembered
from tmcore.analysis.slices import length_unit, source_lengths
from tmcore.analysis.text_search import TextIndex, matching
from tmcore.analysis.view import View

GIVEN, DIFFERENCE, FIRST_AHEAD, SECOND_AHEAD = "given", "difference", "first ahead", "second ahead"
WORST, BEST, CLOSEST, FURTHEST, BY_LINE = "worst", "best", "closest", "furthest", "line"


@dataclass(frozen=True)
class Filters:
    """A sentence must pass all of these. One that is empty or None lets every sentence pass."""

    text: str = ""
    exact: bool = False  # whether case, accents and the kind of apostrophe count
    flags: tuple[str, ...] = ()  # any of these, in any of the compared outputs
    labels: tuple[tuple[str, tuple[str, ...]], ...] = ()  # a label, and the values that it may have
    length: tuple[int, int] | None = None
    match: tuple[int, int] | None = None
    starred: bool = False
    noted: bool = False


@remembered
def _index(study: Evaluation, part: str, name: str = "") -> TextIndex:
    if part == "output":
        return TextIndex(study.output(name))
    if part == "match":
        memory = study.tms[name]
        found = study.memories.matches(memory, "source").best
        return TextIndex(study.memories.texts(memory, "source", found.index))
    return TextIndex(getattr(study.corpus.test, part))


@dataclass(frozen=True)
class SentenceList:
    """The test set as seen through the one or two `names` that are being compared."""

    view: View
    names: tuple[str, ...]

    @property
    def tms(self) -> list[str]:
        """The TMs whose matches go with a sentence: those among `names`, or else the view's."""
        study = self.view.study
        return [name for name in self.names if name in study.tms] or ([self.view.tm] if study.tms else [])

    @property
    def shown_names(self) -> list[str]:
        """Those whose outputs an open sentence shows without unfolding."""
        return list(dict.fromkeys([*self.tms, *self.names]))

    @property
    def orders(self) -> list[str]:
        by_score = {0: [], 1: [WORST, BEST], 2: [DIFFERENCE, FIRST_AHEAD, SECOND_AHEAD]}[len(self.names)]
        return [*by_score, *([CLOSEST, FURTHEST] if self.tms else []), BY_LINE]

    def numbers(self) -> pd.DataFrame:
        """By test row: the match score, and the difference between the two names or the score of the one."""
        study, table = self.view.study, pd.DataFrame({"line": self.view.study.lines})
        if self.tms:
            table["match"] = study.match_scores(self.tms[0])
        scores = [study.sentence_scores(name, self.view.metric) for name in self.names]
        if len(scores) == 2:
            table["difference"] = scores[0] - scores[1]
        elif scores:
            table["score"] = scores[0]
        return table

    def rows(self, order: str, filters: Filters, lines: Sequence[int] | None = None) -> np.ndarray:
        """The test rows to list. `lines` limits them, and is their order under GIVEN."""
        study = self.view.study
        rows = np.arange(len(study.lines)) if lines is None else pd.Index(study.lines).get_indexer(lines)
        rows = rows[(rows >= 0) & self._passing(filters)[rows]]
        return rows if order == GIVEN else rows[np.argsort(self._sort_key(order)[rows], kind="stable")]

    def _sort_key(self, order: str) -> np.ndarray:
        """The smallest comes first, and a sentence without a score comes last."""
        numbers, direction = self.numbers(), self.view.study.direction(self.view.metric)
        if order == DIFFERENCE:
            return -numbers["difference"].abs().to_numpy()
        column, sign = {
            FIRST_AHEAD: ("difference", -direction),
            SECOND_AHEAD: ("difference", direction),
            WORST: ("score", direction),
            BEST: ("score", -direction),
            CLOSEST: ("match", -1),
            FURTHEST: ("match", 1),
            BY_LINE: ("line", 1),
        }[order]
        return sign * numbers[column].to_numpy()

    def _passing(self, filters: Filters) -> np.ndarray:
        study = self.view.study
        tests = [np.ones(len(study.lines), bool)]
        if filters.text:
            tests.append(self._holding(filters.text, filters.exact))
        if filters.flags:
            flags = line_flags(study)
            flagged = [name for name in self.names if name in flags] or [REFERENCES]
            tests.append(np.any([flags[name][flag] for name in flagged for flag in filters.flags], axis=0))
        tests += [
            pd.Series(study.corpus.labels[name]).isin(values).to_numpy() for name, values in filters.labels
        ]
        if filters.length:
            tests.append(_between(source_lengths(study, length_unit(study)), *filters.length))
        if filters.match and self.tms:
            tests.append(_between(study.match_scores(self.tms[0]).round(9), *filters.match))
        if filters.starred:
            tests.append(np.isin(study.lines, list(study.annotations.starred)))
        if filters.noted:
            tests.append(np.isin(study.lines, list(study.annotations.notes)))
        return np.all(tests, axis=0)

    def prepare_search(self) -> None:
        """Put the texts into the form that a search compares, so that the first search is quick too."""
        self._holding("", exact=False)

    def _holding(self, query: str, exact: bool) -> np.ndarray:
        """Search what an open sentence shows, and nothing else."""
        study, notes = self.view.study, dict(self.view.study.annotations.notes)
        parts = [("source",), ("target",), *(("match", tm) for tm in self.tms)]
        parts += [("output", name) for name in self.shown_names]
        found = [_index(study, *part).matching(query, exact) for part in parts]
        noted = np.array(list(notes), int)[matching(notes.values(), query, exact)]
        return np.any([*found, np.isin(study.lines, noted)], axis=0)

    def table(self, rows: np.ndarray) -> pd.DataFrame:
        """Everything about these rows, with their stars and notes."""
        study = self.view.study
        table = by_sentence.sentences(study, next(iter(self.tms), None), self.view.metric)
        for name in self.shown_names:
            table[f"{name}: output"] = study.output(name)
            table[f"{name}: {self.view.label}"] = study.sentence_scores(name, self.view.metric)
        if len(self.names) == 2:
            table.insert(1, " minus ".join(self.names), self.numbers()["difference"])
        table.insert(1, "starred", table["line"].isin(study.annotations.starred))
        table.insert(2, "note", [study.annotations.notes.get(line, "") for line in table["line"]])
        return table.iloc[rows]


def _between(values: np.ndarray, low: float, high: float) -> np.ndarray:
    return (low <= values) & (values <= high)
