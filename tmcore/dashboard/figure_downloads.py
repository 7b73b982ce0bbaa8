"""Any figure on a page as SVG, PDF or PNG, at the width of a paper's column."""

import html
import re
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec

import plotly.graph_objects as go
import streamlit as st

from tmcore.errors import install_command
from tmcore.report.file_names import with_safe_names
from tmcore.report.images import IMAGE_FORMATS, figure_images


def can_draw_images() -> bool:
    """If not, it says what to install."""
    if not (found := find_spec("choreographer")):
        st.caption(f"For SVG, PDF and PNG files, run `{install_command('images')}`.")
    return bool(found)


def _image(draw: Callable[[], go.Figure], format: str) -> bytes:
    return figure_images({"figure": draw()}, [format])[f"figure.{format}"]


def download_figure(figure: go.Figure, name: str = "", draw: Callable[[], go.Figure] | None = None) -> None:
    """Offer a figure, or what `draw` returns in its place. An image is made only on a click.

    `name` is the file's, and by default comes from the axes.
    """
    titles = f"{figure.layout.yaxis.title.text or ''} {figure.layout.xaxis.title.text or ''}"
    name = name or html.unescape(re.sub("<[^>]*>", " ", titles))
    [stem] = with_safe_names({name: figure})
    with st.popover("Download figure", type="tertiary", key=f"figure {name}"):
        for format in IMAGE_FORMATS if can_draw_images() else ():
            st.download_button(
                format.upper(),
                partial(_image, draw or (lambda: figure), format),
                f"{stem}.{format}",
                key=f"figure {name}.{format}",
                on_click="ignore",
                type="tertiary",
            )
