"""A benchmark's results as figures."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from tmcore.benchmark import wording
from tmcore.benchmark.results import BenchmarkResults
from tmcore.metrics.specs import metric_decimals, metric_label
from tmcore.plots.rows import heat_map
from tmcore.plots.theme import BLUE, GREY, new_figure, plain


def _systems_in_order(results: BenchmarkResults, metric: str) -> list[str]:
    """The ranked ones, and then the rest by their mean lead."""
    rest = results.cells(metric).groupby("system")["lead"].mean().sort_values(ascending=False)
    return list(dict.fromkeys([*results.ranking(metric)["system"], *rest.index]))


def _described(cells: pd.DataFrame, metric: str, without_leaks: bool) -> pd.DataFrame:
    """Add each cell's `value`, its `text` with marks, and the sentence to `hover`."""
    prefix, verdict = ("unleaked_", "without_leaks") if without_leaks else ("", "against_tm")
    places, changed = metric_decimals(metric), wording.is_changed_by_leaks(cells)
    texts, hovers = [], []
    for cell, is_changed in zip(cells.to_dict("records"), changed, strict=True):
        score, lead = cell[f"{prefix}score"], cell[f"{prefix}lead"]
        marks = {}
        if cell[verdict] == "within noise":
            marks[wording.NOISE] = "Within noise of the TM."
        if cell["against_floor"] in ("within noise", "worse"):
            marks[wording.UNDER_FLOOR] = "No better than a floor."
        if is_changed and not without_leaks:
            marks[wording.LEAK] = (
                f"Without leaks: {cell['without_leaks']} ({cell['unleaked_lead']:+.{places}f})."
            )
        number = "" if pd.isna(lead) else f"{lead:+z.{places}f}"
        if cell["misaligned"]:
            number, marks = "", {wording.MISALIGNED: "Misaligned with the test set."}
        texts.append(f"{number} {''.join(marks)}".strip())
        scored = "no score" if pd.isna(score) else f"{score:.{places}f} {metric_label(metric)}"
        hovers.append(" ".join([f"{cell['system']} in {cell['direction']}: {scored}.", *marks.values()]))
    return cells.assign(value=cells[f"{prefix}lead"].mask(cells["misaligned"]), text=texts, hover=hovers)


def leads(results: BenchmarkResults, metric: str, without_leaks: bool = False) -> go.Figure | None:
    """The heat map of systems by direction. A click on a cell gives its direction and any system."""
    cells = results.cells(metric)
    if cells["lead"].isna().all():
        return None
    systems, directions = _systems_in_order(results, metric), list(cells["direction"].unique())
    grid = _described(cells, metric, without_leaks).pivot(index="system", columns="direction")
    values, texts, hovers = (grid[name].loc[systems, directions] for name in ("value", "text", "hover"))
    present = set(zip(cells["direction"], cells["system"], strict=True))
    clicks = [[each, name if (each, name) in present else ""] for name in systems for each in directions]
    return heat_map(
        values,
        texts.fillna(""),
        f"Lead over the TM ({metric_label(metric)})",
        middle=0,
        customdata=clicks,
        hover=hovers.fillna("No output.").to_numpy().ravel().tolist(),
    )


def scores_by_size(results: BenchmarkResults, metric: str) -> pd.DataFrame:
    """Each direction that has a train split, with its best system's and best TM's score without leaks."""
    cells = results.cells(metric).query("not misaligned")
    rows = [
        (
            each.name,
            each.summary["sizes"]["train"],
            results.best(cells.loc[cells["direction"] == each.name, "unleaked_score"], metric),
            results.best(each.scores(metric, "TM", unleaked=True), metric),
        )
        for each in results.finished
        if "train" in each.summary["sizes"]
    ]
    return pd.DataFrame(rows, columns=["direction", "train", "best system", "best TM"])


def by_size(results: BenchmarkResults, metric: str) -> go.Figure | None:
    """Scores against the size of train, with a line from each direction's TM to its best system."""
    table = scores_by_size(results, metric).sort_values("train", kind="stable")
    if table.empty:
        return None
    lower = " (lower is better)" if results.sign(metric) < 0 else ""
    figure = new_figure("Training pairs (log scale)", f"{metric_label(metric)} without leaks{lower}")
    sizes, names = table["train"].to_numpy(), list(map(plain, table["direction"]))
    gaps = np.full(len(table), np.nan)
    figure.add_scatter(
        x=np.column_stack([sizes, sizes, gaps]).ravel().tolist(),
        y=np.column_stack([table["best TM"], table["best system"], gaps]).ravel().tolist(),
        mode="lines",
        line={"color": GREY, "width": 1},
        hoverinfo="skip",
        showlegend=False,
    )
    # A pair's two directions share a size, so their names go on opposite sides.
    sides = np.where(table.groupby("train").cumcount() % 2, "middle left", "middle right").tolist()
    labelled = "best system" if table["best system"].notna().any() else "best TM"
    for column, colour, symbol in ("best system", BLUE, "circle"), ("best TM", GREY, "diamond"):
        figure.add_scatter(
            x=sizes.tolist(),
            y=table[column].tolist(),
            name=column,
            mode="markers+text" if column == labelled else "markers",
            marker={"color": colour, "size": 10, "symbol": symbol},
            text=names,
            textposition=sides,
            cliponaxis=False,
            hovertemplate="%{text}: %{y:.3~f} with %{x:,} pairs",
        )
    low, high = np.log10([sizes.min(), sizes.max()])
    margin = max(0.1 * (high - low), 0.03)
    ticks = np.unique([float(f"{size:.2g}") for size in np.logspace(low, high, 5)]).tolist()
    axis = {"type": "log", "range": [low - margin, high + margin], "tickvals": ticks, "tickformat": ",d"}
    return figure.update_layout(xaxis=axis)
