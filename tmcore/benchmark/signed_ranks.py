"""Wilcoxon's signed-rank test. It equals `scipy.stats.wilcoxon`, whose import would double a cached run."""

import math

import numpy as np
import pandas as pd

# With more pairs than this, scipy takes the normal approximation.
_MOST_FOR_EXACT, _MOST_FOR_EXACT_WITH_TIES = 50, 13


def paired_p(first: pd.Series, second: pd.Series) -> float:
    """Return the two-sided p-value, over the rows that have both scores. Equal scores are left out."""
    differences = (first - second).dropna()
    unequal = differences[differences != 0]
    if unequal.empty:
        return 1.0
    ranks = unequal.abs().rank()
    smaller_sum = min(ranks[unequal > 0].sum(), ranks[unequal < 0].sum())
    has_ties = ranks.nunique() < len(differences)
    if len(differences) <= (_MOST_FOR_EXACT_WITH_TIES if has_ties else _MOST_FOR_EXACT):
        return min(1.0, 2 * _chance_of_at_most(smaller_sum, ranks.to_numpy()))
    z = (ranks.sum() / 2 - smaller_sum) / math.sqrt((ranks**2).sum() / 4)
    return math.erfc(z / math.sqrt(2))


def _chance_of_at_most(total: float, ranks: np.ndarray) -> float:
    """Return the chance that the ranks add up to at most `total`, if a coin decides whether each counts."""
    halves = (2 * ranks).astype(int)  # tied ranks may end in .5
    chances = np.zeros(halves.sum() + 1)  # of each sum
    chances[0] = 1
    for step in halves:
        chances = (chances + np.roll(chances, step)) / 2
    return float(chances[: int(2 * total) + 1].sum())
