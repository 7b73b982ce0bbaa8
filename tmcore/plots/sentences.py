"""Figures with a point for each test sentence. A mark's `customdata` is its line number.

A trace's `meta` says what it holds: better, worse, same or trend. The report's script goes by that.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import regex

from tmcore.analysis import comparison
from tmcore.analysis import sentences as by_sentence
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.faults.inspection import misaligned
from tmcore.analysis.trend import crossing, trend
from tmcore.analysis.view import View
from tmcore.plots.crowd import MAX_MARKS, add_points, crowd_shapes
from tmcore.plots.names import short_name
from tmcore.plots.theme import BLUE, GREY, INK, ORANGE, add_rule, faded, new_figure, plain, score_axis
from tmcore.retrieval.options import MATCHER_LABELS

LARGEST_MOVES = 30
ARROW_LEGEND = {
    "better": "{system} better: {count}",
    "worse": "{against} better: {count}",
    "same": "Level: {count}",
}
ARROW_AXIS = "Each system minus {tm}"

CLASS_COLOURS = {"better": BLUE, "worse": ORANGE, "same": GREY}
_HOVER_CHARACTERS = 60
_FIRST_LETTER_IS_RIGHT_TO_LEFT = regex.compile(r"\P{L}*[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")


def opening(text: str) -> str:
    """The start of a sentence, escaped for a tooltip. It keeps its own direction, ellipsis included."""
    cut = text if len(text) <= _HOVER_CHARACTERS else f"{text[:_HOVER_CHARACTERS]}…"
    return plain(f"\u2067{cut}\u2069" if _FIRST_LETTER_IS_RIGHT_TO_LEFT.match(cut) else cut)


def _quote_sources(study: Evaluation, figure: go.Figure, x: str, y: str, with_text: bool) -> None:
    """Give each sentence's mark its tooltip. `x` and `y` name its two numbers."""
    for trace in figure.select_traces(lambda trace: trace.meta in CLASS_COLOURS):
        trace.hovertemplate = f"Line %{{customdata}}: {y} %{{y:.3~g}}, {x} %{{x:.3~g}}"
        trace.hovertemplate += "<br>%{text}<extra></extra>" if with_text else "<extra></extra>"
        if with_text:
            rows = np.searchsorted(study.lines, trace.customdata)
            trace.text = [opening(study.corpus.test.source[row]) for row in rows]


def _legend(study: Evaluation, compared: Sequence[str], labels: dict[str, str]) -> dict[str, str]:
    """Take the counts off labels such as "a better: 12" if a misaligned system makes them meaningless."""
    if set(compared).isdisjoint(misaligned(study)):
        return labels
    return {kind: label.rpartition(": ")[0] for kind, label in labels.items()}


def _sentence_figure(x: str, y_lines: Sequence[str]) -> go.Figure:
    """The legend has a line for each entry, so that long names cannot run into each other."""
    figure = new_figure(
        x, height=440, dragmode="select", showlegend=True, margin={"l": 90, "t": 86, "b": 56, "r": 26}
    )
    figure.layout.yaxis.title.text = "<br>".join(map(plain, y_lines))
    # A click on the legend could hide only the marks, and not their crowd.
    figure.layout.legend.update(orientation="v", itemclick=False, itemdoubleclick=False, tracegroupgap=0)
    figure.layout.modebar.orientation = "v"
    return figure


def _gain_figure(study: Evaluation, y: str, metric: str) -> go.Figure:
    x = f"Match score of the source ({MATCHER_LABELS[study.settings.match]}, 0–100)"
    figure = _sentence_figure(x, [y, score_axis(study, metric, "in sentence")])
    add_rule(figure, "y", 0)
    return figure


def _add_classes(figure: go.Figure, points: pd.DataFrame, names: dict[str, str]) -> None:
    """Draw `points` (line, x, y, class). The classes share the marks in step with the room they take."""
    counts = points["class"].value_counts().reindex(list(names), fill_value=0)
    marks = counts if len(points) <= MAX_MARKS else MAX_MARKS * counts**0.5 / (counts**0.5).sum()
    span = float(points["x"].max() - points["x"].min())
    for kind, name in names.items():
        rows = points[points["class"] == kind]
        shown: dict[str, Any] = {"marks": int(marks[kind]), "x_span": span, "meta": kind}
        add_points(figure, rows["x"], rows["y"], CLASS_COLOURS[kind], plain(name), rows["line"], **shown)
    if len(points) > MAX_MARKS:
        figure.update_traces(marker_size=5)


def _add_trend(figure: go.Figure, table: pd.DataFrame, direction: int) -> None:
    if len(table) < 2:
        return
    x = table["match score"].tolist()
    shared = {"meta": "trend", "mode": "lines", "hoverinfo": "skip"}
    figure.add_scatter(
        x=x + x[::-1],
        y=table["low"].tolist() + table["high"].tolist()[::-1],
        fill="toself",
        fillcolor=faded(GREY, 0.35),
        line_width=0,
        showlegend=False,
        **shared,
    )
    name = "Mean, with 95% interval"
    figure.add_scatter(x=x, y=table["MT minus TM"].tolist(), name=name, line={"color": INK}, **shared)
    if found := crossing(table, direction):
        add_rule(figure, "x", found.match_score, "dot", INK)
        figure.add_annotation(
            x=found.match_score,
            y=1,
            yref="paper",
            yanchor="top",
            xanchor="left" if found.match_score < (x[0] + x[-1]) / 2 else "right",
            text=f" They cross at {found.match_score:.0f} ",
            showarrow=False,
        )


def gain_points(view: View) -> pd.DataFrame:
    """Where `gains` puts each sentence: its line, x, y and class."""
    table = by_sentence.gains(view.study, view.system, view.tm, view.metric).dropna()
    points = table.rename(columns={"match score": "x", "MT minus TM": "y"})[["line", "x", "y"]]
    return points.assign(**{"class": np.where(table["MT at least as good"], "better", "worse")})


def gains(
    study: Evaluation,
    system: str | None = None,
    tm: str | None = None,
    metric: str = "chrf",
    with_text: bool = True,
) -> go.Figure:
    """Figure 1 of Knowles and Littell: MT minus TM over the source match score, with its trend."""
    view = View.resolve(study, metric, system, tm)
    points, name = gain_points(view), short_name(study, view.system)
    share = (points["class"] == "better").sum() / max(1, len(points))
    figure = _gain_figure(study, f"MT minus {view.tm}", metric)
    names = {"better": f"{name} at least as good: {share:.1%}", "worse": f"{view.tm} better: {1 - share:.1%}"}
    _add_classes(figure, points, _legend(study, [view.system], names))
    if view.system not in misaligned(study):
        _add_trend(figure, trend(study, view.system, view.tm, metric), study.direction(metric))
    _quote_sources(study, figure, "match score", "MT minus TM", with_text)
    return figure


def _pair_legend(study: Evaluation, system: str, against: str, classes: pd.Series) -> dict[str, str]:
    names = {"system": short_name(study, system), "against": short_name(study, against)}
    labels = {
        kind: label.format(**names, count=f"{(classes == kind).sum():,}")
        for kind, label in ARROW_LEGEND.items()
    }
    return _legend(study, [system, against], labels)


def _shafts(rows: pd.DataFrame, name: str, colour: str, width: float) -> dict[str, object]:
    """One path draws many shafts. As a line with gaps, each would be an element of the page."""
    ends = rows[["match score", "start", "end"]].to_numpy().tolist()
    path = "".join(f"M{x:.4f},{start:.4f}L{x:.4f},{end:.4f}" for x, start, end in ends)
    line = {"color": colour, "width": width}
    return {
        "type": "path",
        "name": name,
        "path": path,
        "visible": bool(path),
        "line": line,
        "layer": "between",
    }


def arrow_points(view: View) -> pd.DataFrame:
    """Where the heads of `arrows` put each sentence: its line, x, y and class."""
    table = by_sentence.arrows(view.study, view.system, view.start, view.tm, view.metric)
    return table.rename(columns={"match score": "x", "end": "y", "change": "class"})


def arrows(
    study: Evaluation,
    system: str | None = None,
    against: str | None = None,
    tm: str | None = None,
    metric: str = "chrf",
    with_text: bool = True,
) -> go.Figure:
    """Figure 2 of Knowles and Littell: arrows from `against` to `system`, with the largest moves in front.

    Beyond the 300 largest moves, a sentence is a dot where its arrow would end.
    """
    view = View.resolve(study, metric, system, tm, against)
    table = by_sentence.arrows(study, view.system, view.start, view.tm, metric)
    sizes = (table["end"] - table["start"]).abs().round(6)  # so that equal moves go by their lines
    table = table.assign(place=sizes.rank(method="first", ascending=False))
    table = table.sort_values("place")  # the legend shows the colour of a trace's first mark
    figure = _gain_figure(study, ARROW_AXIS.format(tm=view.tm), metric)
    legend = _pair_legend(study, view.system, view.start, table["change"])
    up, down = ("triangle-up", "triangle-down")[:: study.direction(metric)]
    span, shapes = table["match score"].max() - table["match score"].min(), []
    for change, head in ("better", up), ("worse", down), ("same", "circle"):
        rows, shade = table[table["change"] == change], CLASS_COLOURS[change]
        drawn, dots = rows[rows["place"] <= MAX_MARKS], rows[rows["place"] > MAX_MARKS]
        is_large = (drawn["place"] <= LARGEST_MOVES) & (change != "same")
        crowd = crowd_shapes(dots["match score"].to_numpy(), dots["end"].to_numpy(), shade, x_span=span)
        shapes += [shape | {"opacity": 0.25} for shape in crowd]
        if change != "same":
            shapes.append(_shafts(drawn[~is_large], change, faded(shade, 0.1), 1))
            shapes.append(_shafts(drawn[is_large], f"largest {change}", shade, 1.8))
        figure.add_scatter(
            x=drawn["match score"].to_numpy(),
            y=drawn["end"].to_numpy(),
            customdata=drawn["line"].tolist(),
            mode="markers",
            meta=change,
            name=plain(legend[change]),
            marker={
                "size": np.where(is_large, 10, 5),
                "color": np.where(is_large, shade, faded(shade, 0.35)).tolist(),
                "symbol": head,
                "opacity": 1,
                "line_width": 0,
            },
            unselected={"marker": {"color": faded(shade, 0.25), "opacity": 1}},
        )
        if drawn.empty:  # plotly leaves a trace without points out of the legend
            figure.data[-1].update(x=[None], y=[None], marker_size=5, marker_color=shade)
    figure.layout.shapes += tuple(shapes)
    figure.layout.legend.itemsizing = "constant"
    _quote_sources(study, figure, "match score", "MT minus TM", with_text)
    return figure


def paired_points(view: View) -> pd.DataFrame:
    """Where `paired_scores` puts each sentence: its line, x, y and class."""
    table = comparison.paired_scores(view.study, view.system, view.rival, view.metric).dropna()
    points = table.rename(columns={"against score": "x", "system score": "y"})
    lead = view.study.direction(view.metric) * (points["y"] - points["x"])
    classes = np.select([lead > comparison.TIE, lead < -comparison.TIE], ["better", "worse"], "same")
    return points.assign(**{"class": classes})


def paired_scores(
    study: Evaluation,
    system: str | None = None,
    against: str | None = None,
    metric: str = "chrf",
    with_text: bool = True,
) -> go.Figure:
    """One system's sentence scores against another's, with the diagonal where they tie."""
    view = View.resolve(study, metric, system, against=against)
    points, unit = paired_points(view), score_axis(study, metric, "Sentence")
    figure = _sentence_figure("", [short_name(study, view.system), unit])
    figure.layout.xaxis.title.text = f"{plain(short_name(study, view.rival))}<br>{plain(unit)}"
    figure.layout.margin.b = 76
    _add_classes(figure, points, _pair_legend(study, view.system, view.rival, points["class"]))
    if len(points):
        low, high = points[["x", "y"]].min(axis=None), points[["x", "y"]].max(axis=None)
        figure.add_shape(type="line", x0=low, y0=low, x1=high, y1=high, line={"color": GREY, "width": 1.5})
    _quote_sources(study, figure, "across", "up", with_text)
    return figure
