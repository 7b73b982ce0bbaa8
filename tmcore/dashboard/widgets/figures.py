"""Figures on a page."""

from collections.abc import Callable
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from tmcore.dashboard.figure_downloads import download_figure
from tmcore.dashboard.widgets.prose import show_caption
from tmcore.dashboard.widgets.quick_figures import drawn_once

_SELECTING_TOOLS = [["select2d", "lasso2d", "zoom2d", "resetScale2d"]]


def show_figure(
    figure: go.Figure,
    key: str = "",
    caption: str = "",
    name: str = "",
    for_download: Callable[[], go.Figure | None] | None = None,
) -> None:
    """Show a figure over its caption and its downloads.

    Args:
        key: Makes its clicks and outlines picks under this key.
        name: That of the downloaded file.
        for_download: Draws the figure to download, if that is not the shown one.
    """
    config: dict[str, Any] = {"displayModeBar": False}
    if figure.layout.dragmode in ("select", "lasso"):
        config = {"modeBarButtons": _SELECTING_TOOLS}
    elif figure.layout.dragmode is None:
        figure.layout.dragmode = False  # a slip of the hand must not zoom into rows of names
    if key:
        figure.layout.meta = key
    with drawn_once(figure) as shown:
        st.plotly_chart(shown, theme=None, config=config, alt=caption or None)
    with st.container(horizontal=True):
        show_caption(caption)
        download_figure(figure, name, for_download)
