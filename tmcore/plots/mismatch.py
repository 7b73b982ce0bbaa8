"""Figures on how well the memories fit the test set."""

import math

import plotly.graph_objects as go

from tmcore.analysis import controls, mismatch, thresholds, train_use, vocabulary
from tmcore.analysis.evaluation import Evaluation
from tmcore.plots.names import short_names
from tmcore.plots.rows import interval_rows
from tmcore.plots.theme import (
    BLUE,
    SPLIT_COLOURS,
    add_rule,
    colour,
    faded,
    line_style,
    new_figure,
    plain,
    score_axis,
)
from tmcore.retrieval.options import MATCHER_LABELS

_NAMED_FILE_SHARE = 0.15  # a shorter file's name would run into its neighbour's


def control(study: Evaluation) -> go.Figure:
    """The gap of the leading control on each side, against the band in which a gap does not count."""
    table = controls.leading_gaps(controls.control(study))
    asked = [controls.CONTROLS[question] for question in table["control"]]
    names = [f"{side.capitalize()} ({getattr(study.corpus, f'{side}_lang')})" for side in table["side"]]
    if len(set(asked)) == 1:
        x = f"How much closer {asked[0].split} is to {asked[0].near} than to {asked[0].far}"
    else:
        x = "Gap in the best match"
    figure = interval_rows(names, table, "gap", f"{x} (chrF), with 95% interval", [BLUE] * len(names))
    for row, each in enumerate(asked):
        band = {"x0": -each.limit, "x1": each.limit, "y0": row - 0.5, "y1": row + 0.5}
        figure.add_shape(
            type="rect", fillcolor=faded(SPLIT_COLOURS["all"], 0.13), layer="below", line_width=0, **band
        )
    figure.add_annotation(x=0, y=1, yref="paper", yanchor="bottom", text="no real gap", showarrow=False)
    return figure.update_layout(height=200)


def train_stretches(study: Evaluation) -> go.Figure:
    """A strip along train, whose height is how often the lines there are a best match."""
    table, files = train_use.train_stretches(study), train_use.train_files(study)
    total = int(table["last line"].iloc[-1])
    figure = new_figure(
        "Line of train",
        "Matches per 1,000 lines",
        260,
        xaxis={"range": [0.5, total + 0.5], "tickformat": ","},
    )
    spans = table[["first line", "last line", "matches"]].to_numpy().tolist()
    figure.add_bar(
        x=(table["first line"] + table["last line"]) / 2,
        y=table["matches per 1,000 lines"],
        width=0.92 * (table["last line"] - table["first line"] + 1),
        marker={"color": BLUE, "line": {"width": 0}},
        customdata=[span[:2] for span in spans],
        hovertext=[f"Lines {first:,} to {last:,}: {count:,} matches" for first, last, count in spans],
        hoverinfo="text",
    )
    figure.update_yaxes(ticklabelstandoff=10)
    add_rule(figure, "y", 1000 * table["matches"].sum() / total, "dot")
    short = short_names(files["file"].tolist())
    for file, first, last in files[["file", "first line", "last line"]].to_numpy().tolist():
        if len(files) > 1 and last - first >= _NAMED_FILE_SHARE * total:
            add_rule(figure, "x", first - 0.5)
            add_rule(figure, "x", last + 0.5)
            heading = {"x": (first + last) / 2, "y": 1, "yref": "paper", "yanchor": "bottom"}
            figure.add_annotation(text=plain(short[file]), showarrow=False, **heading)
    return figure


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
    figure = new_figure("Pairs in the memory (log scale)", score_axis(study, metric), 380, showlegend=True)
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
    sizes = mismatch.size_curve(study, metric)["pairs"]
    powers = math.log10(sizes.max() / sizes.min())
    digits = (1, 2, 5) if powers < 2 else (1, 3) if powers < 3 else (1,)
    ticks = [digit * 10**power for power in range(len(str(sizes.max())) + 1) for digit in digits]
    return figure.update_xaxes(type="log", tickvals=ticks, tickformat=",")


def coverage(study: Evaluation, metric: str = "chrf", column: str = "percent") -> go.Figure:
    """For each threshold, the `percent` of sentences that are matched, or the TM's `score` on them."""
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
    memory, other = vocabulary.compared_splits(study, side, memory)
    table = vocabulary.telling_items(study, side, unit, memory).groupby("frequent in").head(8)
    figure = new_figure(
        unit.capitalize(), "Occurrences per 10,000", 360, xaxis_type="category", barmode="group"
    )
    for split in other, memory:
        rates = table["rate there"].where(table["frequent in"] == split, table["rate in the other"])
        figure.add_bar(
            x=table["item"].map(plain).str.replace(" U+", "<br>U+"),
            y=rates,
            name=split,
            marker_color=SPLIT_COLOURS[split],
        )
    return figure
