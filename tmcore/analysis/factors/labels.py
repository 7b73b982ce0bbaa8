"""The headings and decimals with which an experiment's scores are shown."""

import pandas as pd

from tmcore.analysis.factors import ranks
from tmcore.analysis.factors.experiment import Experiment
from tmcore.metrics.specs import METRICS


def label(metric: str) -> str:
    return METRICS[metric].label if metric in METRICS else metric


def label_with_direction(experiment: Experiment, metric: str) -> str:
    return label(metric) if experiment.direction(metric) > 0 else f"{label(metric)} (lower is better)"


def mean_places(experiment: Experiment, metric: str) -> int:
    """How many decimals a mean or median of these scores gets."""
    return 4 if experiment.scores[metric].abs().max() <= 1 else 2


def places(experiment: Experiment, metric: str) -> int:
    """How many decimals a score gets: one fewer than a mean, if the scores were rounded to that."""
    scores, most = experiment.scores[metric], mean_places(experiment, metric)
    return most - 1 if scores.round(most - 1).equals(scores) else most


def labelled(experiment: Experiment, table: pd.DataFrame) -> pd.DataFrame:
    """A ranking under the headings that readers know."""
    own = {"dev_bleu": "dev BLEU", "delta": f"{label(experiment.metrics[0])} difference"}
    return table.rename(columns={name: spec.label for name, spec in METRICS.items()} | own)


def decimals(experiment: Experiment) -> dict[str, int]:
    """For the columns of a labelled ranking."""
    main = experiment.metrics[0]
    like_main = dict.fromkeys(
        [f"{label(main)} difference", "dev BLEU", "seed spread"], places(experiment, main)
    )
    return (
        like_main
        | {label(m): places(experiment, m) for m in experiment.metrics}
        | {"p": 4, ranks.COMBINED: 4}
    )
