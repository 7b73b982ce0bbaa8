"""A screen figure laid out again for a paper's column, with its labels wrapped to fit."""

import math
import re
import textwrap
from typing import Any

import plotly.graph_objects as go

# Figures are laid out this wide and then shrunk, so that marks sized for a screen suit the page.
COLUMN_PIXELS = 440
_PLOT_PIXELS = 380  # the most height, unless rows of names need more
_FONT_PIXELS = 14  # 7.4 pt in print
_LINE_PIXELS = 19
_LINE_CHARACTERS = 52
_LABEL_CHARACTERS = 26


def _wrap(text: str | None, width: int) -> str | None:
    """Plotly never wraps by itself. Text that has other tags than line breaks stays as it is."""
    if not text or "<" in text.replace("<br>", "") or len(text) <= width:
        return text
    lines = [
        line for part in text.split("<br>") for line in textwrap.wrap(part, width, break_long_words=False)
    ]
    character = r"(?:&#?\w+;|.)"  # an escaped character must stay whole
    return "<br>".join(part for line in lines for part in re.findall(f"{character}{{1,{width}}}", line))


def _line_count(text: str | None) -> int:
    return text.count("<br>") + 1 if text else 0


def _place_legend(figure: go.Figure, characters: int) -> int:
    """Puts the legend under the plot, and returns how many lines it takes there."""
    entries = [
        trace for trace in figure.data if trace.name and getattr(trace, "showlegend", None) is not False
    ]
    if (
        figure.layout.showlegend is False
        or not entries
        or (len(entries) < 2 and not figure.layout.showlegend)
    ):
        return 0
    across = max(1, characters // (max(len(trace.name) for trace in entries) + 7))
    for trace in entries:
        trace.name = _wrap(trace.name, characters - 7)
    figure.update_legends(
        orientation="h", xref="container", x=0.01, xanchor="left", yref="container", y=0, yanchor="bottom",
        font_size=_FONT_PIXELS, title={"side": "top", "font_size": _FONT_PIXELS},
        maxheight=1, tracegroupgap=0,
    )  # fmt: skip
    lines = sum(_line_count(trace.name) for trace in entries)
    return math.ceil(lines / across) + _line_count(figure.layout.legend.title.text)


def _wrapped_categories(figure: go.Figure, letter: str) -> dict[str, str | None]:
    labels: list[object] = []
    for trace in figure.data:
        values = getattr(trace, letter, None)
        if values is not None:
            labels.extend(values)
        elif trace.type in ("box", "violin"):  # its name is its category
            labels.append(trace.name)
    texts = [label for label in dict.fromkeys(labels) if isinstance(label, str)]
    upright = _LINE_CHARACTERS // max(1, len(texts))  # if they fit side by side, they need not be turned
    width = min(upright, _LABEL_CHARACTERS) if letter == "x" and upright >= 12 else _LABEL_CHARACTERS
    return {text: _wrap(text, width) for text in texts}


def _fit_axes(figure: go.Figure, characters: int) -> int:
    """Wraps labels and titles, and returns the height that keeps wrapped rows apart."""
    across, down = _wrapped_categories(figure, "x"), _wrapped_categories(figure, "y")
    for axes, labels, room in (
        (figure.select_xaxes(), across, characters - 4),
        (figure.select_yaxes(), down, 36),
    ):
        for axis in axes:
            start, end = axis.domain or (0, 1)
            axis.update(automargin=True, tickfont_size=_FONT_PIXELS, labelalias=axis.labelalias or labels)
            axis.title.update(text=_wrap(axis.title.text, max(12, int(room * (end - start)))), standoff=6)
            axis.title.font.size = _FONT_PIXELS
            if axis.ticktext:  # already broken to stand upright
                axis.update(tickangle=0, tickfont_size=_FONT_PIXELS - 2)
    if any(_line_count(label) > 1 for label in across.values()):
        figure.update_xaxes(autotickangles=[0, 90])  # slanted lines would run into their neighbours
    tallest = max(map(_line_count, down.values()), default=0)
    return 60 + _LINE_PIXELS * len(down) * tallest if tallest > 1 else 0


def for_print(original: go.Figure) -> dict[str, Any]:
    """One column wide; two columns if three or more panels stand side by side."""
    figure = go.Figure(original)
    layout = figure.layout
    panels = len({axis.domain for axis in figure.select_xaxes() if axis.domain}) or 1
    columns = 2 if panels > 2 else 1
    characters = columns * _LINE_CHARACTERS
    legend_lines = _place_legend(figure, characters)
    tallest = max(_PLOT_PIXELS, 60 + _LINE_PIXELS * len(_wrapped_categories(figure, "y")))
    plot_height = max(min(layout.height or tallest, tallest), _fit_axes(figure, characters))

    headings = list(figure.select_annotations({"yref": "paper", "yanchor": "bottom"}))
    for heading in headings:
        heading.update(text=_wrap(heading.text, (characters - 8) // panels), font_size=_FONT_PIXELS)
    layout.title.update(
        text=_wrap(layout.title.text, characters), font_size=_FONT_PIXELS + 1, automargin=False
    )
    layout.title.update(
        xref="container", x=0.01, xanchor="left", yref="container", y=1, yanchor="top", pad_t=18
    )
    top_lines = _line_count(layout.title.text) + max((_line_count(h.text) for h in headings), default=0)
    layout.update(
        width=columns * COLUMN_PIXELS,
        height=plot_height + _LINE_PIXELS * (legend_lines + top_lines),
        margin={"l": 8, "r": 14, "b": 8, "t": 12 + _LINE_PIXELS * top_lines},
        font={"size": _FONT_PIXELS, "color": "#222"},
        paper_bgcolor="white",
    )
    layout.updatemenus = layout.sliders = ()

    printable = figure.to_dict()
    for trace in printable["data"]:
        if trace["type"] == "scattergl":  # WebGL would put a bitmap into SVG and PDF
            trace["type"] = "scatter"
    return printable
