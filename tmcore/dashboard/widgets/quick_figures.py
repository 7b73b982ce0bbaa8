"""Saves the browser from drawing each figure twice.

Streamlit hands plotly a figure, and then a copy of it. Plotly skips the copy only if it can tell that nothing
has changed, which it cannot for a template or a packed array.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import plotly.graph_objects as go

from tmcore.plots.theme import merged


def _arrays_in(properties: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, np.ndarray]]:
    for name, value in properties.items():
        if isinstance(value, dict):
            yield from _arrays_in(value, f"{prefix}{name}.")
        elif isinstance(value, np.ndarray):
            yield prefix + name, value


def _unpack_arrays(figure: go.Figure) -> None:
    for trace in figure.data:
        for path, array in _arrays_in(trace.to_plotly_json()):
            trace[path] = None  # or an equal value would be ignored
            trace[path] = array.tolist()


def _inline_template(layout: go.Layout) -> None:
    look, own = layout.template.layout.to_plotly_json(), layout.to_plotly_json()
    for name in {*look, *own}:
        usual = look.get(name.rstrip("0123456789"))  # a second axis looks like the first
        if isinstance(usual, dict):
            layout[name] = merged(usual, own.get(name, {}))
        elif name not in own:
            layout[name] = usual
    layout.template = None


@contextmanager
def drawn_once(figure: go.Figure) -> Iterator[go.Figure]:
    """Give the figure in the form to show. Afterwards it has its template again, which a download needs."""
    template = figure.layout.template.to_plotly_json()
    _unpack_arrays(figure)
    _inline_template(figure.layout)
    figure.layout.datarevision = 1
    yield figure
    figure.layout.template = template
