"""What an experiment's tables say, in plain sentences."""

import pandas as pd

from tmcore.analysis import factors
from tmcore.analysis.comparison import ALPHA
from tmcore.analysis.factors import grouping, ranks
from tmcore.analysis.factors.experiment import Experiment, scheme_of
from tmcore.analysis.factors.labels import label, label_with_direction, mean_places, places
from tmcore.analysis.slices import length_unit
from tmcore.analysis.wording import listed
from tmcore.enrichment.schemes import FACTORS

FACTOR_TEST = (
    "A factor's p says how often shuffling the systems among its values sets their ranks this far apart. It "
    f"is corrected for the number of factors by Holm's method, and must be at most {ALPHA}."
)
_FEWEST_TO_TEST = 7  # with fewer systems, no scores at all could make a factor stand out
_AXIS_WORDS = {
    ("side", "source"): "source side",
    ("side", "target"): "target side",
    ("side", "both"): "both sides",
}


def _things(experiment: Experiment) -> str:
    return "schemes" if all(map(scheme_of, experiment.contenders)) else "systems"


def _described(experiment: Experiment, name: str) -> str:
    """A system's name, with its scheme in words."""
    axes = {
        axis: values[name]
        for axis, values in experiment.factors.items()
        if axis in FACTORS and name in values
    }
    values = [_AXIS_WORDS.get((axis, value), value) for axis, value in axes.items()]
    return f"{name} ({', '.join(values)})" if values else name


def _verdict(experiment: Experiment, gap: pd.Series, digits: int) -> str:
    """Say whether a row of `ranks.gaps_to` is within noise, and within which kind."""
    test, seed = gap["test noise"], gap["seed noise"]
    spread = f"the spread between seeds ({gap['spread']:.{digits}f})"
    if pd.isna(test) and pd.isna(seed):
        return "Without outputs, intervals or seeds, that cannot be told from noise."
    if pd.notna(test) and test:
        reason = "" if experiment.study else ": the intervals overlap"
        return f"That is within the noise of the test set{reason}."
    if pd.isna(seed):
        return (
            "That exceeds the noise of the test set, but training again with another seed may differ as much."
        )
    if seed:
        return f"That is within {spread}."
    return (
        f"That exceeds {spread}."
        if pd.isna(test)
        else f"That exceeds {spread} and the noise of the test set."
    )


def how_chosen(experiment: Experiment) -> str:
    """What makes `ranks.best` the best, as the end of a sentence."""
    if ranks.has_dev(experiment):
        return "is best on dev"
    if ranks.ranked_by(experiment) == ranks.COMBINED:
        return "ranks first by BLEU and BERTScore together"
    return "ranks first"


def headline(experiment: Experiment) -> str:
    """The best system, and whether it beats the baseline."""
    metric, baseline, best = experiment.metrics[0], experiment.baseline, factors.best(experiment)
    scores, digits = experiment.scores[metric], places(experiment, metric)
    if best is None:
        return f"So far there is only {baseline}, at {scores[baseline]:.{digits}f} {label(metric)}."
    count, score = len(experiment.contenders), f"{scores[best]:.{digits}f} {label(metric)}"
    if count == 1:
        lead = f"{_described(experiment, best)} scores {score}"
    else:
        lead = f"Of {count} {_things(experiment)}, {_described(experiment, best)} {how_chosen(experiment)}. "
        lead += f"On test it scores {score}"
    if baseline is None or pd.isna(scores[baseline]):
        return f"{lead}. There is no baseline to set it against."
    gap = ranks.gaps_to(experiment, baseline).loc[best]
    against = f"against the baseline's {scores[baseline]:.{digits}f} ({gap['delta']:+.{digits}f})"
    return f"{lead} {against}. {_verdict(experiment, gap, digits)}"


def noise(experiment: Experiment) -> str:
    """How many systems differ from the baseline, and how many cannot be told from the first."""
    if not experiment.contenders:
        return "There is nothing to compare yet."
    table, said = factors.ranking(experiment), []
    table = table[table["name"] != experiment.baseline]
    if "against baseline" in table:
        counts = table["against baseline"].value_counts()
        parts = [f"{counts.get(verdict, 0)} {verdict}" for verdict in ("better", ranks.NOISE, "worse")]
        said.append(f"Against the baseline: {listed(parts)}.")
        if "seeds" not in table:
            said.append("Each was trained once, and a lucky or unlucky baseline moves all these verdicts.")
    if "against first" in table and len(others := table["against first"].dropna()):
        level = (others == ranks.NOISE).sum()
        said.append(
            f"Within noise of {table['name'].iloc[0]}, which ranks first: {level} of the other {len(others)}."
        )
    return " ".join(said) or "Without outputs, intervals or seeds, no difference can be told from noise."


def method(experiment: Experiment) -> str:
    """How the ranking and its verdicts were made."""
    by, metric = ranks.ranked_by(experiment), label(experiment.metrics[0])
    said = [
        "Ranked on test by combined, the mean of BLEU/100 and BERTScore, as in Wang and Lepage (2022)."
        if by == ranks.COMBINED
        else f"Ranked on test by {label_with_direction(experiment, by)}."
    ]
    if experiment.study:
        said.append(
            f"{metric} differences are tested by paired approximate randomisation, with Holm's correction."
        )
    elif "interval" in experiment.runs:
        said.append(f"A {metric} difference is within noise where the two 95% intervals overlap.")
    if ranks.seed_spread(experiment).notna().any():
        said.append("Scores are means over seeds, and a difference must exceed the spread between seeds.")
        if experiment.study:
            said.append("The tests use the outputs of the first seed.")
    if others := sorted({*experiment.names} - {*experiment.contenders, str(experiment.baseline)}):
        said.append(f"Left out, since they have no {metric} score or no factor: {listed(others)}.")
    if len(experiment.contenders) > 1 and not ranks.has_dev(experiment):
        said.append("The best of many on test is partly luck: confirm it on other data.")
    return " ".join(said)


def failures(experiment: Experiment) -> str:
    """Point out the runs that seem to have failed. Empty if there are none."""
    failed, metric = experiment.failed, experiment.metrics[0]
    if failed.empty:
        return ""
    digits = places(experiment, metric)
    runs = listed(
        f"{name} ({score:.{digits}f})" for name, score in zip(failed["name"], failed[metric], strict=True)
    )
    count, subject = ("One run", "It is") if len(failed) == 1 else (f"{len(failed)} runs", "They are")
    left_out_of = ["the box plots", "the tests of factors"]
    if len(experiment.counted_runs) < len(experiment.runs):
        left_out_of.append("the mean of a system whose seeds are mostly sound")
    median = f"{experiment.runs[metric].median():.{digits}f} {label(metric)}"
    return (
        f"{count} may have failed: {runs}, where the median is {median}. "
        f"{subject} left out of {listed(left_out_of)}."
    )


def _p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def effects(experiment: Experiment, metric: str = "bleu") -> str:
    """Say which factors change the score by more than chance would."""
    tests, digits = factors.factor_tests(experiment, metric), mean_places(experiment, metric)
    if not (tests["systems"] >= _FEWEST_TO_TEST).any():
        return f"There are too few {_things(experiment)} to say which factor matters for {label(metric)}."
    real = tests[tests["p"] <= ALPHA].sort_values(["p", "gap"], ascending=[True, False])
    if real.empty:
        return (
            f"For {label(metric)}, no factor stands out: with {tests['systems'].max()} "
            f"{_things(experiment)}, gaps like these may be chance (lowest {_p_text(tests['p'].min())})."
        )
    said = [f"For {label(metric)}, {listed(real['factor'])} {'stands' if len(real) == 1 else 'stand'} out."]
    for test in real.to_dict("records"):
        best, worst = (f"{test[f'{end} median']:.{digits}f} for {test[end]}" for end in ("best", "worst"))
        said.append(f"By {test['factor']}, the median is {best} against {worst} ({_p_text(test['p'])}).")
    if others := tests["factor"].drop(real.index).tolist():
        said.append(f"The gaps by {listed(others)} may be chance.")
    return " ".join(said)


def undrawn(experiment: Experiment) -> str:
    """Which factors the box plots and tests leave out, if any."""
    drawn = factors.groups(experiment, experiment.metrics[0])
    left = [factor for factor in experiment.factors if factor not in drawn]
    limits = f"{grouping.MAX_FACTORS} factors of up to {grouping.MAX_VALUES} values each"
    return f"Not drawn or tested: {listed(left)}. The limit is {limits}." if left else ""


def lengths(experiment: Experiment, table: pd.DataFrame) -> str:
    """Say at which lengths a system beats the baseline, from a table of `factors.by_length`."""
    unit = length_unit(experiment.study) if experiment.study else ""
    sides = {"ahead of": table["length"][table["low"] > 0], "behind": table["length"][table["high"] < 0]}
    clear = [f"{side} the baseline at {listed(at)} {unit}" for side, at in sides.items() if len(at)]
    if not clear:
        return f"{table['system'].iloc[0]} is within noise of the baseline at every source length."
    rest = ", and within noise otherwise" if sum(map(len, sides.values())) < len(table) else ""
    return f"{table['system'].iloc[0]} is {' and '.join(clear)}{rest}."
