"""How well the metrics agree with people, and people with each other."""

from itertools import combinations

import numpy as np
import pandas as pd

from tmcore.analysis.comparison import TIE
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.judging.opinions import (
    JudgedPair,
    by_rater,
    judged_pairs,
    percent_with_interval,
    rated_metrics,
    rated_names,
    ratings_for,
    votes,
)
from tmcore.metrics.options import NGRAM_METRICS
from tmcore.metrics.specs import metric_key

_ALWAYS_COMPARED = (*NGRAM_METRICS, "ter")  # BERTScore needs a model, so it has to be asked for
_COLUMNS = ["metric", "kendall", "p", "judged", "pairs", "same winner", "low", "high"]


def _kendall(first: np.ndarray, second: np.ndarray) -> tuple[float, float, int]:
    """Return tau-b, its p-value and the number of items that have both values."""
    from scipy.stats import kendalltau

    known = ~np.isnan(first) & ~np.isnan(second)
    if known.sum() < 2:
        return np.nan, np.nan, int(known.sum())
    found = kendalltau(first[known], second[known])
    return float(found.statistic), float(found.pvalue), int(known.sum())


def _oriented_scores(study: Evaluation, metric: str, names: list[str]) -> dict[str, np.ndarray]:
    """Sentence scores with the sign that makes higher better."""
    study.statistics(metric, names)  # scores them all in one pass
    return {name: study.direction(metric) * study.sentence_scores(name, metric) for name in names}


def _leads(scores: dict[str, np.ndarray], pairs: list[JudgedPair]) -> list[np.ndarray]:
    return [scores[pair.system][pair.rows] - scores[pair.against][pair.rows] for pair in pairs]


def _same_winner(study: Evaluation, pairs: list[JudgedPair], leads: list[np.ndarray]) -> tuple[float, ...]:
    """Of the pairs in which people see a winner, how many the metric gives to the same output."""
    agreeing = total = 0
    is_used = np.zeros(len(study.lines), bool)
    for pair, lead in zip(pairs, leads, strict=True):
        counts = (pair.lead != 0) & ~np.isnan(lead)
        is_used[pair.rows[counts]] = True
        total += int(counts.sum())
        agreeing += int(np.sum(lead * np.sign(pair.lead) > TIE))
    return total, *percent_with_interval(agreeing, total, int(is_used.sum()))


def agreement(study: Evaluation, metric: str | None = None) -> pd.DataFrame:
    """How well each metric agrees with people.

    `metric` names scores of your own to go by, in place of the blind comparisons. `kendall` is then tau-b
    over all rated outputs, with raters averaged. For blind comparisons it is between the metric's lead and
    the raters' lead. Above 0 always means agreement, also where lower scores are better. `same winner` is
    the percentage of pairs with a preferred output in which the metric prefers it too.
    """
    ratings = ratings_for(study, metric)
    pairs = list(judged_pairs(study, ratings))
    if ratings:
        names = rated_names(study, ratings)
        by_people = list(_oriented_scores(study, ratings, names).values())
    else:
        names = sorted({name for pair in pairs for name in (pair.system, pair.against)})
        by_people = [pair.lead for pair in pairs]
    rows = []
    for each in dict.fromkeys([*_ALWAYS_COMPARED, metric_key(metric or "chrf"), *rated_metrics(study)]):
        if each != ratings and names:
            scores = _oriented_scores(study, each, names)
            leads = _leads(scores, pairs)
            by_metric = list(scores.values()) if ratings else leads
            correlation = _kendall(np.concatenate(by_metric), np.concatenate(by_people))
            rows.append((each, *correlation, *_same_winner(study, pairs, leads)))
    return pd.DataFrame(rows, columns=_COLUMNS).query("judged > 0").reset_index(drop=True)


def _kappa(first: np.ndarray, second: np.ndarray) -> float:
    """Cohen's kappa. It is undefined where both raters always give the same one answer."""
    by_chance = sum(np.mean(first == answer) * np.mean(second == answer) for answer in np.unique(first))
    return float((np.mean(first == second) - by_chance) / (1 - by_chance)) if by_chance < 1 else np.nan


def _answers_by_rater(study: Evaluation, ratings: str | None) -> dict[str, np.ndarray]:
    """Each rater's answer to every item, with NaN where they gave none."""
    if not ratings:
        table = votes(study).pivot_table("vote", ["system", "against", "row"], "rater", "first")
        return {str(rater): answers.to_numpy(float) for rater, answers in table.items()}
    by_system, unrated = by_rater(study, ratings).values(), np.full(len(study.lines), np.nan)
    names = sorted({rater for raters in by_system for rater in raters})
    return {name: np.concatenate([raters.get(name, unrated) for raters in by_system]) for name in names}


def raters(study: Evaluation, metric: str | None = None) -> pd.DataFrame:
    """How well each two raters agree on the items that both judged.

    Blind comparisons give the percentage of equal answers and Cohen's kappa. Scores of your own, named by
    `metric`, give Kendall's tau-b.
    """
    ratings = ratings_for(study, metric)
    answers = _answers_by_rater(study, ratings)
    rows = []
    for rater, other in combinations(answers, 2):
        shared = ~np.isnan(answers[rater]) & ~np.isnan(answers[other])
        if not shared.any():
            continue
        first, second = answers[rater][shared], answers[other][shared]
        if ratings:
            measures = [_kendall(first, second)[0]]
        else:
            measures = [100 * np.mean(first == second), _kappa(first, second)]
        rows.append((rater, other, len(first), *measures))
    measured = ["kendall"] if ratings else ["same answer", "kappa"]
    return pd.DataFrame(rows, columns=["rater", "other", "shared", *measured])
