"""Figures with a row for each name, which read as well with twenty names as with three."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.faults.inspection import misaligned
from tmcore.plots.names import short_name, short_names, text_width
from tmcore.plots.theme import (
    BLUE,
    GREY,
    ORANGE,
    add_rule,
    error_bars,
    faded,
    new_figure,
    plain,
    wrapped,
)

MISALIGNED_MARK = "†"

_CHARACTER_PIXELS, _NARROW_PIXELS = 7.2, 3.9
_NARROW = frozenset(" .,:()/-fijlrt")
_HEADING_CHARACTERS = 96  # the room for all column headings of a heat map, side by side
_NARROWEST_HEADING = 7  # with less room than this, headings are turned


def _widest(texts: Iterable[str]) -> int:
    """Estimate the width of the widest text, in pixels."""

    def pixels(character: str) -> float:
        return _NARROW_PIXELS if character in _NARROW else _CHARACTER_PIXELS * text_width(character)

    return round(max((sum(map(pixels, text)) for text in texts), default=0))


def row_labels(names: Sequence[str]) -> list[str]:
    """The `y` values that put marks on the rows of these names."""
    short = short_names(names)
    return [plain(short[name]) for name in names]


def rows_figure(names: Sequence[str], x: str = "") -> go.Figure:
    """An empty figure with a row for each name, the first on top. `x` is the title of the axis."""
    row_height = 34 if len(names) <= 8 else 21
    axis = {
        "type": "category",
        "categoryarray": row_labels(names),
        "range": [len(names) - 0.5, -0.5],
        "dtick": 1,
        "showgrid": False,
        "ticklabelstandoff": 6,
    }
    margin = {"l": 24 + _widest(short_names(names).values()), "t": 46, "b": 56}
    return new_figure(x, height=102 + row_height * max(2, len(names)), yaxis=axis, margin=margin)


def system_rows(study: Evaluation, names: Sequence[str]) -> list[str]:
    """The names of rows for these TMs and systems: short, and the same in all of the study's figures."""
    return [short_name(study, name) for name in names]


def mark_rows(figure: go.Figure, study: Evaluation, names: Sequence[str], chosen: Sequence[str] = ()) -> None:
    """Set the `chosen` names in bold, and put a dagger after misaligned systems."""
    slipped, aliases = misaligned(study), {}
    for name, label in zip(names, row_labels(system_rows(study, names)), strict=True):
        if name in chosen or name in slipped:
            shown = f"<b>{label}</b>" if name in chosen else label
            aliases[label] = f"{shown} {MISALIGNED_MARK}" if name in slipped else shown
    figure.layout.yaxis.labelalias = aliases
    figure.layout.margin.l += 10


def misaligned_note(study: Evaluation) -> str:
    """What a caption ends with, to explain the daggers of `mark_rows`."""
    meaning = "A stretch of its lines translates other test lines, so its scores say little."
    return f" {MISALIGNED_MARK} Misaligned. {meaning}" if misaligned(study) else ""


def add_row_texts(figure: go.Figure, texts: Sequence[str]) -> None:
    """Write a text to the right of each row. Unlike a label inside a bar, it always has room."""
    if "yaxis2" not in figure.layout:  # plotly draws only an axis that has a trace
        figure.add_trace({"type": "scatter", "x": [None], "y": [None], "yaxis": "y2", "showlegend": False})
    axis = {
        "type": "linear",
        "anchor": "x",
        "overlaying": "y",
        "side": "right",
        "range": [len(texts) - 0.5, -0.5],
        "tickvals": list(range(len(texts))),
        "ticktext": list(map(plain, texts)),
        "showgrid": False,
        "ticklabelstandoff": 6,
        "fixedrange": True,
    }
    figure.layout.yaxis2 = axis
    figure.layout.margin.r = 20 + _widest(texts)


def interval_rows(
    names: Sequence[str], table: pd.DataFrame, column: str, x: str, colours: Sequence[str]
) -> go.Figure:
    """Estimates with the intervals in the table's `low` and `high`, against a line at zero."""
    figure = rows_figure(names, x)
    figure.add_scatter(
        y=row_labels(names),
        x=table[column],
        mode="markers",
        marker={"color": colours, "size": 11},
        error_x=error_bars(table[column], table["low"], table["high"]),
        hovertemplate="%{y}: %{x:+.3~f}<extra></extra>",
        showlegend=False,
    )
    add_rule(figure, "x", 0)
    return figure


def _colour_scale(values: np.ndarray, middle: float | None) -> dict[str, Any]:
    """See-through colours, so that a cell's text reads on a light and on a dark page."""
    if middle is None:
        return {"colorscale": [[0, faded(BLUE, 0.05)], [1, faded(BLUE, 0.7)]]}
    reach = float(np.nanmax(np.abs(values - middle), initial=0)) or 1
    scale = [[0, faded(ORANGE, 0.7)], [0.499, faded(ORANGE, 0.05)], [0.5, faded(GREY, 0.08)]]
    scale += [[0.501, faded(BLUE, 0.05)], [1, faded(BLUE, 0.7)]]
    return {"colorscale": scale, "cmin": middle - reach, "cmax": middle + reach}


def _column_axis(headings: Sequence[str]) -> dict[str, Any]:
    room = _HEADING_CHARACTERS // max(1, len(headings))
    if room >= _NARROWEST_HEADING:
        ticks = ["<br>".join(wrapped(line, room) for line in text.split("\n")) for text in headings]
    else:
        ticks = row_labels([text.replace("\n", ", ") for text in headings])
    return {
        "tickvals": list(range(len(headings))),
        "ticktext": ticks,
        "autotickangles": [0, -90],
        "range": [-0.5, len(headings) - 0.5],
        "side": "top",
        "showgrid": False,
    }


def heat_map(
    values: pd.DataFrame,
    texts: pd.DataFrame,
    colour_title: str,
    middle: float | None = None,
    x: str = "",
    customdata: Sequence[Any] | None = None,
    hover: Sequence[str] | None = None,
) -> go.Figure:
    """A table whose cells are coloured by `values` and show `texts`.

    The index and columns of `values` name the rows and columns; a heading may hold line breaks. With a
    `middle`, values above it are blue and those below are orange. `customdata` and `hover` have an item for
    each cell, row by row. By default, `customdata` is a cell's row and column, counted from 0.
    """
    names, headings = list(map(str, values.index)), list(map(str, values.columns))
    row, column = np.divmod(np.arange(values.size), len(headings))
    numbers, labels = values.to_numpy(float).ravel(), row_labels(names)
    shown = list(map(plain, texts.to_numpy().ravel()))
    said = hover or [
        f"{names[r]}, {headings[c]}: {texts.iat[r, c]}" for r, c in zip(row, column, strict=True)
    ]
    blank = np.nanmin(numbers, initial=0) if middle is None else middle
    bar = {"title": {"text": wrapped(colour_title, 14)}, "thickness": 10, "outlinewidth": 0, "nticks": 5}
    figure = rows_figure(names, x)
    # Bars make the cells, since plotly's own heat map is a bitmap in print and cannot be selected.
    figure.add_bar(
        orientation="h",
        y=[labels[r] for r in row],
        base=column - 0.49,
        x=np.full(values.size, 0.98),
        width=0.92,
        marker={"color": np.nan_to_num(numbers, nan=blank), "colorbar": bar, "line": {"width": 0}}
        | _colour_scale(numbers, middle),
        customdata=np.column_stack([row, column]).tolist() if customdata is None else list(customdata),
        hovertext=[wrapped(text, 60) for text in said],
        hoverinfo="text",
        showlegend=False,
    )
    if any(shown):
        place = {"x": column, "y": [labels[r] for r in row]}
        figure.add_scatter(
            mode="text", text=shown, textfont_size=12, hoverinfo="skip", showlegend=False, **place
        )
    axis = _column_axis(headings)
    top = 24 + 17 * max((tick.count("<br>") + 1 for tick in axis["ticktext"]), default=0) + (30 if x else 0)
    height = max(figure.layout.height - 92, 150) + top
    return figure.update_layout(xaxis=axis, height=height, margin={"t": top, "b": 10, "r": 150})
