"""What a match threshold does: to the TM alone, and to a translator who takes MT below it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from tmcore.analysis.comparison import paired_differences
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.faults.inspection import misaligned
from tmcore.analysis.needs import MEMORY, SYSTEM, require
from tmcore.analysis.remembering import remembered
from tmcore.analysis.view import View

FOLDS = 10
_NEVER = 101  # a threshold that no match reaches
_THRESHOLDS = np.arange(_NEVER, -1, -1)  # descending, so that a tie keeps MT


def _sums_above(match: np.ndarray, statistics: np.ndarray) -> np.ndarray:
    """[threshold, statistic]: sums over the sentences that have a match at or above each threshold."""
    order = np.argsort(-match)
    running = np.cumsum(np.insert(statistics[order], 0, 0, axis=0), axis=0)
    return running[np.minimum(np.searchsorted(-match[order], -_THRESHOLDS, "right"), np.sum(match > 0))]


@remembered
def coverage(study: Evaluation, metric: str = "chrf") -> pd.DataFrame:
    """At each threshold, the share of sentences that each TM matches, and its corpus score on those."""
    require(study, MEMORY)
    matcher = replace(study.memories.matcher("source"), threshold=0.0)
    tables = []
    for tm, memory in study.tms.items():
        match = study.memories.matches(memory, "source", matcher).best.score
        statistics = study.statistics_of(metric, {tm: study.memories.output(memory, "source", matcher)})[tm]
        count = _sums_above(match, np.ones(len(match))).astype(int)
        score = np.where(count, study.metric(metric).scores(_sums_above(match, statistics)), np.nan)
        columns = {
            "threshold": _THRESHOLDS,
            "sentences": count,
            "percent": 100 * count / len(match),
            "score": score,
        }
        tables.append(pd.DataFrame({"name": tm, **columns}))
    table = pd.concat(tables).query("threshold % 5 == 0")
    return table.sort_values(["name", "threshold"], ignore_index=True)


def _hybrid_scores(
    study: Evaluation, metric: str, match: np.ndarray, mt: np.ndarray, tm: np.ndarray
) -> np.ndarray:
    return study.metric(metric).scores(mt.sum(axis=0) + _sums_above(match, tm - mt))


@remembered
def hybrid_curve(
    study: Evaluation, system: str | None = None, tm: str | None = None, metric: str = "chrf"
) -> pd.DataFrame:
    """The corpus score of taking the TM at or above each threshold and the system below it."""
    view = View.resolve(study, metric, system, tm)
    statistics = study.statistics(metric, [view.system, view.tm])
    scores = _hybrid_scores(study, metric, study.match_scores(view.tm), *statistics)
    return pd.DataFrame({"threshold": _THRESHOLDS[::-1], "score": scores[::-1]})


@remembered
def hybrid(study: Evaluation, tm: str | None = None, metric: str = "chrf") -> pd.DataFrame:
    """For each system, the gain from taking the TM above a threshold, by cross-validation.

    Each sentence is routed by a threshold chosen without it. `threshold` is the one chosen on all sentences.
    A misaligned system has only its own score.
    """
    require(study, SYSTEM)
    tm = View.resolve(study, metric, tm=tm).tm
    match = study.match_scores(tm)
    fold = np.random.default_rng(study.settings.seed).permutation(len(match)) % FOLDS
    by_tm, *by_systems = study.statistics(metric, [tm, *study.systems])

    def best_threshold(by_mt: np.ndarray, rows: np.ndarray) -> int:
        scores = study.direction(metric) * _hybrid_scores(
            study, metric, match[rows], by_mt[rows], by_tm[rows]
        )
        return int(_THRESHOLDS[np.argmax(np.nan_to_num(scores.round(9), nan=-np.inf))])

    rows, pairs = [], []
    for system, by_mt in zip(study.systems, by_systems, strict=True):
        thresholds = np.array([best_threshold(by_mt, fold != held_out) for held_out in range(FOLDS)])
        from_tm = (match > 0) & (match >= thresholds[fold])
        pairs.append((np.where(from_tm[:, None], by_tm, by_mt), by_mt))
        combined, alone = map(study.metric(metric).corpus_score, pairs[-1])
        overall = best_threshold(by_mt, fold >= 0)
        rows.append((system, None if overall == _NEVER else overall, 100 * from_tm.mean(), alone, combined))
    table = pd.DataFrame(rows, columns=["system", "threshold", "percent from TM", "MT alone", "combined"])
    gains = paired_differences(study, metric, pairs).rename(columns={"difference": "gain"})
    table = table.astype({"threshold": "Int64"}).join(gains)
    is_slipped = table["system"].isin(misaligned(study))
    table.loc[is_slipped, table.columns.drop(["system", "MT alone"])] = np.nan
    return table
