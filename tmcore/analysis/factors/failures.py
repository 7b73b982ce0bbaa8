"""Runs that score so far below their peers that their training probably failed."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

_MIN_RUNS = 4
_MIN_SHORTFALL = 0.2  # as a share of the peers' median
_MIN_BASELINE_SHORTFALL = 0.5  # of a baseline's only run: every scheme may truly be well ahead of it
_MIN_DEVIATIONS = 9  # median absolute deviations, which is about six standard deviations


def failed_runs(merit: pd.Series, factors: Iterable[Mapping[str, str]], baseline: str | None) -> np.ndarray:
    """Whether each run failed. `merit` holds a score for each run under its system's name; higher is better.

    A failed run lies far below all runs, below its system's other seeds, and below the other runs with its
    value of each factor. So a value that is bad throughout is an effect, not a series of failures.
    Without factors or seeds, systems may be of quite different kinds, and a weak one has not failed.
    """
    failed, middle = np.zeros(len(merit), bool), merit.median()
    if merit.count() < _MIN_RUNS:
        return failed
    names = merit.index.to_series()
    values = [names.map(factor.get).to_numpy() for factor in factors]
    for run in np.flatnonzero(middle - merit > _MIN_DEVIATIONS * (merit - middle).abs().median()):
        others = np.arange(len(merit)) != run
        seeds = merit[others & (merit.index == merit.index[run])].dropna()
        groups = [merit[others & (value == value[run])].dropna() for value in values if pd.notna(value[run])]
        if not values and seeds.empty:
            continue
        typical = [middle, *(group.median() for group in groups if len(group) > 1)]
        if len(seeds):
            typical.append(seeds.median())
        is_lone_baseline = merit.index[run] == baseline and seeds.empty
        share = _MIN_BASELINE_SHORTFALL if is_lone_baseline else _MIN_SHORTFALL
        failed[run] = all(score - merit.iloc[run] > share * abs(score) for score in typical)
    return failed
