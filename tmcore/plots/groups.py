"""Heat maps of systems by groups. A cell's `customdata` is its TM or system, and its group."""

from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from tmcore.analysis import slices as grouped
from tmcore.analysis import vocabulary
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.faults import tables as faults
from tmcore.analysis.faults.flags import FLAGS
from tmcore.analysis.faults.inspection import REFERENCES, misaligned
from tmcore.analysis.view import View
from tmcore.plots.rows import heat_map, mark_rows, system_rows
from tmcore.plots.scores import baseline_names, score_text
from tmcore.plots.theme import GREY, ORANGE, faded

MAX_GROUPS_SHOWN = 31  # as many as there can be buckets of length
_MAX_GROUPS_WITH_NUMBERS = 14


def _system_map(
    study: Evaluation,
    cells: pd.DataFrame,
    names: Sequence[str],
    x: str,
    colour_title: str,
    middle: float | None,
) -> go.Figure:
    """`cells` has a row for each name and group, with its heading, value, text and tooltip."""
    headings = dict(zip(cells["group"], cells["heading"], strict=True))
    cells = cells.set_index(["name", "group"]).reindex(pd.MultiIndex.from_product([names, list(headings)]))
    if len(headings) > _MAX_GROUPS_WITH_NUMBERS:
        cells["text"] = ""
    values, texts = (
        pd.DataFrame(
            cells[column].to_numpy().reshape(len(names), len(headings)),
            system_rows(study, names),
            list(headings.values()),
        )
        for column in ("value", "text")
    )
    tooltips = [f"{name}, {group}: {said}" for (name, group), said in cells["tooltip"].items()]
    figure = heat_map(values, texts, colour_title, middle, x, list(map(list, cells.index)), tooltips)
    mark_rows(figure, study, names)
    return figure


def _lead_map(
    study: Evaluation, cells: pd.DataFrame, names: Sequence[str], x: str, direction: int, unit: str
) -> go.Figure:
    """Colour each score by its lead over the best TM in its group, or else over the median system."""
    signed = (direction * cells["score"]).mask(cells["name"].isin(misaligned(study)))
    of_tms = signed.where(cells["name"].isin(study.tms))
    if of_tms.notna().any():
        baseline, called = of_tms.groupby(cells["group"]).transform("max"), "best TM"
    else:
        baseline, called = signed.groupby(cells["group"]).transform("median"), "median"
    return _system_map(
        study, cells.assign(value=signed - baseline), names, x, f"Lead over the {called} ({unit})", 0
    )


def _headings(table: pd.DataFrame, counted: str) -> list[str]:
    return [f"{group}\nn = {count:,}" for group, count in zip(table["group"], table[counted], strict=True)]


def slices(
    study: Evaluation,
    by: str = "length",
    metric: str = "chrf",
    edges: Sequence[int] | None = None,
    unit: str | None = None,
    tm: str | None = None,
) -> go.Figure:
    """Corpus scores by length, match band or label. Colour shows the lead over the TM."""
    view, table = View.resolve(study, metric), grouped.slices(study, by, metric, edges, unit, tm)
    titles = {"length": f"source length in {unit or grouped.length_unit(study)}", "match": "match score"}
    lower = "" if study.direction(metric) > 0 else " (lower is better)"
    x = f"{view.label}{lower} by {titles.get(by, by.removeprefix('label:'))}"
    groups = table["group"].unique()
    if len(groups) > MAX_GROUPS_SHOWN:
        table = table[table["group"].isin(groups[:MAX_GROUPS_SHOWN])]
        x += f": the {MAX_GROUPS_SHOWN} largest of {len(groups):,} groups"
    score, low, high = (
        [score_text(each, view.decimals) for each in table[part]] for part in ("score", "low", "high")
    )
    tooltips = list(map("{} ({} to {})".format, score, low, high, strict=True))
    cells = table.assign(heading=_headings(table, "sentences"), text=score, tooltip=tooltips)
    return _lead_map(study, cells, baseline_names(view), x, study.direction(metric), view.label)


def word_accuracy(study: Evaluation, names: Sequence[str] | None = None) -> go.Figure:
    """The share of reference words produced, by training frequency. Colour shows the lead over the TM."""
    view = View.resolve(study)
    names = names or [view.tm, *(view.ranked_systems if study.systems else [])]
    table = vocabulary.word_accuracy(study, names)
    x = f"Reference words produced, by times seen in {next(iter(study.memories.splits))}"
    shares = [f"{score:.0f}%" for score in table["score"]]
    cells = table.assign(heading=_headings(table, "words"), text=shares, tooltip=shares)
    return _lead_map(study, cells, names, x, 1, "points")


def _rate(share: float) -> str:
    if not share:
        return "·"
    return "<1%" if share < 0.01 else f"{share:.0%}"


def flags(study: Evaluation, metric: str = "chrf") -> go.Figure:
    """The share of each system's outputs that has each flag, under that of the references."""
    table = faults.flags(study).rename(columns={"system": "name", "flag": "group"})
    cells = table.assign(
        heading=table["group"],
        value=100 * table["share"],
        text=table["share"].map(_rate),
        tooltip=[f"{count:,} (it {FLAGS[flag]})" for flag, count in table[["group", "sentences"]].to_numpy()],
    )
    names = [REFERENCES, *View.resolve(study, metric).ranked_systems]
    figure = _system_map(study, cells, names, "Share of outputs with each flag", "Flagged (%)", None)
    scale = [[0, faded(GREY, 0.08)], [0.001, faded(ORANGE, 0.06)], [1, faded(ORANGE, 0.8)]]
    figure.data[0].marker.update(colorscale=scale, cmin=0, cmax=max(10, cells["value"].max()))
    return figure
