"""How often people prefer MT at each match score, and above which one they prefer the TM."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.judging.opinions import (
    FEWEST,
    JudgedPair,
    Verdict,
    judged_pairs,
    percent_with_interval,
    rated_metrics,
    rated_names,
    ratings_for,
    votes,
)
from tmcore.analysis.needs import Need, require
from tmcore.analysis.view import View
from tmcore.errors import MissingInput

ALL = "all"
_BAND = 20  # of match scores
_COUNTS = ["prefer system", "prefer against", "both", "neither", "split"]  # in the order of Verdict
_COLUMNS = ["system", "against", "match score", "sentences", *_COUNTS, "percent", "low", "high"]
_STEEPEST = 5.0  # in log odds for one point of match score
_LIKELIHOOD_DROP = 1.9207  # half of chi-squared's 95% quantile, with one degree of freedom


def rates_a_tm(study: Evaluation, metric: str) -> bool:
    kinds = {study.kind(name) for name in rated_names(study, metric)}
    return kinds >= {"TM", "system"}


PREFERENCES = Need(
    "people's answers to blind comparisons, or ratings of both a TM and a system",
    lambda study: len(votes(study)) > 0 or any(rates_a_tm(study, metric) for metric in rated_metrics(study)),
)


def preference_ratings(study: Evaluation, metric: str | None) -> str | None:
    """As `ratings_for`, but by default only ratings that include a TM will do."""
    require(study, PREFERENCES)
    ratings = ratings_for(study, metric)
    if ratings and ratings != metric:
        return next(each for each in rated_metrics(study) if rates_a_tm(study, each))
    return ratings


def compared_pairs(study: Evaluation, ratings: str | None) -> list[JudgedPair]:
    """All pairs that were compared blind, or each rated system against each rated TM. Most judged first."""
    pairs = [
        pair
        for pair in judged_pairs(study, ratings)
        if not ratings or (pair.against in study.tms and pair.system in study.systems)
    ]
    if not pairs:
        raise MissingInput(f"This needs {ratings} scores of both a TM and a system on the same sentences.")
    order = study.ranked(study.names, ratings or "chrf")
    return sorted(pairs, key=lambda pair: (-len(pair.rows), order.index(pair.system)))


def match_scores(study: Evaluation, pair: JudgedPair) -> np.ndarray:
    """The match score of each judged sentence, in the pair's TM or else in the best one."""
    tm = pair.against if pair.against in study.tms else View.resolve(study).tm
    return study.match_scores(tm)[pair.rows]


def by_match_score(study: Evaluation, pair: JudgedPair) -> pd.DataFrame:
    groups = {}
    if study.tms:
        starts = np.minimum(match_scores(study, pair), 99).astype(int) // _BAND * _BAND
        groups = {f"{start}–{start + _BAND}": pair.verdicts[starts == start] for start in np.unique(starts)}
    rows = []
    for group, verdicts in (groups | {ALL: pair.verdicts}).items():
        counts = np.bincount(verdicts, minlength=len(Verdict))
        wins, losses = counts[Verdict.SYSTEM], counts[Verdict.AGAINST]
        share = percent_with_interval(wins, wins + losses)
        rows.append((pair.system, pair.against, group, len(verdicts), *counts, *share))
    return pd.DataFrame(rows, columns=_COLUMNS)


def preferences(study: Evaluation, metric: str | None = None) -> pd.DataFrame:
    """On how many sentences people preferred each of two outputs, by match score.

    `percent` is the system's share of the sentences that have a winner, with its 95% interval.
    `metric` names scores of your own to go by, in place of the blind comparisons.
    """
    pairs = compared_pairs(study, preference_ratings(study, metric))
    return pd.concat([by_match_score(study, pair) for pair in pairs], ignore_index=True)


@dataclass(frozen=True)
class Crossing:
    """The match score above which the TM is preferred, with its 95% interval."""

    score: int
    low: int
    high: int


def crossing(match: np.ndarray, system_wins: np.ndarray) -> Crossing | None:
    """Fit a falling logistic curve to the wins, and return where it passes one half.

    The interval is by profile likelihood, which still works when one match score parts the wins from the
    losses. Return None unless the interval lies inside the judged scores, so that each side is clearly
    preferred somewhere.
    """
    from scipy.optimize import minimize_scalar

    if len(match) < FEWEST:
        return None
    signs = np.where(system_wins, 1.0, -1.0)

    def least_loss(score: int) -> float:
        margins = signs * (score - match)
        fit = minimize_scalar(lambda slope: np.logaddexp(0, -slope * margins).sum(), bounds=(0, _STEEPEST))
        return float(fit.fun)

    scores = np.arange(int(match.min()), int(np.ceil(match.max())) + 1)
    losses = np.array(list(map(least_loss, scores.tolist())))
    low, high = scores[losses <= losses.min() + _LIKELIHOOD_DROP][[0, -1]]
    if low == scores[0] or high == scores[-1]:
        return None
    return Crossing(round(scores[losses <= losses.min() + 1e-3].mean()), int(low), int(high))


def crossing_of(study: Evaluation, pair: JudgedPair) -> Crossing | None:
    has_winner = pair.lead != 0
    if pair.against not in study.tms:
        return None
    return crossing(match_scores(study, pair)[has_winner], pair.lead[has_winner] > 0)
