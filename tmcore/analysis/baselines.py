"""Corpus scores of TMs, oracles and systems: Tables 1, 3 and 4 of Knowles and Littell."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.remembering import remembered
from tmcore.metrics.options import NGRAM_METRICS
from tmcore.metrics.significance import bootstrap_scores, interval
from tmcore.retrieval.options import MATCHER_LABELS

_TABLE_3 = [
    (match, "source") for match in ("fuzzymatch-default", "fuzzymatch-permissive", "bleu", "chrf", "chrf++")
]
_TABLE_3 += [(match, "target") for match in ("bleu", "chrf", "chrf++")]


@remembered
def sizes(study: Evaluation) -> pd.DataFrame:
    """The number of pairs in each split."""
    rows = [
        (name, len(pairs), ", ".join(part.file for part in pairs.parts))
        for name, pairs in study.corpus.splits.items()
    ]
    return pd.DataFrame(rows, columns=["split", "pairs", "files"])


@remembered
def scores(
    study: Evaluation, metrics: Iterable[str] = NGRAM_METRICS, with_intervals: bool = False
) -> pd.DataFrame:
    """Corpus scores of every TM, oracle and system, and the length of its output over the reference's.

    `metrics` names the score columns. `with_intervals` adds the bounds of each score's 95% interval.
    """
    table = pd.DataFrame({"name": study.names, "kind": map(study.kind, study.names)})
    return _with_scores(study, table, metrics, with_intervals)


@remembered
def floors(
    study: Evaluation, metrics: Iterable[str] = NGRAM_METRICS, with_intervals: bool = False
) -> pd.DataFrame:
    """Corpus scores that need no translating: a copy of the source, one constant sentence, and random ones.

    The last two come from dev, or else train. `metrics` and `with_intervals` are as in `scores`.
    """
    return _with_scores(study, pd.DataFrame({"name": study.floor_names}), metrics, with_intervals)


def _with_scores(
    study: Evaluation, table: pd.DataFrame, metrics: Iterable[str], with_intervals: bool
) -> pd.DataFrame:
    names = table["name"].tolist()
    for metric in [metrics] if isinstance(metrics, str) else metrics:
        table[metric] = study.corpus_scores(metric, names)
        if with_intervals:
            bounds = scores_with_intervals(study, metric, names, slice(None))
            table[[f"{metric} low", f"{metric} high"]] = bounds[["low", "high"]]
    return table.assign(**{"length ratio": length_ratios(study, names)})


def length_ratios(
    study: Evaluation, names: Sequence[str], rows: np.ndarray | slice = slice(None)
) -> list[float]:
    """Each output's length over the references', in BLEU's tokens."""
    totals = (statistics[rows].sum(axis=0) for statistics in study.statistics("bleu", names))
    return [total[0] / (total[study.settings.bleu_order] or np.nan) for total in totals]


def scores_with_intervals(
    study: Evaluation, metric: str, names: Sequence[str], rows: np.ndarray | slice
) -> pd.DataFrame:
    statistics = [each[rows] for each in study.statistics(metric, names)]
    scorer, samples, seed = study.metric(metric), study.settings.samples, study.settings.seed
    low, high = interval(bootstrap_scores(scorer, statistics, samples, seed)) if names else ([], [])
    score = study.corpus_scores(metric, names, rows)
    return pd.DataFrame(
        {"name": names, "kind": map(study.kind, names), "score": score, "low": low, "high": high}
    )


@remembered
def intervals(study: Evaluation, metric: str = "chrf") -> pd.DataFrame:
    """Every corpus score under one metric, with its 95% bootstrap interval."""
    return scores_with_intervals(study, metric, study.names, slice(None))


@remembered
def matchers(study: Evaluation, memory: str | None = None) -> pd.DataFrame:
    """Each way of matching under each metric, as in Table 3 of Knowles and Littell.

    `memory` is dev, train or all. The default is train, or dev where there is no train.
    """
    memory = memory or ("train" if study.corpus.train else "dev")
    outputs, unmatched = {}, []
    for match, side in _TABLE_3:
        found = study.memories.matches(memory, side, study.memories.matcher(side, match)).best
        name = ("Oracle " if side == "target" else "") + MATCHER_LABELS[match]
        outputs[name] = study.memories.texts(memory, "target", found.index)
        unmatched.append(int(np.sum(found.index < 0)))
    table = pd.DataFrame({"matcher": list(outputs)})
    for metric in NGRAM_METRICS:
        table[metric] = list(
            map(study.metric(metric).corpus_score, study.statistics_of(metric, outputs).values())
        )
    return table.assign(unmatched=unmatched)
