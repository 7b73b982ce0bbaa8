"""One look for every figure, and one colour for each system."""

import html
from itertools import cycle
from typing import Any

import plotly.graph_objects as go

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.remembering import remembered

# Okabe and Ito's palette, then Tol's: both stay apart for colour-blind readers, on light and dark.
PALETTE = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
    "#999933",
    "#AA4499",
    "#44AA99",
    "#7F6FD0",
)
MEMORY_COLOURS = {"dev": "#B39A6E", "train": "#93A5BC", "all": "#68707C"}
MEMORY_DASHES = {"dev": "dot", "train": "dash", "all": "solid"}
PINK, CYAN, GREY = "#E7469B", "#12A9C7", "#8A8F98"
_GRID = "rgba(128,128,128,0.18)"
_MAX_SVG_POINTS = 5000

_AXIS = {
    "gridcolor": _GRID,
    "linecolor": _GRID,
    "zeroline": False,
    "automargin": True,
    "title": {"standoff": 10},
}
_TEMPLATE = {
    "layout": {
        "font": {"family": "Source Sans Pro, Helvetica, Arial, sans-serif", "size": 13, "color": "#30343B"},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "colorway": PALETTE,
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "hoverlabel": {"align": "left"},
    }
}


def new_figure(x: str = "", y: str = "", height: int = 420, **layout: Any) -> go.Figure:
    """Always with our template, since importing streamlit changes plotly's default."""
    figure = go.Figure(
        layout={
            "template": _TEMPLATE,
            "height": height,
            # Room for the usual labels: when plotly has to widen a margin, it draws everything again.
            "margin": {"l": 72, "r": 20, "t": 44, "b": 66},
            "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom"},
            "xaxis": {"title": {"text": plain(x)}},
            "yaxis": {"title": {"text": plain(y)}},
            "hovermode": "closest",
        }
    )
    return figure.update_layout(layout) if layout else figure


def plain(text: object) -> str:
    """Users' text as plotly shows it unchanged: no tags, no hover fields, no TeX."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


@remembered
def _system_colours(study: Evaluation) -> dict[str, str]:
    """Where colours must repeat, the best systems get different ones."""
    systems = study.systems if len(study.systems) <= len(PALETTE) else study.ranked(study.systems)
    return dict(zip(systems, cycle(PALETTE)))


def colour(study: Evaluation, name: str) -> str:
    if memory := (study.tms | study.oracles).get(name):
        return MEMORY_COLOURS[memory]
    return _system_colours(study)[name]


def faded(colour: str, opacity: float) -> str:
    return "rgba({}, {}, {}, {})".format(*bytes.fromhex(colour[1:]), opacity)


def ink_on(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return "black" if 0.3 * red + 0.6 * green + 0.1 * blue > 135 else "white"


def line_style(study: Evaluation, name: str) -> dict[str, Any]:
    return {"color": colour(study, name), "dash": MEMORY_DASHES[study.tms.get(name, "all")], "width": 2.5}


def scatter_type(points: int) -> str:
    """WebGL only where SVG would be slow, since not every browser has it."""
    return "scattergl" if points > _MAX_SVG_POINTS else "scatter"


def error_bars(middle: Any, low: Any, high: Any) -> dict[str, Any]:
    return {"array": high - middle, "arrayminus": middle - low, "color": GREY, "thickness": 1.3, "width": 3}


def add_rule(figure: go.Figure, axis: str, at: float, dash: str = "solid", colour: str = GREY) -> None:
    """A line across the plot where `axis` has the value `at`. Far quicker than plotly's `add_hline`."""
    across = "x" if axis == "y" else "y"
    ends = {f"{axis}0": at, f"{axis}1": at, f"{across}0": 0, f"{across}1": 1, f"{across}ref": "paper"}
    figure.add_shape(type="line", line={"color": colour, "width": 1.5, "dash": dash}, **ends)
