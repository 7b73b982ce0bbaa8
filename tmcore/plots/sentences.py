"""Figures with a mark for each test sentence. A mark's `customdata` is its line number."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from tmcore.analysis import comparison
from tmcore.analysis import sentences as by_sentence
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.remembering import remembered
from tmcore.analysis.view import View
from tmcore.plots.theme import CYAN, GREY, PINK, add_rule, colour, faded, new_figure, plain, scatter_type
from tmcore.retrieval.options import MATCHER_LABELS

_HOVER_CHARACTERS = 70


@remembered
def _openings(study: Evaluation) -> np.ndarray:
    cut = (
        text if len(text) <= _HOVER_CHARACTERS else f"{text[:_HOVER_CHARACTERS]}…"
        for text in study.corpus.test.source
    )
    return np.array(list(map(plain, cut)), object)


def _marks(
    study: Evaluation, rows: pd.DataFrame, x: str, y: str, with_text: bool, shade: str, symbol: str = "circle"
) -> dict[str, Any]:
    sentences = len(study.corpus.test)
    quoted = "<br>%{text}" if with_text else ""
    return {
        "type": scatter_type(sentences),
        "mode": "markers",
        "x": rows[x].to_numpy(),
        "y": rows[y].to_numpy(),
        "customdata": rows["line"].tolist(),
        "text": _openings(study)[rows["line"].to_numpy() - 1] if with_text else None,
        "hovertemplate": f"Line %{{customdata}}, {y} %{{y:.3~g}}, {x} %{{x:.3~g}}{quoted}<extra></extra>",
        # See-through colours: a browser draws marks with an opacity of their own several times slower.
        "marker": {"size": 8 if sentences <= 1500 else 6, "color": faded(shade, 0.7), "symbol": symbol},
        "unselected": {"marker": {"color": faded(shade, 0.15), "opacity": 1}},
    }


def _gain_figure(study: Evaluation, tm: str, metric: str) -> go.Figure:
    x = f"Source match score ({MATCHER_LABELS[study.settings.match]}, 0–100)"
    figure = new_figure(
        x, f"MT minus {tm} (sentence {study.label(metric)})", 480, dragmode="select", xaxis_showgrid=True
    )
    add_rule(figure, "y", 0)
    return figure.update_layout(showlegend=True)


def gains(
    study: Evaluation,
    system: str | None = None,
    tm: str | None = None,
    metric: str = "chrf",
    with_text: bool = True,
) -> go.Figure:
    """Figure 1 of Knowles and Littell: MT minus TM over the source match score."""
    view = View.resolve(study, metric, system, tm)
    system, tm = view.system, view.tm
    table = by_sentence.gains(study, system, tm, metric).dropna()
    figure = _gain_figure(study, tm, metric)
    for name, phrase, is_good in (system, "at least as good", True), (tm, "better", False):
        rows = table[table["MT at least as good"] == is_good]
        marks = _marks(study, rows, "match score", "MT minus TM", with_text, colour(study, name))
        figure.add_trace(marks | {"name": f"{plain(name)} {phrase}: {len(rows) / max(1, len(table)):.1%}"})
    return figure


def arrows(
    study: Evaluation,
    system: str | None = None,
    against: str | None = None,
    tm: str | None = None,
    metric: str = "chrf",
    with_text: bool = True,
) -> go.Figure:
    """Figure 2 of Knowles and Littell: arrows from `against` to `system`, pink where it gains."""
    table = by_sentence.arrows(study, system, against, tm, metric)
    figure = _gain_figure(study, View.resolve(study, metric, tm=tm).tm, metric)
    up, down = ("triangle-up", "triangle-down")[:: study.direction(metric)]
    for change, shade, head in ("better", PINK, up), ("worse", CYAN, down), ("same", GREY, "circle"):
        rows = table[table["change"] == change]
        # One path draws all shafts. As a line with gaps, each would be an element of the page.
        ends = rows[["match score", "start", "end"]].to_numpy().tolist()
        path = "".join(f"M{x:.4f},{start:.4f}L{x:.4f},{end:.4f}" for x, start, end in ends)
        line = {"color": faded(shade, 0.4), "width": 1}
        figure.add_shape(type="path", name=change, path=path, visible=bool(path), line=line, layer="between")
        rows = rows.rename(columns={"end": "MT minus TM"})
        heads = _marks(study, rows, "match score", "MT minus TM", with_text, shade, head)
        figure.add_trace(heads | {"name": f"{change.capitalize()}: {len(rows):,}", "legendgroup": change})
    figure.layout.legend.update(itemclick=False, itemdoubleclick=False)  # it could hide only the heads
    return figure


def paired_scores(
    study: Evaluation,
    system: str | None = None,
    against: str | None = None,
    metric: str = "chrf",
    with_text: bool = True,
) -> go.Figure:
    """One system's sentence scores against another's, with the diagonal where they tie."""
    view = View.resolve(study, metric, system, against=against)
    system, against = view.system, view.rival
    table = comparison.paired_scores(study, system, against, metric).dropna()
    x, y = (f"{name} (sentence {study.label(metric)})" for name in (against, system))
    figure = new_figure(x, y, 480, dragmode="select", xaxis_showgrid=True)
    figure.add_trace(_marks(study, table, "against score", "system score", with_text, colour(study, system)))
    if len(table):
        scores = table[["system score", "against score"]].to_numpy()
        low, high = scores.min(), scores.max()
        figure.add_shape(type="line", x0=low, y0=low, x1=high, y1=high, line={"color": GREY, "width": 1.5})
    return figure
