"""One look for every figure. Each colour reads on a light and on a dark page."""

import html
import re
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from tmcore.analysis.evaluation import Evaluation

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
BLUE, ORANGE = "#2585CC", "#E08600"  # the two that are being compared
GREY, QUIET = "#8A8F98", "#9AA3AF"  # rules and intervals; the systems that are not being compared
INK = "#30343B"  # text. On a dark page, the dashboard's style sheet makes exactly this colour light.
SPLIT_COLOURS = {"train": GREY, "dev": ORANGE, "test": BLUE, "all": "#009E73"}
MEMORY_DASHES = {"dev": "dot", "train": "dash", "all": "solid"}
_GRID, _CLEAR = "rgba(128,128,128,0.18)", "rgba(0,0,0,0)"

_AXIS = {
    "gridcolor": _GRID,
    "linecolor": _GRID,
    "zeroline": False,
    "automargin": True,
    "title": {"standoff": 10},
}
_TEMPLATE = {
    "layout": {
        "font": {"family": "Source Sans, Helvetica, Arial, sans-serif", "size": 13, "color": INK},
        "paper_bgcolor": _CLEAR,
        "plot_bgcolor": _CLEAR,
        "colorway": PALETTE,
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "hoverlabel": {"align": "left", "bgcolor": "white", "bordercolor": GREY, "font": {"color": "#222"}},
        "modebar": {"bgcolor": _CLEAR, "color": GREY, "activecolor": BLUE},
    }
}


def merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Apply `changes` to nested properties."""
    both = {key for key in changes if isinstance(changes[key], dict) and isinstance(base.get(key), dict)}
    return base | changes | {key: merged(base[key], changes[key]) for key in both}


def new_figure(x: str = "", y: str = "", height: int = 420, **layout: Any) -> go.Figure:
    """Always with our template, since importing streamlit changes plotly's default."""
    usual = {
        "template": _TEMPLATE,
        "height": height,
        # Room for the usual labels: when plotly has to widen a margin, it draws everything again.
        "margin": {"l": 72, "r": 20, "t": 46, "b": 66},
        "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom"},
        "xaxis": {"title": {"text": plain(x)}},
        "yaxis": {"title": {"text": plain(y)}},
        "hovermode": "closest",
    }
    return go.Figure(layout=merged(usual, layout))  # in half the time of `update_layout`


def plain(text: object) -> str:
    """Users' text as plotly shows it unchanged: no tags, no hover fields, no TeX."""
    return html.escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def wrapped(text: str, width: int) -> str:
    """Users' text as `plain` gives it, in lines of up to `width` characters. Plotly never wraps by itself."""
    lines = [""]
    for part in re.findall(rf"[^\s_/-]{{1,{width}}}[\s_/-]?|[\s_/-]", text):
        if lines[-1] and len(lines[-1] + part.rstrip()) > width:
            lines.append("")
        lines[-1] += part
    return "<br>".join(plain(line.strip()) for line in lines)


def score_axis(study: Evaluation, metric: str, level: str = "Corpus") -> str:
    """An axis title such as "Corpus TER (lower is better)"."""
    return f"{level} {study.label(metric)}" + ("" if study.direction(metric) > 0 else " (lower is better)")


def colour(study: Evaluation, name: str, chosen: Sequence[str] = ()) -> str:
    """Blue and orange for the two `chosen` names, and grey for the rest.

    Where nothing is chosen, a TM has the colour of its split.
    """
    if name in chosen:
        return (BLUE, ORANGE)[chosen.index(name)]
    memory = (study.tms | study.oracles).get(name)
    return SPLIT_COLOURS[memory] if memory and not chosen else QUIET


def faded(colour: str, opacity: float) -> str:
    return "rgba({}, {}, {}, {})".format(*bytes.fromhex(colour[1:]), opacity)


def line_style(study: Evaluation, name: str) -> dict[str, Any]:
    return {"color": colour(study, name), "dash": MEMORY_DASHES[study.tms.get(name, "all")], "width": 2.5}


def error_bars(middle: Any, low: Any, high: Any) -> dict[str, Any]:
    return {"array": high - middle, "arrayminus": middle - low, "color": GREY, "thickness": 1.3, "width": 3}


def add_rule(figure: go.Figure, axis: str, at: float, dash: str = "solid", colour: str = GREY) -> None:
    """A line across the plot where `axis` has the value `at`. Far quicker than plotly's `add_hline`."""
    across = "x" if axis == "y" else "y"
    ends = {f"{axis}0": at, f"{axis}1": at, f"{across}0": 0, f"{across}1": 1, f"{across}ref": "paper"}
    figure.add_shape(type="line", line={"color": colour, "width": 1.5, "dash": dash}, **ends)
