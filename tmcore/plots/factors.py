"""Figures of scores by factor: Figures 6 and 7 of Wang and Lepage."""

from collections.abc import Iterable
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from tmcore.analysis import factors
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.factors.experiment import scheme_of
from tmcore.analysis.factors.findings import how_chosen
from tmcore.analysis.factors.labels import label, label_with_direction, mean_places, places
from tmcore.analysis.factors.sources import Experiment, from_study
from tmcore.analysis.slices import length_unit
from tmcore.analysis.wording import listed
from tmcore.plots.names import LONGEST, short_names
from tmcore.plots.rows import interval_rows
from tmcore.plots.theme import GREY, PALETTE, add_rule, error_bars, faded, new_figure, plain, wrapped

MIN_BOX = 4  # fewer systems have no quartiles worth drawing
BOX_LEGEND = (
    f"Each point is a system, and the brackets count them. A box spans the middle half of {MIN_BOX} "
    "or more, and its line is the median. The band around the baseline is its 95% interval on this test set."
)

_LINE_PIXELS = 17  # the vertical axis counts lines of text, from the top
_MAX_LABELLED = 8  # up to so many systems, each has room for its name and its seeds
_LABELLED_LINES = 1.4
_TITLE_CHARACTERS = 44
_BEST_COLOUR = "#D55E00"


def _short(names: Iterable[str]) -> dict[str, str]:
    """Distinct forms of these names that fit in a figure."""
    return {name: plain(short) for name, short in short_names(names).items()}


def _box(position: float, scores: pd.Series, shade: str) -> dict[str, Any]:
    """Quartiles as in the table. Whiskers end at the last score within 1.5 box lengths."""
    q1, median, q3 = np.percentile(scores, [25, 50, 75])
    inside = scores[scores.between(q1 - 1.5 * (q3 - q1), q3 + 1.5 * (q3 - q1))]
    return {
        "type": "box",
        "orientation": "h",
        "y": [position],
        "q1": [q1],
        "median": [median],
        "q3": [q3],
        "lowerfence": [min(inside.min(), q1)],
        "upperfence": [max(inside.max(), q3)],
        "line": {"color": shade, "width": 1.5},
        "fillcolor": faded(shade, 0.14),
        "width": 1.25,
        "hoverinfo": "skip",
        "showlegend": False,
    }


def _offsets(count: int, labelled: bool) -> np.ndarray:
    """How far each point of a row lies from its middle. Neighbours in score are set far apart."""
    if labelled:
        return _LABELLED_LINES * (np.arange(count) - (count - 1) / 2)
    return (np.arange(count) * 0.618 + 0.5) % 1 - 0.5


def _points(experiment: Experiment, metric: str, points: pd.DataFrame, labelled: bool) -> dict[str, Any]:
    """A mark for each row of `points`. Its `customdata` is the system's name."""
    trace = {
        "type": "scatter",
        "x": points["score"].tolist(),
        "y": points["y"].tolist(),
        "mode": "markers",
        "marker": {"color": points["shade"].tolist(), "size": 9 if labelled else 7},
        "cliponaxis": False,
        "customdata": points.index.tolist(),
        "hovertext": list(map(plain, points.index)),
        "hovertemplate": f"%{{hovertext}}: %{{x:.{places(experiment, metric)}f}}<extra></extra>",
        "showlegend": False,
    }
    if labelled:
        seeds = experiment.counted_runs.groupby("name")[metric].agg(["min", "max"]).loc[points.index]
        bars = error_bars(points["score"].to_numpy(), *seeds.to_numpy().T)
        short = _short(experiment.names)
        middle = (points["score"].min() + points["score"].max()) / 2
        trace |= {
            "mode": "markers+text",
            "text": [str(scheme_of(name) or short[name]) for name in points.index],
            "textposition": np.where(points["score"] > middle, "top left", "top right").tolist(),
            "error_x": bars | {"width": 0},
        }
    return trace


def _marked(points: pd.DataFrame, name: str, **marker: Any) -> dict[str, Any]:
    """Marks drawn over some of the points. Clicks pass through them."""
    return {
        "type": "scatter",
        "x": points["score"].tolist(),
        "y": points["y"].tolist(),
        "mode": "markers",
        "marker": {"color": _BEST_COLOUR} | marker,
        "cliponaxis": False,
        "hoverinfo": "skip",
        "name": name,
    }


def _best_marks(experiment: Experiment, metric: str, points: pd.DataFrame) -> list[dict[str, Any]]:
    """A star for the best score of this figure, and a ring if the answer names another system."""
    merit = (experiment.direction(metric) * points["score"]).round(9)
    top = points[merit == merit.max()]
    short, tied = _short(experiment.names), top.index.unique()
    names = listed(short[name] for name in tied)
    if len(tied) > 1 and len(names) > LONGEST:
        names = f"a tie of {len(tied)}"
    marks = [_marked(top, f"Best {plain(label(metric))}: {names}", symbol="star", size=13)]
    if (chosen := factors.best(experiment)) in points.index and chosen not in top.index:
        name = f"{short[str(chosen)]} {how_chosen(experiment)}"
        marks.append(_marked(points.loc[[chosen]], name, symbol="circle-open", size=14, line={"width": 2}))
    return marks


def _add_baseline(figure: go.Figure, experiment: Experiment, metric: str) -> None:
    row = experiment.scores.loc[experiment.baseline]
    name = f"Baseline, {row[metric]:.{places(experiment, metric)}f}"
    if metric == experiment.metrics[0] and pd.notna(half := row.get("interval")):
        name += f" ± {half:.2g}"
        band = {"x0": row[metric] - half, "x1": row[metric] + half, "yref": "paper", "y0": 0, "y1": 1}
        figure.add_shape(type="rect", layer="below", fillcolor=faded(GREY, 0.14), line_width=0, **band)
    add_rule(figure, "x", row[metric], "dot")
    line = {"color": GREY, "dash": "dot", "width": 1.5}
    figure.add_scatter(x=[row[metric]], y=[0], mode="lines", line=line, name=name, hoverinfo="skip")


def factor_boxes(experiment: Experiment, metric: str = "bleu") -> go.Figure:
    """Draw a box for each value of each factor, with a point for each system and a line for the baseline."""
    labelled = len(experiment.contenders) <= _MAX_LABELLED
    ticks, traces, rows, top = {}, [], [], 0.0
    groups = factors.groups(experiment, metric)
    for (factor, by_value), shade in zip(groups.items(), cycle(PALETTE)):
        ticks[top + 0.8] = f"<b>{_short(groups)[factor]}</b>"
        top += 1.3
        for value, scores in by_value.items():
            lines = 0.6 + (_LABELLED_LINES * len(scores) if labelled else 1)
            middle = top + lines / 2
            top += lines
            ticks[middle] = f"{_short(by_value)[value]} ({len(scores)})"
            if len(scores) >= MIN_BOX:
                traces.append(_box(middle, scores, shade))
            y = middle + _offsets(len(scores), labelled)
            rows.append(scores.sort_values().to_frame("score").assign(y=y, shade=shade))
    if rows:
        points = pd.concat(rows)
        traces += [_points(experiment, metric, points, labelled), *_best_marks(experiment, metric, points)]

    # The title says whose scores these are, so that a downloaded figure says so too.
    titles = filter(None, [label_with_direction(experiment, metric), experiment.title])
    axis_title = "<br>".join(wrapped(title, _TITLE_CHARACTERS) for title in titles)
    height = 130 + round(_LINE_PIXELS * (top + axis_title.count("<br>")))
    figure = new_figure(height=height, showlegend=True, xaxis_title_text=axis_title)
    figure.add_traces(traces)
    # An axis that fits a few close scores would make their differences look large.
    centre, least = experiment.scores[metric].median(), 100 / 10 ** mean_places(experiment, metric)
    figure.update_layout(
        legend={"itemclick": False, "itemdoubleclick": False},
        margin_l=190,
        xaxis={"autorangeoptions_include": [centre - least, centre + least]},
        yaxis={
            "range": [top, 0],
            "tickvals": list(ticks),
            "ticktext": list(ticks.values()),
            "showgrid": False,
            "zeroline": False,
            "fixedrange": True,
        },
    )
    if experiment.baseline and pd.notna(experiment.scores[metric][experiment.baseline]):
        _add_baseline(figure, experiment, metric)
    return figure


def schemes(study: Evaluation, metric: str = "bleu") -> go.Figure:
    """The box plots of a study whose systems are named by scheme."""
    return factor_boxes(from_study(study, metric == "bertscore"), metric)


def length_differences(study: Evaluation, table: pd.DataFrame, metric: str = "bleu") -> go.Figure:
    """Draw a table of `factors.by_length`: the gap to the baseline at each length, with its interval."""
    unit = length_unit(study)
    names = [f"{row.length} {unit} ({row.sentences:,} sentences)" for row in table.itertuples()]
    x = f"{label(metric)} of {table['system'].iloc[0]} minus the baseline, with 95% interval"
    return interval_rows(names, table, "delta", x, [_BEST_COLOUR] * len(table))
