"""What an experiment's tables say, in plain sentences."""

import pandas as pd

from tmcore.analysis import factors
from tmcore.analysis.factors import grouping, ranks
from tmcore.analysis.factors.experiment import AXES, Experiment, scheme_of
from tmcore.analysis.findings import listed
from tmcore.analysis.slices import length_unit
from tmcore.metrics.options import METRIC_LABELS

MIN_BOX = 4  # fewer systems have no quartiles worth drawing or comparing
_AXIS_WORDS = {
    ("side", "source"): "source side",
    ("side", "target"): "target side",
    ("side", "both"): "both sides",
}
BOX_LEGEND = (
    f"A point is a system, and brackets count them. From {MIN_BOX} systems on, a box spans their middle "
    "half and marks the median. A band around the baseline is its 95% interval on this test set. "
    "Bars on a point run from its lowest seed to its highest."
)


def label(metric: str) -> str:
    return METRIC_LABELS.get(metric, metric)


def mean_places(experiment: Experiment, metric: str) -> int:
    return 4 if experiment.scores[metric].abs().max() <= 1 else 2


def places(experiment: Experiment, metric: str) -> int:
    """One fewer where the scores were rounded to that, as published ones are."""
    scores, most = experiment.scores[metric], mean_places(experiment, metric)
    return most - scores.round(most - 1).equals(scores)


def labelled(experiment: Experiment, table: pd.DataFrame) -> pd.DataFrame:
    """A ranking under the headings that readers know."""
    own = {"dev_bleu": "dev BLEU", "delta": f"{label(experiment.metrics[0])} difference"}
    return table.rename(columns=METRIC_LABELS | own)


def decimals(experiment: Experiment) -> dict[str, int]:
    """For the columns of a labelled ranking."""
    main = experiment.metrics[0]
    like_main = dict.fromkeys(
        [f"{label(main)} difference", "dev BLEU", "seed spread"], places(experiment, main)
    )
    return (
        like_main
        | {label(m): places(experiment, m) for m in experiment.metrics}
        | {"p": 4, ranks.COMBINED: 4}
    )


def _things(experiment: Experiment) -> str:
    return "schemes" if all(map(scheme_of, experiment.contenders)) else "systems"


def _described(experiment: Experiment, name: str) -> str:
    axes = {
        axis: values[name] for axis, values in experiment.factors.items() if axis in AXES and name in values
    }
    values = [_AXIS_WORDS.get((axis, value), value) for axis, value in axes.items()]
    return f"{name} ({', '.join(values)})" if values else name


def _reading(experiment: Experiment, gap: pd.Series, digits: int) -> str:
    test, seed = gap["test noise"], gap["seed noise"]
    spread = f"the spread between seeds, {gap['spread']:.{digits}f}"
    if pd.isna(test) and pd.isna(seed):
        return "Without outputs, intervals or seeds, that cannot be told from noise."
    if pd.notna(test) and test:
        return "That is within the noise of the test set" + (
            "." if experiment.study else ": the intervals overlap."
        )
    if pd.isna(seed):
        return "That exceeds the noise of the test set, but another seed may differ as much."
    if seed:
        return f"That is within {spread}."
    return f"That exceeds {spread}" + ("." if pd.isna(test) else ", and the noise of the test set.")


def headline(experiment: Experiment) -> str:
    """The best system, and whether it beats the baseline."""
    metric, baseline, best = experiment.metrics[0], experiment.baseline, factors.best(experiment)
    scores, digits = experiment.scores[metric], places(experiment, metric)
    if best is None:
        return f"So far there is only {baseline}, at {scores[baseline]:.{digits}f} {label(metric)}."
    count, score = len(experiment.contenders), f"{scores[best]:.{digits}f} {label(metric)}"
    lead = f"{_described(experiment, best)} scores {score}"
    if count > 1:
        opening = f"Of {count} {_things(experiment)}, {_described(experiment, best)}"
        on_dev = ranks.has_dev(experiment)
        lead = (
            f"{opening} is best on dev. On test it scores {score}"
            if on_dev
            else f"{opening} ranks first, with {score}"
        )
    if baseline is None or pd.isna(scores[baseline]):
        return f"{lead}. There is no baseline to set it against."
    gap = ranks.gaps_to(experiment, baseline).loc[best]
    against = f"against the baseline's {scores[baseline]:.{digits}f} ({gap['delta']:+.{digits}f})"
    return f"{lead} {against}. {_reading(experiment, gap, digits)}"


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
        "Ranked on test by the paper's rule: combined is the mean of BLEU/100 and BERTScore."
        if by == ranks.COMBINED
        else f"Ranked on test by {metric} alone: the paper's rule needs BLEU and BERTScore for every row."
    ]
    if experiment.study:
        said.append(
            f"{metric} differences are tested by paired approximate randomisation, with Holm's correction."
        )
    elif "interval" in experiment.runs:
        said.append(f"A {metric} difference is within noise where the two 95% intervals overlap.")
    if ranks.seed_spread(experiment).notna().any():
        said.append("Scores are means over seeds, and a difference must exceed both systems' seed spread.")
        said += ["Whatever is computed from outputs is for the first seed."] * bool(experiment.study)
    if others := sorted({*experiment.names} - {*experiment.contenders, str(experiment.baseline)}):
        said.append(f"Left out, for want of a {metric} score or of any factor: {listed(others)}.")
    if len(experiment.contenders) > 1 and not ranks.has_dev(experiment):
        said.append("The best of many on test is partly luck: confirm it on other data.")
    return " ".join(said)


def effects(experiment: Experiment, metric: str = "bleu") -> str:
    """The factor whose values' means lie furthest apart."""
    boxes = factors.boxes(experiment, metric)
    means = boxes[boxes["systems"] >= MIN_BOX].groupby("factor", sort=False)["mean"]
    gaps = (means.max() - means.min())[means.size() > 1]
    if gaps.empty:
        return f"There are too few {_things(experiment)} to say which factor matters for {label(metric)}."
    factor, digits = gaps.idxmax(), mean_places(experiment, metric)
    ends = [boxes.loc[at[factor]] for at in (means.idxmax(), means.idxmin())]
    high, low = (f"{end['mean']:.{digits}f} for {end['value']}" for end in ends)
    return f"Mean {label(metric)} differs most by {factor}: {high} against {low}."


def undrawn(experiment: Experiment) -> str:
    """Which factors the box plots leave out, if any."""
    drawn = factors.groups(experiment, experiment.metrics[0])
    left = [factor for factor in experiment.factors if factor not in drawn]
    limits = f"up to {grouping.MAX_FACTORS} factors, each with 1 to {grouping.MAX_VALUES} values"
    return f"Not drawn: {listed(left)}. The plots take {limits}." if left else ""


def lengths(experiment: Experiment, table: pd.DataFrame) -> str:
    """For a table from `factors.by_length`."""
    unit = length_unit(experiment.study) if experiment.study else ""
    sides = {"ahead of": table["length"][table["low"] > 0], "behind": table["length"][table["high"] < 0]}
    clear = [f"{side} the baseline at {listed(at)} {unit}" for side, at in sides.items() if len(at)]
    if not clear:
        return f"{table['system'].iloc[0]} is within noise of the baseline at every source length."
    rest = ", and within noise otherwise" if sum(map(len, sides.values())) < len(table) else ""
    return f"{table['system'].iloc[0]} is {' and '.join(clear)}{rest}."
