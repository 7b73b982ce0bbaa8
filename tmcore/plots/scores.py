"""Figures of corpus scores."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from tmcore.analysis import comparison, thresholds, vocabulary
from tmcore.analysis import slices as grouped
from tmcore.analysis.baselines import intervals
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.view import View
from tmcore.plots.theme import (
    CYAN,
    GREY,
    PINK,
    add_rule,
    colour,
    error_bars,
    ink_on,
    line_style,
    new_figure,
    plain,
)

MAX_GROUPS_SHOWN = 12
MAX_SYSTEMS_IN_BARS = 10


def _rows_figure(names: Sequence[str], x: str, row_height: int = 34) -> go.Figure:
    """A row a name, the first on top."""
    axis = {"type": "category", "categoryarray": list(map(plain, names)), "autorange": "reversed", "dtick": 1}
    return new_figure(
        x, height=120 + row_height * len(names), yaxis=axis | {"showgrid": False}, xaxis_showgrid=True
    )


def _score_axis(study: Evaluation, metric: str) -> str:
    return f"Corpus {study.label(metric)}" + ("" if study.direction(metric) > 0 else " (lower is better)")


def baselines(study: Evaluation, metric: str = "chrf") -> go.Figure:
    """Table 4 as bars with 95% intervals. Each TM's oracle stands beyond it as a ceiling."""
    view = View.resolve(study, metric)
    table = intervals(study, metric).set_index("name")
    names = [*study.tms, *(study.ranked(study.systems, metric) if study.systems else [])]
    shown, number = table.loc[names], f"%{{x:.{view.decimals}f}}"
    figure = _rows_figure(names, f"{_score_axis(study, metric)}, with 95% interval")
    figure.add_bar(
        y=list(map(plain, names)),
        x=shown["score"],
        orientation="h",
        marker_color=[colour(study, name) for name in names],
        error_x=error_bars(shown["score"], shown["low"], shown["high"]),
        texttemplate=number,
        insidetextanchor="start",
        insidetextfont={"size": 14, "weight": 600, "color": [ink_on(colour(study, name)) for name in names]},
        textangle=0,
        hovertemplate=f"%{{y}}: {number}<extra></extra>",
        showlegend=False,
    )
    if study.tms:
        figure.add_scatter(
            y=list(study.tms),
            x=table.loc[list(study.oracles), "score"],
            name="Oracle"
            + (
                ", under the same threshold"
                if study.memories.matcher("target").threshold
                else ": the ceiling of that memory"
            ),
            mode="markers",
            marker={"symbol": "diamond-open", "size": 11, "color": GREY, "line_width": 2},
            hovertemplate=f"Oracle: {number}<extra></extra>",
            showlegend=True,
        )
        if not np.isnan(best := table.loc[view.tm, "score"]):
            add_rule(figure, "x", best, "dash")
    return figure


def interval_rows(
    names: Sequence[str], table: pd.DataFrame, column: str, x: str, colours: Sequence[str]
) -> go.Figure:
    """Estimates with their intervals, against a line at zero."""
    figure = _rows_figure(names, x)
    figure.add_scatter(
        y=list(map(plain, names)),
        x=table[column],
        mode="markers",
        marker={"color": colours, "size": 13},
        error_x=error_bars(table[column], table["low"], table["high"]),
        hovertemplate="%{y}: %{x:+.3~f}<extra></extra>",
    )
    add_rule(figure, "x", 0)
    return figure


def comparisons(
    study: Evaluation, metric: str = "chrf", against: str | None = None, test: str = "randomisation"
) -> go.Figure:
    """Each system minus the baseline, with its paired interval."""
    table = comparison.comparisons(study, metric, against, test).sort_values(
        "delta", ascending=study.direction(metric) < 0
    )
    names = table["system"].tolist()
    x = f"{study.label(metric)} minus {''.join(table['against'][:1])}, with 95% interval"
    return interval_rows(names, table, "delta", x, [colour(study, name) for name in names])


def head_to_head(study: Evaluation, system: str | None = None, metric: str = "chrf") -> go.Figure:
    """One system's wins, ties and losses against each other one."""
    system = View.resolve(study, metric, system).system
    table = comparison.head_to_head(study, metric)
    table = table[table["system"] == system]
    figure = _rows_figure(table["against"].tolist(), f"Sentences, by {study.label(metric)}")
    for column, verb, shade in ("wins", "wins", PINK), ("ties", "ties", GREY), ("losses", "loses", CYAN):
        names = table["against"].map(plain)
        label = f"{plain(system)} {verb}"
        figure.add_bar(
            y=names, x=table[column], orientation="h", name=label, marker_color=shade, texttemplate="%{x}"
        )
    return figure.update_layout(barmode="stack", legend_traceorder="normal")


def _grouped_bars(study: Evaluation, table: pd.DataFrame, counted: str, x: str, y: str) -> go.Figure:
    """Of many systems, the best by chrF. A bar's `customdata` is its group's position in the table."""
    hidden = study.ranked(study.systems)[MAX_SYSTEMS_IN_BARS:] if study.systems else []
    table = table[~table["name"].isin(hidden)]
    position = pd.factorize(table["group"])[0]
    ticks = [
        f"{plain(group)}<br>{count:,} {counted}"
        for group, count in zip(table["group"], table[counted], strict=True)
    ]
    table = table.assign(position=position, tick=ticks)[position < MAX_GROUPS_SHOWN]
    figure = new_figure(x, y, 460, xaxis_type="category", barmode="group", bargap=0.22)
    bars = [
        {
            "type": "bar",
            "x": rows["tick"].tolist(),
            "y": rows["score"].to_numpy(),
            "customdata": rows["position"].tolist(),
            "name": plain(name),
            "marker": {"color": colour(study, name)},
            "error_y": error_bars(*rows[["score", "low", "high"]].to_numpy().T) if "low" in rows else None,
            "hovertemplate": f"{plain(name)}: %{{y:.3~f}}<extra></extra>",
        }
        for name, rows in table.groupby("name", sort=False)
    ]
    return figure.add_traces(bars)


def slices(
    study: Evaluation,
    by: str = "length",
    metric: str = "chrf",
    edges: Sequence[int] | None = None,
    unit: str | None = None,
    tm: str | None = None,
) -> go.Figure:
    """Corpus scores by length, match band or label."""
    titles = {
        "length": f"Source length ({unit or grouped.length_unit(study)})",
        "match": "Source match score",
    }
    x, y = titles.get(by, by.removeprefix("label:")), f"{_score_axis(study, metric)}, with 95% interval"
    return _grouped_bars(study, grouped.slices(study, by, metric, edges, unit, tm), "sentences", x, y)


def word_accuracy(study: Evaluation, names: Sequence[str] | None = None) -> go.Figure:
    """The share of reference words produced, by training frequency."""
    x = f"Times the word occurs in {next(iter(study.memories.splits), 'train')}"
    return _grouped_bars(
        study, vocabulary.word_accuracy(study, names), "words", x, "Reference words produced (%)"
    )


def hybrid(
    study: Evaluation, system: str | None = None, tm: str | None = None, metric: str = "chrf"
) -> go.Figure:
    """The score of taking the TM above each threshold and MT below it."""
    view = View.resolve(study, metric, system, tm)
    system, tm = view.system, view.tm
    curve = thresholds.hybrid_curve(study, system, tm, metric)
    figure = new_figure("Lowest match score at which the TM is taken", _score_axis(study, metric))
    label = f"{tm} above, {plain(system)} below"
    figure.add_scatter(
        x=curve["threshold"], y=curve["score"], name=label, mode="lines", line=line_style(study, system)
    )
    for name, dash in (system, "dot"), (tm, "dash"):
        line = {"color": colour(study, name), "dash": dash, "width": 1.5}
        alone = study.corpus_scores(metric, [name])
        figure.add_scatter(x=[0, 100], y=alone * 2, name=f"{plain(name)} alone", mode="lines", line=line)
    return figure
