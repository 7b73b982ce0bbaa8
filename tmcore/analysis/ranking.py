"""Systems in rank order, in clusters that chance cannot explain, as in the findings of WMT."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tmcore import progress
from tmcore.analysis.baselines import intervals
from tmcore.analysis.comparison import ALPHA
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.faults.inspection import misaligned
from tmcore.analysis.remembering import stored
from tmcore.analysis.view import View
from tmcore.metrics.significance import bootstrap_scores, interval, randomisation_p


def ranking(study: Evaluation, metric: str = "chrf") -> pd.DataFrame:
    """The systems, best first, with 95% intervals and significance clusters.

    A cluster ends where each system so far is significantly better than each one after it. `lead` and `p`
    compare a system with the next one, by approximate randomisation. A system that is misaligned, or has no
    score, gets no rank.
    """
    return _ranking(study, View.resolve(study, metric).metric)


@stored
def _ranking(study: Evaluation, metric: str) -> pd.DataFrame:
    names, slipped = View.resolve(study, metric).ranked_systems, misaligned(study)
    table = intervals(study, metric).set_index("name").loc[names, ["score", "low", "high"]]
    ranked = table["score"].drop(slipped).dropna()
    p, clusters = _clusters(study, metric, ranked.index.tolist())
    table.insert(0, "rank", ranked.rank(method="min", ascending=study.direction(metric) < 0).astype("Int64"))
    table.insert(1, "cluster", pd.Series(clusters, ranked.index, "Int64"))
    table["lead"] = ranked.diff(-1).abs()
    table["p"] = pd.Series(p, ranked.index, float)
    table["misaligned"] = table.index.isin(slipped)
    return table.rename_axis("system").reset_index()


def _clusters(study: Evaluation, metric: str, names: Sequence[str]) -> tuple[list[float], list[int]]:
    """Each system's p-value against the next one, and its cluster."""
    if not names:
        return [], []
    scorer, statistics = study.metric(metric), study.statistics(metric, names)
    draws, seed = study.settings.samples, study.settings.seed
    resampled = bootstrap_scores(scorer, statistics, draws, seed)
    p_values, clusters, cluster, last_tied = [], [], 1, 0
    for position in range(len(names) - 1):
        below = slice(position + 1, None)
        p = np.array(randomisation_p(scorer, statistics[below], statistics[position], draws, seed))
        low, high = interval(resampled[position] - resampled[below])
        tied = np.flatnonzero((p > ALPHA) | (low * high <= 0)) + position + 1
        last_tied = max(last_tied, position, *tied)
        p_values.append(p[0])
        clusters.append(cluster)
        if last_tied == position:
            cluster += 1
        progress.report("Ranking the systems", position + 1, len(names) - 1)
    return [*p_values, np.nan], [*clusters, cluster]
