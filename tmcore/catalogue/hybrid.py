"""Taking the TM for close matches, and a system for the rest."""

from functools import partial

import pandas as pd

from tmcore import plots
from tmcore.analysis import thresholds
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.faults.inspection import misaligned
from tmcore.analysis.needs import MEMORY, SYSTEM
from tmcore.analysis.view import View
from tmcore.catalogue.registry import Result, Section, analysis


def _gain(view: View, table: pd.DataFrame) -> str:
    system, tm = view.system, view.tm
    if system in misaligned(view.study):
        return f"{system} is misaligned, so what the TM would add to it cannot be told."
    row = table.set_index("system").loc[system]
    if pd.isna(row["threshold"]) or pd.isna(row["gain"]):
        return f"No threshold makes it worth taking {tm} in place of {system}."
    gain, low, high = (f"{row[part]:+z.{view.decimals + 1}f}" for part in ("gain", "low", "high"))
    change = f"{gain} {view.label} (95% interval {low} to {high})"
    if min(view.study.direction(view.metric) * row[["low", "high"]]) <= 0:
        return f"Taking {tm} for close matches brings no clear gain over {system} alone: {change}."
    return f"Taking {tm} from a match score of {row['threshold']:g}, and {system} below it, gains {change}."


@analysis(Section.SIGNIFICANCE, needs={MEMORY, SYSTEM}, quotes_text=False)
def hybrid(study: Evaluation, view: View) -> Result:
    """What each system gains from taking the TM above a threshold."""
    table = thresholds.hybrid(study, view.tm, view.metric)
    caption = (
        "The curve's best threshold was picked on this test set, so expect a smaller gain on new text. "
        "The gain that is stated allows for that: each sentence uses a threshold picked on the others."
    )
    draw = partial(plots.hybrid, study, view.system, view.tm, view.metric)
    return Result(table, _gain(view, table), caption, draw)


@analysis(Section.SIGNIFICANCE, needs={MEMORY, SYSTEM}, quotes_text=False)
def hybrid_curve(study: Evaluation, view: View) -> Result:
    """The corpus score of taking the TM above each threshold and a system below it."""
    return Result(thresholds.hybrid_curve(study, view.system, view.tm, view.metric))
