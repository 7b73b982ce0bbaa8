"""The map's points: a seeded sample of each split, laid out once for each side."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.spatial import KDTree
from threadpoolctl import threadpool_limits

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.memories import SIDES
from tmcore.analysis.needs import MEMORY, require
from tmcore.analysis.remembering import remembered
from tmcore.analysis.samples import filled_rows, line_numbers, sample, splits_with_text, texts
from tmcore.analysis.sentence_map.layout import lay_out
from tmcore.cache import key_of, text_digest
from tmcore.errors import check_choice

MOST_POINTS = {"train": 2000, "dev": 600, "test": 600}
NEIGHBOURS = 10


class Mixing(NamedTuple):
    split: str  # such as test
    memory: str  # such as train
    nearby: float  # the memory's share of the points nearest to the split's
    overall: float  # its share of all points


@remembered
def _both_sides(study: Evaluation) -> dict[str, pd.DataFrame]:
    """Both sides show the same pairs, so that a selection on one can be marked on the other."""
    random = np.random.default_rng(study.settings.seed)
    rows = {
        split: sample(random, filled_rows(study, split), MOST_POINTS[split]) for split in study.corpus.splits
    }
    # The linear algebra is small, and its own threads would only spin against the other side's.
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(len(SIDES)) as threads:
        return dict(zip(SIDES, threads.map(partial(_one_side, study, rows), SIDES), strict=True))


def _one_side(study: Evaluation, rows: dict[str, np.ndarray], side: str) -> pd.DataFrame:
    places = [
        (split, *place)
        for split in splits_with_text(study, side)
        for place in zip(
            rows[split],
            line_numbers(study, split, rows[split]),
            texts(study, split, side, rows[split]),
            strict=True,
        )
    ]
    table = pd.DataFrame(places, columns=["split", "row", "line", "sentence"]).astype(
        {"row": int, "line": int}
    )
    sentences, seed = table["sentence"].tolist(), study.settings.seed
    key = key_of("map", text_digest(sentences), seed)
    x, y = study.results.get(key, lambda: {"positions": lay_out(sentences, seed).round(4)})["positions"].T
    return table.assign(x=x, y=y)


def points(study: Evaluation, side: str) -> pd.DataFrame:
    """One side's points: `split`, `row` in that split, `line`, `sentence`, `x` and `y`."""
    require(study, MEMORY)
    check_choice("side", side, SIDES)
    return _both_sides(study)[side].copy(deep=False)


def sentence_map(study: Evaluation, side: str | None = None) -> pd.DataFrame:
    """A sample of each split as points, placed so that sentences which are spelt alike lie together.

    `side` is source or target, and by default both. `line` counts through the whole split. `x` and `y` have
    no unit.
    """
    tables = [points(study, each).assign(side=each) for each in ([side] if side else SIDES)]
    return pd.concat(tables, ignore_index=True)[["side", "split", "line", "x", "y"]]


@remembered
def mixing(study: Evaluation, side: str) -> Mixing | None:
    """Measure how far the last split mixes with the first. Return None with too few splits or points."""
    table = points(study, side)
    if table["split"].nunique() < 2 or len(table) <= NEIGHBOURS:
        return None
    first, last = table["split"].iloc[[0, -1]]
    positions, is_first = table[["x", "y"]].to_numpy(), (table["split"] == first).to_numpy()
    nearest = KDTree(positions).query(positions[table["split"] == last], NEIGHBOURS + 1)[1][:, 1:]
    return Mixing(last, first, float(is_first[nearest].mean()), float(is_first.mean()))
