"""Figures of scores by factor: Figures 6 and 7 of Wang and Lepage."""

import textwrap
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from tmcore.analysis import factors
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.factors import ranks
from tmcore.analysis.factors.experiment import scheme_of
from tmcore.analysis.factors.findings import MIN_BOX, label, mean_places, places
from tmcore.analysis.factors.sources import Experiment, from_study
from tmcore.analysis.slices import length_unit
from tmcore.plots.scores import interval_rows
from tmcore.plots.theme import GREY, PALETTE, add_rule, error_bars, new_figure, plain

_PANEL_GAP = 0.4  # in boxes
_CHARACTERS_ACROSS = 110
_MAX_LABELLED = 8  # with more systems, the points' labels would collide
_BEST_COLOUR = "#D55E00"


def _ticks(groups: dict[str, dict[str, pd.Series]]) -> dict[str, list[str]]:
    """Wrapped to fit under a box, and all of one height, so that the factors' titles line up."""
    width = max(8, _CHARACTERS_ACROSS // max(1, sum(map(len, groups.values()))))
    wrap = textwrap.TextWrapper(width, max_lines=4, placeholder="…", break_long_words=False).wrap
    lines = {
        factor: [[*map(plain, wrap(value[:60])), f"({len(scores)})"] for value, scores in by_value.items()]
        for factor, by_value in groups.items()
    }
    height = max((len(tick) for ticks in lines.values() for tick in ticks), default=0)
    return {
        factor: ["<br>".join(tick + ["&nbsp;"] * (height - len(tick))) for tick in ticks]
        for factor, ticks in lines.items()
    }


def _box(position: int, scores: pd.Series, shade: str) -> dict[str, Any]:
    """Quartiles as in the table. Whiskers end at the last score within 1.5 box heights."""
    q1, median, q3 = np.percentile(scores, [25, 50, 75])
    inside = scores[scores.between(q1 - 1.5 * (q3 - q1), q3 + 1.5 * (q3 - q1))]
    ends = {"lowerfence": [min(inside.min(), q1)], "upperfence": [max(inside.max(), q3)]}
    look = {
        "line": {"color": shade, "width": 1.5},
        "fillcolor": _faint(shade),
        "width": 0.62,
        "hoverinfo": "skip",
    }
    return {"type": "box", "x": [position], "q1": [q1], "median": [median], "q3": [q3]} | ends | look


def _faint(shade: str) -> str:
    return f"rgba({', '.join(map(str, bytes.fromhex(shade[1:])))}, 0.14)"


def _points(by_value: dict[str, pd.Series]) -> pd.DataFrame:
    """Neighbours in score are set far apart sideways, the same way on every run."""
    tables = []
    for position, scores in enumerate(by_value.values()):
        offsets = (np.arange(len(scores)) * 0.618 + 0.5) % 1 - 0.5
        tables.append(scores.sort_values().to_frame("y").assign(x=position + 0.46 * offsets))
    return pd.concat(tables)


def _scatter(points: pd.DataFrame, digits: int, with_labels: bool, **look: Any) -> dict[str, Any]:
    return {
        "type": "scatter",
        "x": points["x"].tolist(),
        "y": points["y"].tolist(),
        "mode": "markers+text" if with_labels else "markers",
        "text": [
            plain(scheme_of(name) or textwrap.shorten(name, 24, placeholder="…")) for name in points.index
        ],
        "textposition": "middle right",
        "cliponaxis": False,
        "error_y": error_bars(points["y"], points["low"], points["high"]) if with_labels else None,
        "hovertext": list(map(plain, points.index)),
        "hovertemplate": f"%{{hovertext}}: %{{y:.{digits}f}}<extra></extra>",
    } | look


def _add_baseline(figure: go.Figure, experiment: Experiment, metric: str) -> None:
    row = experiment.scores.loc[experiment.baseline]
    name = f"Baseline, {row[metric]:.{places(experiment, metric)}f}"
    if metric == experiment.metrics[0] and pd.notna(half := row.get("interval")):
        name += f" ± {half:.2g}"
        band = {
            "y0": row[metric] - half,
            "y1": row[metric] + half,
            "fillcolor": _faint(GREY),
            "line_width": 0,
        }
        figure.add_shape(type="rect", xref="paper", x0=0, x1=1, layer="below", **band)
    add_rule(figure, "y", row[metric], "dash")
    line = {"color": GREY, "dash": "dot", "width": 1.5}
    figure.add_scatter(
        x=[0], y=[row[metric]], mode="lines", line=line, name=name, hoverinfo="skip", showlegend=True
    )


def factor_boxes(experiment: Experiment, metric: str = "bleu") -> go.Figure:
    """A panel a factor, a box a value and a point a system, with the baseline as a line."""
    groups, best = factors.groups(experiment, metric), factors.best(experiment)
    figure = new_figure(
        "", label(metric), 430, showlegend=True, legend_itemclick=False, legend_itemdoubleclick=False
    )
    digits, few = places(experiment, metric), len(experiment.contenders) <= _MAX_LABELLED
    width, start = sum(len(values) + _PANEL_GAP for values in groups.values()) - _PANEL_GAP, 0.0
    best_name = f"{'Best on dev' if ranks.has_dev(experiment) else 'Ranked first'}: {plain(best)}"
    ticks = _ticks(groups)
    by_name = experiment.runs.groupby("name")[metric]
    seeds = by_name.agg(low="min", high="max").where(by_name.count() > 1, axis="index")
    traces: list[dict[str, Any]] = []
    for number, (factor, by_value), shade in zip(range(1, len(groups) + 1), groups.items(), cycle(PALETTE)):
        suffix = str(number) if number > 1 else ""
        figure.layout[f"xaxis{suffix}"] = {
            "domain": [start / width, min(1, (start + len(by_value)) / width)],
            "anchor": "y",
            "range": [-0.5, len(by_value) - 0.5],
            "tickvals": list(range(len(by_value))),
            "ticktext": ticks[factor],
            "tickfont": {"size": 11},
            "tickangle": 0,  # turned, labels of several lines would overlap
            "showgrid": False,
            "zeroline": False,
            "showline": True,
            "fixedrange": True,
            "title": {"text": f"<b>{plain(factor)}</b>", "standoff": 12},
        }
        start += len(by_value) + _PANEL_GAP
        points = _points(by_value).join(seeds)
        panel = [_box(at, s, shade) for at, s in enumerate(by_value.values()) if len(s) >= MIN_BOX]
        marker = {"color": shade, "size": 10 if few else 6, "opacity": 0.85}
        panel.append(_scatter(points[points.index != best], digits, few, marker=marker))
        if best in points.index:
            marker = {"color": _BEST_COLOUR, "size": 13, "symbol": "star"}
            is_first = not any(trace["showlegend"] for trace in traces)
            panel.append(
                _scatter(points.loc[[best]], digits, few, marker=marker, name=best_name, showlegend=is_first)
            )
        traces += [{"xaxis": f"x{suffix}", "showlegend": False} | trace for trace in panel]
    figure.add_traces(traces)
    # An axis that fits a few close scores would make their differences look large.
    middle, least = experiment.scores[metric].mean(), 100 / 10 ** mean_places(experiment, metric)
    figure.update_yaxes(autorangeoptions_include=[middle - least, middle + least])
    if experiment.baseline and pd.notna(experiment.scores[metric][experiment.baseline]):
        _add_baseline(figure, experiment, metric)
    return figure


def schemes(study: Evaluation, metric: str = "bleu") -> go.Figure:
    """The box plots of a study whose systems are named by scheme."""
    return factor_boxes(from_study(study, metric == "bertscore"), metric)


def length_differences(study: Evaluation, table: pd.DataFrame, metric: str = "bleu") -> go.Figure:
    """For a table from `factors.by_length`."""
    unit = length_unit(study)
    names = [f"{row.length} {unit} ({row.sentences:,} sentences)" for row in table.itertuples()]
    x = f"{label(metric)} of {table['system'].iloc[0]} minus the baseline, with 95% interval"
    return interval_rows(names, table, "delta", x, [_BEST_COLOUR] * len(table))
