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

    A cluster ends where each system so far is significantly better than each one after it. `lead`, `p`
    and `beats next` compare a system with the next one, by approximate randomisation. A system that is
    misaligned, or has no score, gets no rank.
    """
    return _ranking(study, View.resolve(study, metric).metric)


@stored
def _ranking(study: Evaluation, metric: str) -> pd.DataFrame:
    names, slipped = View.resolve(study, metric).ranked_systems, misaligned(study)
    table = intervals(study, metric).set_index("name").loc[names, ["score", "low", "high"]]
    ranked = table["score"].drop(slipped).dropna()
    tested = _tested(study, metric, ranked.index.tolist())
    table.insert(0, "rank", ranked.rank(method="min", ascending=study.direction(metric) < 0).astype("Int64"))
    table.insert(1, "cluster", tested["cluster"].astype("Int64"))
    table["lead"] = ranked.diff(-1).abs()
    table["p"] = tested["p"].astype(float)
    table["beats next"] = tested["beats next"].astype("boolean")
    table["misaligned"] = table.index.isin(slipped)
    return table.rename_axis("system").reset_index()


def _tested(study: Evaluation, metric: str, names: Sequence[str]) -> pd.DataFrame:
    """By name: its cluster, its p-value against the next name, and whether it beats that one."""
    columns = ["cluster", "p", "beats next"]
    if not names:
        return pd.DataFrame(columns=columns)
    scorer, statistics = study.metric(metric), study.statistics(metric, names)
    draws, seed = study.settings.samples, study.settings.seed
    resampled = bootstrap_scores(scorer, statistics, draws, seed)
    rows, cluster, last_tied = [], 1, 0
    for position in range(len(names) - 1):
        below = slice(position + 1, None)
        p = np.array(randomisation_p(scorer, statistics[below], statistics[position], draws, seed))
        low, high = interval(resampled[position] - resampled[below])
        is_tied = (p > ALPHA) | (low * high <= 0)
        rows.append((cluster, p[0], not is_tied[0]))
        last_tied = max(last_tied, position, *(np.flatnonzero(is_tied) + position + 1))
        if last_tied == position:
            cluster += 1
        progress.report("Ranking the systems", position + 1, len(names) - 1)
    return pd.DataFrame([*rows, (cluster, np.nan, None)], names, columns)
