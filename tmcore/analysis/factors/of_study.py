"""The scheme tables of a study whose systems are named by scheme."""

import pandas as pd

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.factors.experiment import Experiment, scheme_of
from tmcore.analysis.factors.grouping import boxes
from tmcore.analysis.factors.ranks import ranking
from tmcore.analysis.factors.sources import from_study
from tmcore.errors import check_choice


def has_schemes(study: Evaluation) -> bool:
    """Whether any of the study's systems is named by scheme."""
    return any(map(scheme_of, study.systems))


def schemes(study: Evaluation, metric: str = "bleu", against: str | None = None) -> pd.DataFrame:
    """The systems named by scheme, ranked, with the differences that are within noise."""
    return ranking(experiment_of(study, metric, against))


def scheme_boxes(study: Evaluation, metric: str = "bleu") -> pd.DataFrame:
    """The schemes' scores by coverage, parts, side and order."""
    return boxes(experiment_of(study, metric), metric)


def experiment_of(study: Evaluation, metric: str, against: str | None = None) -> Experiment:
    """The study's systems, scored with `metric` among others. `against` names another baseline."""
    check_choice("metric", metric, ("bleu", "chrf", "bertscore"))
    experiment = from_study(study, metric == "bertscore")
    return experiment.with_baseline(against or experiment.baseline)
