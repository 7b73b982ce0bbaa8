"""Which scheme or system is best, and which factor matters: section 5 of Wang and Lepage."""

import re

import numpy as np
import pandas as pd

from tmcore.analysis import comparison, slices
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.factors_files import is_score
from tmcore.analysis.factors_sources import AXES, Experiment, from_study
from tmcore.errors import InputError, check_choice

COMBINED = "combined"
NOISE, UNTESTED = "within noise", "not tested"
MAX_FACTORS, MAX_VALUES = 6, 12  # drawn in box plots

_TIE = 1e-9
_OWN_HEADINGS = {"rank", "name", "system", COMBINED, "delta", "p", "seeds", "seed spread"}
_OWN_HEADINGS |= {"against baseline", "against first"}
_BOX_COLUMNS = ["factor", "value", "systems", "mean", "sd", "min", "q1", "median", "q3", "max"]


def direction(metric: str) -> int:
    return -1 if re.search(r"(?i)(?<![a-z])ter(?![a-z])", metric) else 1


def ranked_by(experiment: Experiment) -> str:
    """The paper's rule where every contender has both of its scores, or else the first metric."""
    scores = experiment.scores.reindex(experiment.contenders, columns=["bleu", "bertscore"])
    return COMBINED if len(scores) and scores.notna().all(axis=None) else experiment.metrics[0]


def _merit(experiment: Experiment) -> pd.Series:
    scores, by = experiment.scores, ranked_by(experiment)
    return (scores["bleu"] / 100 + scores["bertscore"]) / 2 if by == COMBINED else direction(by) * scores[by]


def _ranks(experiment: Experiment) -> pd.Series:
    merit = _merit(experiment)[experiment.contenders].round(9)
    return merit.rank(method="min", ascending=False).astype("Int64").sort_values(kind="stable")


def has_dev(experiment: Experiment) -> bool:
    return (
        "dev_bleu" in experiment.scores and experiment.scores["dev_bleu"][experiment.contenders].notna().any()
    )


def best(experiment: Experiment) -> str | None:
    """Chosen on dev where there are dev scores, since the best of many on test is partly luck."""
    if has_dev(experiment):
        return experiment.scores["dev_bleu"][experiment.contenders].idxmax()
    return next(iter(_ranks(experiment).index), None)


def seed_spread(experiment: Experiment) -> pd.Series:
    """Each system's highest score minus its lowest, where it has several seeds."""
    by_name = experiment.runs.groupby("name", sort=False)[experiment.metrics[0]]
    return (by_name.max() - by_name.min()).where(by_name.count() > 1)


def differences(experiment: Experiment, against: str) -> pd.DataFrame:
    """By name: each system minus `against`, which kinds of noise that is within, and the verdict.

    `test noise` and `seed noise` are missing where nothing is known of that kind.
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
    table["spread"] = np.fmax(spread, spread[against])
    table["seed noise"] = size.astype("Float64") <= table["spread"].astype("Float64")
    noise = table[["test noise", "seed noise"]]
    table["verdict"] = np.select(
        [noise.isna().all(axis=1), noise.fillna(False).any(axis=1), direction(metric) * table["delta"] > 0],
        [UNTESTED, NOISE, "better"],
        "worse",
    )
    return table.drop(against)


def heading(factor: str) -> str:
    """A factor's column, which must not pass for one of a table's own."""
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
        gaps = differences(experiment, baseline).replace(UNTESTED, None)
        columns |= {"delta": gaps["delta"], "p": gaps["p"], "against baseline": gaps["verdict"]}
    if len(ranks) > 1:
        columns["against first"] = differences(experiment, ranks.index[0])["verdict"].replace(UNTESTED, None)
    if has_dev(experiment):
        columns["dev_bleu"] = experiment.scores["dev_bleu"]
    if (spread := seed_spread(experiment)).notna().any():
        columns |= {
            "seeds": experiment.runs.groupby("name")[experiment.metrics[0]].count(),
            "seed spread": spread,
        }
    for factor, values in experiment.factors.items():
        columns[heading(factor)] = pd.Series(values)
    table = pd.DataFrame({name: column.reindex(names) for name, column in columns.items()})
    return table.dropna(axis="columns", how="all").reset_index(drop=True)


def _in_order(factor: str, values: list[str]) -> list[str]:
    """The paper's order for its own axes; otherwise numbers by size, and words as they first came."""
    if set(values) <= set(AXES.get(factor, ())):
        return [value for value in AXES[factor] if value in values]
    numbers = pd.to_numeric(pd.Series(values).str.replace(",", "."), errors="coerce")
    return [values[at] for at in numbers.sort_values(kind="stable").index]


def groups(experiment: Experiment, metric: str) -> dict[str, dict[str, pd.Series]]:
    """factor -> value -> its contenders' scores. Factors past the limits of a plot are left out."""
    check_choice("metric", metric, experiment.metrics)
    scores, found = experiment.scores[metric][experiment.contenders].dropna(), {}
    for factor, values in experiment.factors.items():
        members = scores.groupby(values.get, sort=False)
        if 0 < members.ngroups <= MAX_VALUES:
            found[factor] = {
                value: members.get_group(value) for value in _in_order(factor, [*members.groups])
            }
    return dict(list(found.items())[:MAX_FACTORS])


def boxes(experiment: Experiment, metric: str = "bleu") -> pd.DataFrame:
    """The figures behind each box of a box plot."""
    rows = [
        (
            factor,
            value,
            len(scores),
            scores.mean(),
            scores.std(),
            *np.percentile(scores, [0, 25, 50, 75, 100]),
        )
        for factor, by_value in groups(experiment, metric).items()
        for value, scores in by_value.items()
    ]
    return pd.DataFrame(rows, columns=_BOX_COLUMNS)


def has_lengths(experiment: Experiment) -> bool:
    return bool(experiment.study and experiment.baseline and experiment.contenders)


def by_length(experiment: Experiment, system: str | None = None, metric: str = "bleu") -> pd.DataFrame:
    """Table 7: one system, by default the best, against the baseline in each bucket of source length."""
    study, baseline, system = experiment.study, experiment.baseline, system or best(experiment)
    if not (study and baseline and system):
        raise InputError("Scores by length need the outputs of a baseline and of another system.")
    statistics, rows = study.statistics(metric, [system, baseline]), []
    for group, lines in slices.groups(study).groupby("group", observed=True)["line"]:
        at = lines.to_numpy() - 1
        gap = comparison.differences(study, metric, [[each[at] for each in statistics]]).iloc[0]
        rows.append((group, len(at), system, *study.corpus_scores(metric, [baseline, system], at), *gap))
    columns = ["length", "sentences", "system", "baseline score", "system score", "delta", "low", "high"]
    return pd.DataFrame(rows, columns=columns)


def schemes(study: Evaluation, metric: str = "bleu", against: str | None = None) -> pd.DataFrame:
    """The systems named by scheme, ranked, with the differences that are within noise."""
    return ranking(_of_study(study, metric, against))


def scheme_boxes(study: Evaluation, metric: str = "bleu") -> pd.DataFrame:
    """The schemes' scores by coverage, parts, side and order."""
    return boxes(_of_study(study, metric), metric)


def _of_study(study: Evaluation, metric: str, against: str | None = None) -> Experiment:
    check_choice("metric", metric, ("bleu", "chrf", "bertscore"))
    experiment = from_study(study, metric == "bertscore")
    return experiment.with_baseline(against or experiment.baseline)
