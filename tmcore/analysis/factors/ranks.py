"""Which scheme or system is best, and which differences are within noise."""

import numpy as np
import pandas as pd

from tmcore.analysis import comparison
from tmcore.analysis.factors.experiment import Experiment
from tmcore.analysis.factors.files import is_score

COMBINED = "combined"
NOISE, UNTESTED = "within noise", "not tested"

_TIE = 1e-9
_OWN_HEADINGS = {"rank", "name", "system", COMBINED, "delta", "p", "seeds", "seed spread"}
_OWN_HEADINGS |= {"against baseline", "against first"}


def ranked_by(experiment: Experiment) -> str:
    """What the ranking goes by: BLEU and BERTScore combined if every system has both, or the first metric."""
    scores = experiment.scores.reindex(experiment.contenders, columns=["bleu", "bertscore"])
    return COMBINED if len(scores) and scores.notna().all(axis=None) else experiment.metrics[0]


def _merit(experiment: Experiment) -> pd.Series:
    scores, by = experiment.scores, ranked_by(experiment)
    return (
        (scores["bleu"] / 100 + scores["bertscore"]) / 2
        if by == COMBINED
        else experiment.direction(by) * scores[by]
    )


def _ranks(experiment: Experiment) -> pd.Series:
    merit = _merit(experiment)[experiment.contenders].round(9)
    return merit.rank(method="min", ascending=False).astype("Int64").sort_values(kind="stable")


def has_dev(experiment: Experiment) -> bool:
    return (
        "dev_bleu" in experiment.scores and experiment.scores["dev_bleu"][experiment.contenders].notna().any()
    )


def best(experiment: Experiment) -> str | None:
    """The best system. It is chosen on dev if there are dev scores, as the best on test is partly luck."""
    if has_dev(experiment):
        return experiment.scores["dev_bleu"][experiment.contenders].idxmax()
    return next(iter(_ranks(experiment).index), None)


def seed_spread(experiment: Experiment) -> pd.Series:
    """Each system's highest score minus its lowest, where it has several seeds."""
    by_name = experiment.counted_runs.groupby("name", sort=False)[experiment.metrics[0]]
    return (by_name.max() - by_name.min()).where(by_name.count() > 1)


def gaps_to(experiment: Experiment, against: str) -> pd.DataFrame:
    """Each system's score minus that of `against`, and whether that is within noise.

    `test noise` and `seed noise` say whether the gap is within that kind. They are missing if unknown.
    """
    metric, scores = experiment.metrics[0], experiment.scores
    table = pd.DataFrame({"delta": scores[metric] - scores[metric][against], "p": np.nan})
    size, spread = table["delta"].abs() - _TIE, seed_spread(experiment)
    if experiment.study:
        tests = comparison.comparisons(experiment.study, metric, against).set_index("system")
        tests = tests.reindex(table.index)[["delta", "p"]].astype(float)
        table["p"] = tests["p"]
        # The outputs are one seed's, and say nothing for a mean that points the other way.
        within = (table["p"] > comparison.ALPHA) | (tests["delta"] * table["delta"] < 0)
        table["test noise"] = within.astype("boolean").where(table["p"].notna())
    else:
        interval = scores.reindex(columns=["interval"])["interval"]
        table["test noise"] = size.astype("Float64") <= (interval + interval[against]).astype("Float64")
    # Two systems with one seed each are taken to vary as much as any that has several.
    table["spread"] = np.fmax(spread, spread[against]).fillna(spread.max())
    table["seed noise"] = size.astype("Float64") <= table["spread"].astype("Float64")
    noise = table[["test noise", "seed noise"]]
    table["verdict"] = np.select(
        [
            noise.isna().all(axis=1),
            noise.fillna(False).any(axis=1),
            experiment.direction(metric) * table["delta"] > 0,
        ],
        [UNTESTED, NOISE, "better"],
        "worse",
    )
    return table.drop(against)


def heading(factor: str) -> str:
    """The heading of a factor's column. It is marked if it could be taken for another column."""
    return f"{factor} (factor)" if factor in _OWN_HEADINGS or is_score(factor) else factor


def ranking(experiment: Experiment) -> pd.DataFrame:
    """The baseline, then the contenders from best to worst. Columns with nothing to say are left out."""
    ranks, baseline = _ranks(experiment), experiment.baseline
    names = [*filter(None, [baseline]), *ranks.index]
    columns = {"rank": ranks, "name": pd.Series(names, names)}
    if ranked_by(experiment) == COMBINED:
        columns[COMBINED] = _merit(experiment)
    columns |= {name: experiment.scores[name] for name in experiment.metrics}
    if baseline:
        gaps = gaps_to(experiment, baseline).replace(UNTESTED, None)
        columns |= {"delta": gaps["delta"], "p": gaps["p"], "against baseline": gaps["verdict"]}
    if len(ranks) > 1:
        columns["against first"] = gaps_to(experiment, ranks.index[0])["verdict"].replace(UNTESTED, None)
    if has_dev(experiment):
        columns["dev_bleu"] = experiment.scores["dev_bleu"]
    if (spread := seed_spread(experiment)).notna().any():
        columns |= {
            "seeds": experiment.counted_runs.groupby("name")[experiment.metrics[0]].count(),
            "seed spread": spread,
        }
    for factor, values in experiment.factors.items():
        columns[heading(factor)] = pd.Series(values)
    table = pd.DataFrame({name: column.reindex(names) for name, column in columns.items()})
    return table.dropna(axis="columns", how="all").reset_index(drop=True)
