"""Whether a factor matters: a permutation test on ranks, corrected over the factors."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tmcore.analysis.factors.experiment import Experiment
from tmcore.analysis.factors.grouping import groups
from tmcore.metrics.significance import holm

_SHUFFLES = 9999
_MAX_SHUFFLED_RANKS = 5_000_000  # a very long table gets fewer shuffles
_COLUMNS = ["factor", "gap", "p", "best", "best median", "worst", "worst median", "systems"]


def _p_value(scores: Sequence[pd.Series]) -> float:
    """Kruskal and Wallis's test by permutation, which also holds for groups of one or two."""
    ranks = pd.concat(scores).round(9).rank().to_numpy()
    sizes = np.array([len(group) for group in scores])
    shuffles = min(_SHUFFLES, _MAX_SHUFFLED_RANKS // len(ranks))
    shuffled = np.random.default_rng(0).permuted(np.tile(np.sort(ranks), (shuffles, 1)), axis=1)
    rank_sums = np.add.reduceat(np.vstack([ranks, shuffled]), np.cumsum(sizes) - sizes, axis=1)
    separation = (rank_sums**2 / sizes).sum(axis=1)  # grows with their statistic H
    return float(np.mean(separation >= separation[0] * (1 - 1e-12)))


def factor_tests(experiment: Experiment, metric: str | None = None) -> pd.DataFrame:
    """Test whether each factor changes the score. By default that is the experiment's first metric.

    `gap` is the distance between the medians of the factor's `best` and `worst` values. `p` is corrected
    for the number of factors by Holm's method. A factor needs two values, and two systems with one of them.
    """
    metric = metric or experiment.metrics[0]
    rows = []
    for factor, by_value in groups(experiment, metric).items():
        systems = sum(map(len, by_value.values()))
        if not 1 < len(by_value) < systems:
            continue
        medians = {value: scores.median() for value, scores in by_value.items()}
        worst, *_, best = sorted(medians, key=lambda value: experiment.direction(metric) * medians[value])
        p = _p_value(list(by_value.values()))
        gap = abs(medians[best] - medians[worst])
        rows.append((factor, gap, p, best, medians[best], worst, medians[worst], systems))
    table = pd.DataFrame(rows, columns=_COLUMNS)
    return table.assign(p=holm(table["p"].tolist())) if rows else table
