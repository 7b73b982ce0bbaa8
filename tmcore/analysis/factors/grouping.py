"""Scores grouped by the values of each factor, as the box plots show them."""

import numpy as np
import pandas as pd

from tmcore.analysis.factors.experiment import Experiment
from tmcore.enrichment.schemes import FACTORS
from tmcore.errors import check_choice

MAX_FACTORS, MAX_VALUES = 6, 12  # drawn in box plots, and tested
_BOX_COLUMNS = ["factor", "value", "systems", "mean", "sd", "min", "q1", "median", "q3", "max"]


def _in_order(factor: str, values: list[str]) -> list[str]:
    """The paper's order for its own axes; otherwise numbers by size, and words as they first came."""
    if set(values) <= set(FACTORS.get(factor, ())):
        return [value for value in FACTORS[factor] if value in values]
    numbers = pd.to_numeric(pd.Series(values).str.replace(",", "."), errors="coerce")
    return [values[at] for at in numbers.sort_values(kind="stable").index]


def groups(experiment: Experiment, metric: str) -> dict[str, dict[str, pd.Series]]:
    """factor -> value -> its systems' scores. Failed systems, and factors past the limits, are left out."""
    check_choice("metric", metric, experiment.metrics)
    scores = experiment.scores[metric][experiment.contenders].dropna()
    scores, found = scores.drop(experiment.failed_systems, errors="ignore"), {}
    for factor, values in experiment.factors.items():
        members = scores.groupby(values.get, sort=False)
        if 0 < members.ngroups <= MAX_VALUES:
            found[factor] = {
                value: members.get_group(value) for value in _in_order(factor, [*members.groups])
            }
    return dict(list(found.items())[:MAX_FACTORS])


def boxes(experiment: Experiment, metric: str = "bleu") -> pd.DataFrame:
    """The figures behind each box of a box plot."""
    rows = [
        (
            factor,
            value,
            len(scores),
            scores.mean(),
            scores.std(),
            *np.percentile(scores, [0, 25, 50, 75, 100]),
        )
        for factor, by_value in groups(experiment, metric).items()
        for value, scores in by_value.items()
    ]
    return pd.DataFrame(rows, columns=_BOX_COLUMNS)
