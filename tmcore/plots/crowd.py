"""Thousands of points, drawn as quickly as a few hundred.

A browser needs a tenth of a millisecond for each mark. So only some points get marks of their own, and the
rest, the crowd, are drawn as a few paths.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from tmcore.plots.theme import faded

MAX_MARKS = 300
CROWD = "crowd"  # the name of the crowd's shapes

_REGIONS = (20, 14)  # each region that holds a point gets a mark, so that a click anywhere finds one
_DOTS = (110, 90)  # the crowd's points snap to this grid, which bounds the size of its paths
_DOT_WIDTH = 0.012  # as a share of the figure's
_OPACITY_FROM_COUNT = {1: 0.45, 2: 0.6, 4: 0.75, 10: 0.95}


def _cells(x: np.ndarray, y: np.ndarray, grid: tuple[int, int]) -> np.ndarray:
    """The number of the grid cell that each point lies in."""
    column, row = (
        ((values - values.min()) / (np.ptp(values) or 1) * (count - 1)).round().astype(int)
        for values, count in zip((x, y), grid, strict=True)
    )
    return column * grid[1] + row


def _marked(x: np.ndarray, y: np.ndarray, marks: int) -> np.ndarray:
    """The positions of the points that get marks: one from each region in turn, sparse regions first."""
    if len(x) <= marks:
        return np.arange(len(x))
    cells = _cells(x, y, _REGIONS)
    turn = pd.Series(cells).groupby(cells).cumcount()
    return np.sort(np.lexsort([np.bincount(cells)[cells], turn])[:marks])


def crowd_shapes(
    x: np.ndarray, y: np.ndarray, colour: str, axis: str = "", x_span: float | None = None
) -> list[dict[str, Any]]:
    """Points as small squares, darker where several coincide. `x_span` is the width of the figure's data."""
    if not len(x):
        return []
    _, first, counts = np.unique(_cells(x, y, _DOTS), return_index=True, return_counts=True)
    half = (x_span or np.ptp(x) or 1) * _DOT_WIDTH / 2
    level = np.digitize(counts, list(_OPACITY_FROM_COUNT)) - 1
    shapes = []
    for position, opacity in enumerate(_OPACITY_FROM_COUNT.values()):
        dots = first[level == position]
        corners = np.column_stack([x[dots] - half, y[dots], x[dots] + half]).tolist()
        if path := "".join(f"M{left:.4f},{middle:.4f}H{right:.4f}" for left, middle, right in corners):
            line = {"color": faded(colour, opacity), "width": 4}
            place = {"xref": f"x{axis}", "yref": f"y{axis}", "layer": "between"}
            shapes.append({"type": "path", "name": CROWD, "path": path, "line": line, **place})
    return shapes


def add_points(
    figure: go.Figure,
    x: Any,
    y: Any,
    colour: str,
    name: str,
    lines: Any = None,
    hover: Sequence[str] | np.ndarray | None = None,
    marks: int = MAX_MARKS,
    axis: str = "",
    x_span: float | None = None,
    **trace: Any,
) -> None:
    """Add one class of points: a trace of up to `marks` of them, and the rest as the crowd.

    A mark's `customdata` comes from `lines`, and its hover text from `hover`, which must be escaped. `axis`
    is "2" for a second panel. Other keywords go to the trace.
    """
    x, y = np.asarray(x, float), np.asarray(y, float)
    marked = _marked(x, y, marks)
    rest = np.delete(np.arange(len(x)), marked)
    figure.add_trace(
        {
            "type": "scatter",
            "mode": "markers",
            "name": name,
            "x": x[marked],
            "y": y[marked],
            "xaxis": f"x{axis}",
            "yaxis": f"y{axis}",
            "customdata": None if lines is None else np.asarray(lines)[marked].tolist(),
            "text": None if hover is None else [hover[position] for position in marked],
            "hoverinfo": "skip" if hover is None and lines is None else "text",
            # See-through colours: a browser draws marks with an opacity of their own several times slower.
            "marker": {"size": 5 if len(rest) else 7, "color": faded(colour, 0.7)},
            "unselected": {"marker": {"color": faded(colour, 0.25), "opacity": 1}},
        }
        | trace
    )
    if len(rest):
        figure.layout.shapes += tuple(crowd_shapes(x[rest], y[rest], colour, axis, x_span or np.ptp(x)))


def inside(
    x: np.ndarray, y: np.ndarray, outline_x: Sequence[float], outline_y: Sequence[float]
) -> np.ndarray:
    """Tell which points lie inside an outline: a polygon, or a box given by two opposite corners."""
    if len(outline_x) == 2:
        return (min(outline_x) <= x) & (x <= max(outline_x)) & (min(outline_y) <= y) & (y <= max(outline_y))
    corners = list(zip(outline_x, outline_y, strict=True))
    is_inside = np.zeros(len(x), bool)
    for (x0, y0), (x1, y1) in zip(corners, [*corners[1:], *corners[:1]], strict=True):
        if y0 != y1:  # a ray to the right of an inside point crosses the outline an odd number of times
            is_inside ^= ((y0 > y) != (y1 > y)) & (x < x0 + (y - y0) * (x1 - x0) / (y1 - y0))
    return is_inside
