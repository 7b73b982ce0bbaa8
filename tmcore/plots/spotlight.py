"""Marks on a scatter of sentences: which are listed, and which are starred."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from tmcore.plots.crowd import add_points
from tmcore.plots.sentences import CLASS_COLOURS
from tmcore.plots.theme import INK

_DIMMED = 0.18
_MARKS_IN_A_CLASS = 50
_TOOLTIP = {"hovertemplate": "Line %{customdata}<extra></extra>", "showlegend": False}


def _bring_forward(figure: go.Figure, listed: pd.DataFrame) -> None:
    for trace in figure.data:
        if trace.meta in CLASS_COLOURS:
            trace.opacity = 2 * _DIMMED
    for shape in figure.layout.shapes:
        if shape.type == "path":
            shape.opacity = _DIMMED
    for kind, rows in listed.groupby("class"):
        look: dict[str, Any] = {"marks": _MARKS_IN_A_CLASS, "meta": "listed", **_TOOLTIP}
        add_points(figure, rows["x"], rows["y"], CLASS_COLOURS[str(kind)], "listed", rows["line"], **look)


def add_spotlight(
    figure: go.Figure, points: pd.DataFrame, listed: np.ndarray, starred: Collection[int]
) -> None:
    """Dim all but the `listed` lines, and mark the starred ones. `points` has each line's x, y and class."""
    is_listed = points["line"].isin(listed)
    if not is_listed.all():
        _bring_forward(figure, points[is_listed])
    if len(rows := points[points["line"].isin(starred)]):
        place = {"x": rows["x"].tolist(), "y": rows["y"].tolist(), "customdata": rows["line"].tolist()}
        marker = {"symbol": "star", "size": 10, "color": INK}
        figure.add_scatter(mode="markers", meta="starred", marker=marker, **place, **_TOOLTIP)
