"""Which part of train helps: where the test sentences' best matches lie in it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import xlogy

from tmcore.analysis.before_test import held_out
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.needs import TRAIN, require
from tmcore.analysis.remembering import remembered
from tmcore.corpus.model import Part
from tmcore.retrieval.matches import Matches

_MOST_STRETCHES = 60
_CLEAR_G2 = 16.0  # p < 0.001 for one cut, raised because the best of many cuts is taken
_CLEAR_RATIO = 1.3


@dataclass(frozen=True)
class Step:
    """The place in train where the rate of matches changes most."""

    line: int  # the last line before it
    before: float  # matches per 1,000 lines
    after: float


def best_in_train(study: Evaluation) -> Matches:
    """Each test source's best match in train. Before there is a test set, each dev source's."""
    require(study, TRAIN)
    return held_out(study)[1].memories.matches("train", "source").best


def train_parts(study: Evaluation) -> list[Part]:
    train = study.corpus.splits["train"]
    return [part for part in train.parts if part.count] or [Part("train", len(train))]


def _matches_between(study: Evaluation, edges: np.ndarray) -> pd.DataFrame:
    found = best_in_train(study)
    matches = np.histogram(found.index, edges - 0.5)[0]
    scores = np.histogram(found.index, edges - 0.5, weights=found.score)[0]
    return pd.DataFrame(
        {
            "first line": edges[:-1] + 1,
            "last line": edges[1:],
            "matches": matches,
            "matches per 1,000 lines": 1000 * matches / np.diff(edges),
            "mean match score": scores / np.where(matches, matches, np.nan),
        }
    )


@remembered
def train_stretches(study: Evaluation) -> pd.DataFrame:
    """Train cut into stretches of equal length, with the test sentences' best matches in each."""
    require(study, TRAIN)
    total = len(study.corpus.splits["train"])
    round_sizes = (digit * 10**power for power in range(12) for digit in (1, 2, 3, 5))
    size = next(size for size in round_sizes if size * _MOST_STRETCHES >= total)
    count = max(1, round(total / size))  # a short remainder joins the last stretch
    return _matches_between(study, np.append(np.arange(count) * size, total))


@remembered
def train_files(study: Evaluation) -> pd.DataFrame:
    """Each file of train, with its share of the pairs and of the test sentences' best matches."""
    require(study, TRAIN)
    parts = train_parts(study)
    counts = np.array([part.count for part in parts])
    table = _matches_between(study, np.cumsum([0, *counts]))
    table.insert(0, "file", [part.file for part in parts])
    table.insert(3, "percent of pairs", 100 * counts / counts.sum())
    table.insert(5, "percent of matches", 100 * table["matches"] / max(1, table["matches"].sum()))
    return table


def clearest_step(study: Evaluation) -> Step | None:
    """The cut that best parts train into a more and a less matched part. None if no cut is clear."""
    index, total = best_in_train(study).index, len(study.corpus.splits["train"])
    ends = np.union1d(train_stretches(study)["last line"], train_files(study)["last line"])[:-1]
    used = np.unique(index[index >= 0])  # one line that many sentences match is no evidence for its stretch
    if not len(ends) or not len(used):
        return None
    before = np.searchsorted(used, ends)
    counts, expected = (
        np.array([before, len(used) - before]),
        np.array([ends, total - ends]) * len(used) / total,
    )
    g2 = 2 * xlogy(counts, counts / expected).sum(axis=0)
    line = int(ends[np.argmax(g2)])
    rates = 1000 * np.sum((index >= 0) & (index < line)) / line, 1000 * np.sum(index >= line) / (total - line)
    is_clear = g2.max() >= _CLEAR_G2 and max(rates) >= _CLEAR_RATIO * min(rates)
    return Step(line, *map(float, rates)) if is_clear else None
