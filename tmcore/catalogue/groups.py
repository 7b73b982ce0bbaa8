"""Scores within groups of test sentences: by length, by match score or by label."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from tmcore import plots
from tmcore.analysis import slices as grouped
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.faults.inspection import misaligned
from tmcore.analysis.view import View
from tmcore.analysis.wording import listed
from tmcore.catalogue.registry import Result, Section, Variants, analysis
from tmcore.plots.rows import misaligned_note
from tmcore.plots.scores import baseline_names


def _each_grouping(view: View) -> Variants:
    """A label's values may be corpus text."""
    groupings = grouped.usable_groupings(view.study)
    return {by: {"by": by} for by in groupings if view.with_text or not by.startswith("label:")}


def grouping_title(by: str) -> str:
    return {"length": "source length", "match": "source match score"}.get(by, by.removeprefix("label:"))


def _tm_for(view: View, by: str) -> str | None:
    return view.tm if by == "match" else None


def _lead_by_group(view: View, table: pd.DataFrame, title: str, unit: str) -> str:
    """Say where the best system leads the TM. `unit` follows each group's name."""
    table = table[~table["name"].isin(misaligned(view.study))]
    signed = table.assign(
        group=(table["group"] + f" {unit}").str.rstrip(),
        score=table["score"] * view.study.direction(view.metric),
    ).dropna(subset="score")
    if signed.empty:
        return view.study.withheld.get(view.metric, "There are no scores to show.")
    best = signed.groupby(["group", "kind"], sort=False)["score"].max().unstack(sort=False)
    if len(best.columns) == 1:
        scores = best.iloc[:, 0]
        return f"By {title}, scores are best for {scores.idxmax()} and worst for {scores.idxmin()}."
    lead, places = best["system"] - best["TM"], view.decimals
    behind = lead.index[lead <= 0].tolist()
    if len(behind) == len(lead):
        return f"By {title}, no system leads the TM in any group."
    if behind:
        return f"By {title}, no system leads the TM in {len(behind)} of {len(lead)} groups: {listed(behind)}."
    if len(lead) == 1:
        margin = f"{lead.max():.{places}f} {view.label}"
        return f"By {title} there is one group, where the best system leads the TM by {margin}."
    return (
        f"By {title}, the best system leads the TM in every group: most for {lead.idxmax()} "
        f"({lead.max():.{places}f} {view.label}), least for {lead.idxmin()} ({lead.min():.{places}f})."
    )


def column_per_group(table: pd.DataFrame, counted: str, names: Sequence[str]) -> pd.DataFrame:
    """Turn a table of name, group and score into a row for each name. `counted` has the groups' sizes."""
    columns: dict[str, object] = {"name": names}
    for group, rows in table.groupby("group", sort=False):
        columns[f"{group} (n = {rows[counted].iloc[0]:,})"] = rows.set_index("name")["score"][
            names
        ].to_numpy()
    return pd.DataFrame(columns)


@analysis(
    Section.SLICES,
    quotes_text=False,
    in_report=True,
    in_findings=True,
    for_paper=True,
    variants=_each_grouping,
)
def slices(
    study: Evaluation,
    view: View,
    by: str = "length",
    edges: Sequence[int] | None = None,
    unit: str | None = None,
) -> Result:
    """The corpus score of each TM and system in each group of sentences."""
    arguments = by, view.metric, edges, unit, _tm_for(view, by)
    table = grouped.slices(study, *arguments)
    title = grouping_title(by)
    counted_in = (unit or grouped.length_unit(study)) if by == "length" else ""
    return Result(
        table,
        _lead_by_group(view, table, title, counted_in),
        f"{view.label} by {title}. n is the number of sentences in a group. Blue is ahead of the group's "
        f"{'best TM' if study.tms else 'median system'}, and orange is behind it.{misaligned_note(study)}",
        partial(plots.slices, study, *arguments),
        column_per_group(table, "sentences", baseline_names(view)),
    )


@analysis(Section.SLICES, quotes_text=False, per_sentence=True, prefetch=False, variants=_each_grouping)
def groups(
    study: Evaluation,
    view: View,
    by: str = "length",
    edges: Sequence[int] | None = None,
    unit: str | None = None,
) -> Result:
    """The group of each test sentence."""
    return Result(grouped.groups(study, by, edges, unit, _tm_for(view, by)))
