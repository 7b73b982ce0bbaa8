"""Figures on how well the memories fit the test set."""

import plotly.graph_objects as go

from tmcore.analysis import mismatch, thresholds, vocabulary
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.memories import SIDES
from tmcore.analysis.mismatch import DEV_CONTROL, GAP
from tmcore.plots.scores import interval_rows
from tmcore.plots.theme import PALETTE, colour, line_style, new_figure, plain
from tmcore.retrieval.options import MATCHER_LABELS


def control(study: Evaluation) -> go.Figure:
    """How much closer the test set is to dev than to an equal-sized sample of train, on each side."""
    table = mismatch.control(study).set_index(["control", "side"]).loc[DEV_CONTROL].loc[list(SIDES)]
    names = [f"Source ({study.corpus.source_lang})", f"Target ({study.corpus.target_lang})"]
    x = "How much closer dev is than train (chrF), with 95% interval"
    figure = interval_rows(names, table, "gap", x, PALETTE[:1] * 2)
    band = {"x0": -GAP, "x1": GAP, "y0": 0, "y1": 1, "yref": "paper", "layer": "below", "line_width": 0}
    figure.add_shape(type="rect", fillcolor="rgba(0,158,115,0.13)", **band)
    figure.add_annotation(x=0, y=1, yref="paper", yanchor="bottom", text="no real gap", showarrow=False)
    return figure.update_layout(height=230, yaxis={"autorange": False, "range": [1.5, -0.5]})


def match_distribution(study: Evaluation, side: str = "source") -> go.Figure:
    """How the best match scores are spread in each memory."""
    table = mismatch.match_distribution(study)
    x = f"Best {side} match ({MATCHER_LABELS[study.settings.match]}, 0–100)"
    figure = new_figure(x, height=120 + 70 * len(study.tms), showlegend=False, violingap=0.1)
    for name, scores in table[table["side"] == side].groupby("name", sort=False)["score"]:
        shape = {"box_visible": True, "points": False, "spanmode": "hard", "hoveron": "violins", "width": 0.9}
        figure.add_violin(
            x=scores.round(2), name=name, line={"color": colour(study, name), "width": 1.5}, **shape
        )
    return figure.update_layout(xaxis={"range": [0, 100.5], "showgrid": True}, yaxis_autorange="reversed")


def size_curve(study: Evaluation, metric: str = "chrf") -> go.Figure:
    """TM quality against memory size. A dev set that fits train lies on train's curve."""
    figure = new_figure(
        "Pairs in the memory (log scale)", f"Corpus {study.label(metric)}", 380, showlegend=True
    )
    for name, rows in mismatch.size_curve(study, metric).groupby("name", sort=False):
        is_curve = len(rows) > 1
        figure.add_scatter(
            x=rows["pairs"],
            y=rows["score"],
            name=f"Random parts of {study.tms[name]}" if is_curve else name,
            mode="lines+markers" if is_curve else "markers",
            line=line_style(study, name),
            marker={"size": 8} if is_curve else {"size": 16, "symbol": "star"},
        )
    return figure.update_xaxes(
        type="log", tickvals=mismatch.size_curve(study, metric)["pairs"].unique(), tickformat=","
    )


def coverage(study: Evaluation, metric: str = "chrf", column: str = "percent") -> go.Figure:
    """Against the threshold: the `percent` of sentences matched, or the TM's `score` on them."""
    y = (
        "Test sentences matched (%)"
        if column == "percent"
        else f"Corpus {study.label(metric)} on those sentences"
    )
    figure = new_figure("Match threshold (0–100)", y, 340, showlegend=True, xaxis_range=[0, 100])
    table = thresholds.coverage(study, metric)
    for name in study.tms:
        rows = table[table["name"] == name]
        figure.add_scatter(
            x=rows["threshold"],
            y=rows[column],
            name=name,
            mode="lines",
            line=line_style(study, name),
            customdata=rows["sentences"],
            hovertemplate="%{y:.3~f} (%{customdata} sentences)",
        )
    return figure


def differences(
    study: Evaluation, side: str = "target", unit: str = "character", memory: str | None = None
) -> go.Figure:
    """The rates of the items that most set a memory and the test set apart."""
    memory = memory or next(iter(study.corpus.splits))
    table = vocabulary.telling_items(study, side, unit, memory).groupby("frequent in").head(8)
    figure = new_figure(
        unit.capitalize(), "Occurrences per 10,000", 360, xaxis_type="category", barmode="group"
    )
    for split, shade in ("test", PALETTE[0]), (memory, colour(study, f"TM ({memory})")):
        rates = table["rate there"].where(table["frequent in"] == split, table["rate in the other"])
        figure.add_bar(
            x=table["item"].map(plain).str.replace(" U+", "<br>U+"), y=rates, name=split, marker_color=shade
        )
    return figure
