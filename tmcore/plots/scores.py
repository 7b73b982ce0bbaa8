"""Figures of corpus scores. A mark's `customdata` is the name of its TM or system."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from tmcore.analysis import comparison, thresholds
from tmcore.analysis.baselines import intervals
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.faults.inspection import misaligned
from tmcore.analysis.ranking import ranking as ranking_table
from tmcore.analysis.view import View
from tmcore.plots.names import short_name
from tmcore.plots.rows import add_row_texts, interval_rows, mark_rows, row_labels, rows_figure, system_rows
from tmcore.plots.theme import (
    BLUE,
    GREY,
    INK,
    ORANGE,
    QUIET,
    add_rule,
    colour,
    error_bars,
    faded,
    new_figure,
    plain,
    score_axis,
    wrapped,
)

_BAND = faded(GREY, 0.16)


def score_text(score: float, decimals: int) -> str:
    return "–" if np.isnan(score) else f"{score:z.{decimals}f}"


def score_column(scores: Iterable[float], decimals: int) -> list[str]:
    """Scores whose decimal points line up when they are set one under the other."""
    texts = [score_text(score, decimals) for score in scores]
    width = max(map(len, texts), default=0)
    return [text.rjust(width, "\N{FIGURE SPACE}") for text in texts]


def _tooltips(table: pd.DataFrame, decimals: int) -> list[str]:
    """For a table of score, low and high by name. They give the whole name, which a row may shorten."""
    return [
        f"{wrapped(str(name), 60)}<br>{score_text(score, decimals)}"
        f" ({score_text(low, decimals)} to {score_text(high, decimals)})"
        for name, score, low, high in table[["score", "low", "high"]].itertuples()
    ]


def _add_legend_entry(figure: go.Figure, name: str, **look: object) -> None:
    """Explain a shape, which has no entry of its own."""
    figure.add_trace({"type": "scatter", "x": [None], "y": [None], "name": plain(name), **look})


def _add_tm_line(figure: go.Figure, view: View, shade: str) -> None:
    if view.study.tms and not np.isnan(score := view.study.corpus_scores(view.metric, [view.tm])[0]):
        add_rule(figure, "x", score, "dash", shade)
        line = {"color": shade, "dash": "dash", "width": 1.5}
        _add_legend_entry(figure, f"{view.tm}: {score_text(score, view.decimals)}", mode="lines", line=line)


def _add_floor_band(figure: go.Figure, view: View, scores: pd.Series) -> None:
    """Shade the scores that are no better than the best floor. `scores` are those that the figure shows."""
    if not view.floor or np.isnan(floor := view.study.corpus_scores(view.metric, [view.floor])[0]):
        return
    worst = min(0, floor) if view.study.direction(view.metric) > 0 else 1.03 * max(floor, scores.max())
    band = {"x0": worst, "x1": floor, "y0": 0, "y1": 1, "yref": "paper", "layer": "below", "line_width": 0}
    figure.add_shape(type="rect", name="floor", fillcolor=_BAND, **band)
    marker = {"symbol": "square", "size": 14, "color": faded(GREY, 0.3)}
    name = f"Floor, without translating: {score_text(floor, view.decimals)}"
    _add_legend_entry(figure, name, mode="markers", marker=marker)


def _score_rows(view: View, names: Sequence[str], chosen: Sequence[str]) -> go.Figure:
    x = f"{score_axis(view.study, view.metric)}, with 95% interval"
    figure = rows_figure(system_rows(view.study, names), x)
    mark_rows(figure, view.study, names, chosen)
    figure.layout.legend.update(itemclick=False, itemdoubleclick=False)
    figure.layout.showlegend = True
    return figure


def baseline_names(view: View) -> list[str]:
    """The rows of `baselines`: the TMs and then the systems, each best first."""
    study = view.study
    tms = study.ranked(list(study.tms), view.metric) if study.tms else []
    return [*tms, *(view.ranked_systems if study.systems else [])]


def baselines(study: Evaluation, metric: str = "chrf") -> go.Figure:
    """Table 4 as bars with 95% intervals, over the band of the floors. A TM's oracle is its ceiling."""
    view = View.resolve(study, metric)
    table, names, slipped = (
        intervals(study, metric).set_index("name"),
        baseline_names(view),
        misaligned(study),
    )
    best = view.system if study.systems and view.system not in slipped else ""
    chosen, shown = [best, view.tm if study.tms else ""], table.loc[names]
    figure = _score_rows(view, names, chosen)
    figure.add_bar(
        y=row_labels(system_rows(study, names)),
        x=shown["score"],
        orientation="h",
        width=0.62,
        marker_color=[
            colour(study, name, chosen) if name in chosen else faded(QUIET, 0.25 if name in slipped else 0.7)
            for name in names
        ],
        marker_line_width=0,
        error_x=error_bars(shown["score"], shown["low"], shown["high"]) | {"color": INK},
        customdata=names,
        hovertext=_tooltips(shown, view.decimals),
        hoverinfo="text",
        showlegend=False,
    )
    add_row_texts(figure, score_column(shown["score"], view.decimals))
    _add_floor_band(figure, view, shown["high"])
    _add_tm_line(figure, view, ORANGE)
    if study.tms:
        figure.add_scatter(
            y=list(study.tms),
            x=table.loc[list(study.oracles), "score"],
            name="Oracle: the best possible look-up",
            mode="markers",
            marker={"symbol": "diamond-open", "size": 10, "color": GREY, "line_width": 2},
            customdata=list(study.oracles),
            hovertext=_tooltips(table.loc[list(study.oracles)], view.decimals),
            hoverinfo="text",
        )
    return figure


def ranking(study: Evaluation, metric: str = "chrf") -> go.Figure:
    """The systems in rank order with 95% intervals. Every other significance cluster is shaded."""
    view, table = View.resolve(study, metric), ranking_table(study, metric).set_index("system")
    names, chosen = table.index.tolist(), table.dropna(subset="rank").index[:2].tolist()
    figure = _score_rows(view, names, chosen)
    figure.add_scatter(
        y=row_labels(system_rows(study, names)),
        x=table["score"],
        mode="markers",
        marker={
            "color": [colour(study, name, chosen) for name in names],
            "symbol": np.where(table["misaligned"], "circle-open", "circle"),
            "size": 10,
        },
        error_x=error_bars(table["score"], table["low"], table["high"]),
        customdata=names,
        hovertext=_tooltips(table, view.decimals),
        hoverinfo="text",
        showlegend=False,
    )
    texts, bands = score_column(table["score"], view.decimals), []
    for cluster, rows in table.reset_index().groupby("cluster").groups.items():
        for row in rows:
            texts[row] += f"   cluster {cluster}"
        if cluster % 2:
            place = {"x0": 0, "x1": 1, "xref": "paper", "y0": rows[0] - 0.5, "y1": rows[-1] + 0.5}
            bands.append({"type": "rect", "fillcolor": _BAND, "layer": "below", "line_width": 0, **place})
    figure.layout.shapes = bands
    add_row_texts(figure, texts)
    _add_tm_line(figure, view, GREY)
    return figure


def comparisons(
    study: Evaluation, metric: str = "chrf", against: str | None = None, test: str = "randomisation"
) -> go.Figure:
    """Each system minus the baseline, with its paired interval and its verdict."""
    view = View.resolve(study, metric, against=against)
    table = comparison.comparisons(study, metric, against, test).set_index("system")
    names = [name for name in view.ranked_systems if name in table.index]
    table, rival = table.loc[names], short_name(study, view.against)
    x = f"{score_axis(study, metric)} minus that of {rival}"
    shades = [{"better": BLUE, "worse": ORANGE}.get(verdict, QUIET) for verdict in table["verdict"]]
    figure = interval_rows(system_rows(study, names), table, "delta", x, shades)
    figure.data[0].customdata = names
    figure.layout.margin.t = 10
    mark_rows(figure, study, names)
    add_row_texts(figure, table["verdict"].tolist())
    return figure


def head_to_head(study: Evaluation, system: str | None = None, metric: str = "chrf") -> go.Figure:
    """One system's wins, ties and losses against each other one. `customdata` is rival and outcome."""
    view, slipped = View.resolve(study, metric, system), misaligned(study)
    rivals = [*([view.tm] if study.tms else []), *view.ranked_systems]
    rivals = [name for name in rivals if name != view.system]
    counted = [] if view.system in slipped else [name for name in rivals if name not in slipped]
    table = comparison.head_to_head(study, metric, [view.system, *rivals])
    table = table[table["system"] == view.system].set_index("against").reindex(counted)
    figure = rows_figure(system_rows(study, rivals), f"Sentences, by {study.label(metric)}")
    mark_rows(figure, study, rivals)
    outcomes = {
        "wins": (f"{short_name(study, view.system)} wins", BLUE),
        "ties": ("ties", faded(QUIET, 0.6)),
        "losses": ("loses", ORANGE),
    }
    for outcome, (label, shade) in outcomes.items():
        figure.add_bar(
            y=row_labels(system_rows(study, counted)),
            x=table[outcome],
            orientation="h",
            name=plain(label),
            marker={"color": shade, "line_width": 0},
            customdata=[[name, outcome] for name in counted],
            hovertemplate=f"%{{x:,}} {outcome} against %{{y}}<extra></extra>",
        )
    counts = {
        name: " / ".join(f"{count:,.0f}" for count in row)
        for name, *row in table[list(outcomes)].itertuples()
    }
    add_row_texts(figure, [counts.get(name, "no count") for name in rivals])
    return figure.update_layout(barmode="stack", legend_traceorder="normal")


def hybrid(
    study: Evaluation, system: str | None = None, tm: str | None = None, metric: str = "chrf"
) -> go.Figure:
    """The score of taking the TM above each threshold and MT below it."""
    view = View.resolve(study, metric, system, tm)
    curve = thresholds.hybrid_curve(study, view.system, view.tm, metric)
    figure = new_figure("Lowest match score at which the TM is taken", score_axis(study, metric), 380)
    figure.add_scatter(
        x=curve["threshold"],
        y=curve["score"],
        name="The two together",
        mode="lines",
        line={"color": INK, "width": 2.5},
        customdata=curve["threshold"].tolist(),
        hovertemplate=f"From a match score of %{{x}}: %{{y:.{view.decimals + 1}f}}<extra></extra>",
    )
    for name, shade in (view.system, BLUE), (view.tm, ORANGE):
        figure.add_scatter(
            x=[0, 100],
            y=study.corpus_scores(metric, [name]) * 2,
            name=f"{plain(short_name(study, name))} alone",
            mode="lines",
            line={"color": shade, "dash": "dash", "width": 1.5},
            hoverinfo="skip",
        )
    return figure
