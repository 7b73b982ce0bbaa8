"""A benchmark's results as figures."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from tmcore.benchmark import wording
from tmcore.benchmark.results import BenchmarkResults
from tmcore.metrics.specs import metric_decimals, metric_label
from tmcore.plots.names import text_width
from tmcore.plots.rows import heat_map
from tmcore.plots.theme import BLUE, GREY, new_figure, plain

_COLUMNS_WITH_NUMBERS = 12  # narrower cells hold only their marks
_CHARACTER_SHARE, _LINE_SHARE = 0.022, 0.075  # of the width and height of a plot in print


def _systems_in_order(results: BenchmarkResults, metric: str) -> list[str]:
    """The ranked ones, and then the rest by their mean lead."""
    rest = results.cells(metric).groupby("system")["lead"].mean().sort_values(ascending=False)
    return list(dict.fromkeys([*results.ranking(metric)["system"], *rest.index]))


def _described(cells: pd.DataFrame, metric: str, without_leaks: bool) -> pd.DataFrame:
    """Add each cell's `value`, that as a `number`, its `marks`, and the sentences to `hover`."""
    prefix, verdict = ("unleaked_", "without_leaks") if without_leaks else ("", "against_tm")
    places, changed = metric_decimals(metric), wording.is_changed_by_leaks(cells)
    cells = cells.assign(value=cells[f"{prefix}lead"].mask(cells["misaligned"]))
    added = []
    for cell, is_changed in zip(cells.to_dict("records"), changed, strict=True):
        marks = {}
        if cell["misaligned"]:
            marks[wording.MISALIGNED] = "Misaligned with the test set."
        if cell[verdict] == "within noise":
            marks[wording.NOISE] = "Within noise of the TM."
        if cell["against_floor"] in ("within noise", "worse"):
            marks[wording.UNDER_FLOOR] = "No better than a floor."
        if is_changed and not without_leaks:
            lead = f"{cell['unleaked_lead']:+z.{places}f}"
            marks[wording.LEAK] = f"Without leaks: {cell['without_leaks']} ({lead})."
        score = cell[f"{prefix}score"]
        scored = "no score" if pd.isna(score) else f"{score:.{places}f} {metric_label(metric)}"
        number = "" if pd.isna(cell["value"]) else f"{cell['value']:+z.{places}f}"
        said = f"{cell['system']} in {cell['direction']}: {scored}" + (f", lead {number}." if number else ".")
        added.append((number, "".join(marks), " ".join([said, *marks.values()])))
    return cells.join(pd.DataFrame(added, cells.index, ["number", "marks", "hover"]))


def leads(results: BenchmarkResults, metric: str, without_leaks: bool = False) -> go.Figure | None:
    """The heat map of systems by direction. A click on a cell gives its direction and any system."""
    cells = results.cells(metric)
    if cells["lead"].isna().all():
        return None
    order = {"system": _systems_in_order(results, metric), "direction": list(cells["direction"].unique())}
    rows, columns = "system", "direction"
    if len(order[columns]) > max(_COLUMNS_WITH_NUMBERS, len(order[rows])):
        rows, columns = columns, rows
    cells = _described(cells, metric, without_leaks)
    has_room = len(order[columns]) <= _COLUMNS_WITH_NUMBERS
    cells["text"] = (cells["number"] + " " + cells["marks"]).str.strip() if has_room else cells["marks"]
    grid = cells.assign(name=cells["system"]).pivot(index=rows, columns=columns)
    values, texts, hovers, names = (
        grid[part].loc[order[rows], order[columns]] for part in ("value", "text", "hover", "name")
    )
    clicked = names.fillna("").stack()
    return heat_map(
        values,
        texts.fillna(""),
        f"Lead over the TM ({metric_label(metric)})",
        middle=0,
        customdata=list(map(list, zip(clicked.index.get_level_values("direction"), clicked, strict=True))),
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


def _label_sides(x: np.ndarray, y: np.ndarray, names: Sequence[str]) -> list[str | None]:
    """For marks at these shares of the plot, put each name on a side that is free, or else nowhere."""
    taken = list(zip(x, x, y, strict=True))  # the left, right and height of each mark, and then of each name

    def is_free(start: float, end: float, up: float) -> bool:
        level = [(left, right) for left, right, height in taken if abs(height - up) < _LINE_SHARE]
        return start >= 0 and end <= 1 and not any(start < right and left < end for left, right in level)

    sides: list[str | None] = []
    for across, up, name in zip(x, y, names, strict=True):
        width, step = _CHARACTER_SHARE * (text_width(name) + 1), 1.1 * _LINE_SHARE
        places = {
            "middle right": (across, across + width, up),
            "middle left": (across - width, across, up),
            "top center": (across - width / 2, across + width / 2, up + step),
            "bottom center": (across - width / 2, across + width / 2, up - step),
        }
        side = next((side for side, place in places.items() if is_free(*place)), None)
        sides.append(side)
        if side:
            taken.append(places[side])
    return sides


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
    low, high = np.log10([sizes.min(), sizes.max()])
    margin = max(0.2 * (high - low), 0.03)
    labelled = "best system" if table["best system"].notna().any() else "best TM"
    scores = table[["best system", "best TM"]].stack()
    across = (np.log10(sizes) - low + margin) / (high - low + 2 * margin)
    up = table[labelled].to_numpy() / (scores.max() - scores.min() or 1)
    sides = _label_sides(across, up, table["direction"].tolist())
    for column, colour, symbol in ("best system", BLUE, "circle"), ("best TM", GREY, "diamond"):
        figure.add_scatter(
            x=sizes.tolist(),
            y=table[column].tolist(),
            name=column,
            mode="markers+text" if column == labelled else "markers",
            marker={"color": colour, "size": 10, "symbol": symbol},
            text=[name if side else "" for name, side in zip(names, sides, strict=True)],
            textposition=[side or "middle right" for side in sides],
            hovertext=names,
            cliponaxis=False,
            hovertemplate="%{hovertext}: %{y:.3~f} with %{x:,} pairs",
        )
    digits = 1 if high - low > 0.5 else 2
    ticks = np.unique([float(f"{size:.{digits}g}") for size in np.logspace(low, high, 5)]).tolist()
    axis = {"type": "log", "range": [low - margin, high + margin], "tickvals": ticks, "tickformat": ",d"}
    return figure.update_layout(xaxis=axis)
