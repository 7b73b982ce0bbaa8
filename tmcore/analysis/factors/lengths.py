"""One system against the baseline, by the length of the source."""

import pandas as pd

from tmcore.analysis import comparison, slices
from tmcore.analysis.factors.experiment import Experiment
from tmcore.analysis.factors.ranks import best
from tmcore.errors import InputError


def has_lengths(experiment: Experiment) -> bool:
    return bool(experiment.study and experiment.baseline and experiment.contenders)


def by_length(experiment: Experiment, system: str | None = None, metric: str = "bleu") -> pd.DataFrame:
    """Set one system, by default the best, against the baseline in each bucket of source length."""
    study, baseline, system = experiment.study, experiment.baseline, system or best(experiment)
    if not (study and baseline and system):
        raise InputError("Scores by length need the outputs of a baseline and of another system.")
    statistics, rows = study.statistics(metric, [system, baseline]), []
    for group, members in slices.groups(study).groupby("group", observed=True):
        at = members.index.to_numpy()
        gap = comparison.paired_differences(study, metric, [[each[at] for each in statistics]]).iloc[0]
        rows.append((group, len(at), system, *study.corpus_scores(metric, [baseline, system], at), *gap))
    columns = ["length", "sentences", "system", "baseline score", "system score", "delta", "low", "high"]
    return pd.DataFrame(rows, columns=columns)
