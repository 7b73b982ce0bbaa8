"""A screen figure laid out again for a paper's column, with its labels wrapped to fit."""

import html
import math
from typing import Any

import plotly.graph_objects as go

from tmcore.plots.names import LONGEST, text_width
from tmcore.plots.theme import wrapped

# Figures are laid out this wide and then shrunk, so that marks sized for a screen suit the page.
COLUMN_PIXELS = 440
_PLOT_PIXELS = 380  # the most height, unless rows of names need more
_FONT_PIXELS = 14  # 7.4 pt in print
_LINE_PIXELS = 19
_LINE_CHARACTERS = 52  # across one column
_UPRIGHT_TITLE_CHARACTERS = 36
_FEWEST_CHARACTERS = 12  # narrower lines are harder to read than turned ones


def _wrap(text: str | None, width: int) -> str | None:
    """Wrap text that is already escaped. Text that has other tags than line breaks stays as it is."""
    if not text or "<" in text.replace("<br>", "") or len(html.unescape(text)) <= width:
        return text
    return "<br>".join(wrapped(html.unescape(line), width) for line in text.split("<br>"))


def _line_count(text: str | None) -> int:
    return text.count("<br>") + 1 if text else 0


def _place_legend(figure: go.Figure, characters: int) -> int:
    """Put the legend under the plot, and return how many lines it takes there."""
    entries = [
        trace for trace in figure.data if trace.name and getattr(trace, "showlegend", None) is not False
    ]
    is_shown = len(entries) > 1 if figure.layout.showlegend is None else figure.layout.showlegend
    if not (is_shown and entries):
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


def _categories(figure: go.Figure, letter: str) -> list[str]:
    """The texts that label the x or the y axis."""
    labels: list[object] = []
    for trace in figure.data:
        values = getattr(trace, letter, None)
        if values is not None:
            labels.extend(values)
        elif trace.type in ("box", "violin"):  # its name is its category
            labels.append(trace.name)
    return [label for label in dict.fromkeys(labels) if isinstance(label, str)]


def _fit_axis(axis: Any, labels: dict[str, str | None], title_characters: int) -> None:
    start, end = axis.domain or (0, 1)
    title = _wrap(axis.title.text, max(_FEWEST_CHARACTERS, int(title_characters * (end - start))))
    axis.title.update(text=title, standoff=6, font_size=_FONT_PIXELS)
    axis.update(automargin=True, labelalias=labels | (axis.labelalias or {}))
    axis.tickfont.size = _FONT_PIXELS - 2 if axis.ticktext else _FONT_PIXELS


def _fit_rows(figure: go.Figure) -> tuple[int, int]:
    """Fit the y axes. Return the height that keeps their rows apart, and their labels' characters."""
    rows = {text: _wrap(text, LONGEST) for text in _categories(figure, "y")}
    for axis in figure.select_yaxes():
        _fit_axis(axis, rows, _UPRIGHT_TITLE_CHARACTERS)
    tallest = max(map(_line_count, rows.values()), default=0)
    widest = max((text_width(html.unescape(text)) for text in rows), default=0)
    return 70 + _LINE_PIXELS * len(rows) * tallest, min(widest, LONGEST)


def _fit_columns(figure: go.Figure, characters: int) -> int:
    """Fit the x axes into `characters`. Return the lines that the headings of a heat map take."""
    texts = _categories(figure, "x")
    each = characters // max(1, len(texts))
    width = min(each, LONGEST) if each >= _FEWEST_CHARACTERS else LONGEST
    columns = {text: _wrap(text, width) for text in texts}
    for axis in figure.select_xaxes():
        _fit_axis(axis, columns, characters - 4)
    if any(_line_count(label) > 1 for label in columns.values()):
        figure.update_xaxes(autotickangles=[0, 90])  # slanted lines would run into their neighbours
    return max(map(_line_count, figure.layout.xaxis.ticktext or ()), default=0)


def _place_titles(figure: go.Figure, characters: int, panels: int) -> int:
    """Wrap the figure's title and its panels' headings, and return the lines that they take."""
    headings = list(figure.select_annotations({"yref": "paper", "yanchor": "bottom"}))
    for heading in headings:
        heading.update(text=_wrap(heading.text, (characters - 8) // panels), font_size=_FONT_PIXELS)
    title = figure.layout.title
    title.update(text=_wrap(title.text, characters), font_size=_FONT_PIXELS + 1, automargin=False)
    title.update(xref="container", x=0.01, xanchor="left", yref="container", y=1, yanchor="top", pad_t=18)
    return _line_count(title.text) + max((_line_count(heading.text) for heading in headings), default=0)


def _has_colour_bar(figure: go.Figure) -> bool:
    markers = (trace.to_plotly_json().get("marker", {}) for trace in figure.data)
    return any("colorbar" in marker for marker in markers)


def for_print(original: go.Figure) -> dict[str, Any]:
    """Lay a figure out one column wide. Panels side by side, and heat maps, take two columns."""
    figure = go.Figure(original)
    panels = len({axis.domain for axis in figure.select_xaxes() if axis.domain}) or 1
    columns = 2 if panels > 1 or _has_colour_bar(figure) else 1
    characters = columns * _LINE_CHARACTERS
    rows_height, row_characters = _fit_rows(figure)
    heading_lines = _fit_columns(figure, characters - row_characters)
    legend_lines = _place_legend(figure, characters)
    top_lines = _place_titles(figure, characters, panels)
    plot_height = max(min(figure.layout.height or _PLOT_PIXELS, _PLOT_PIXELS), rows_height)
    figure.layout.update(
        width=columns * COLUMN_PIXELS,
        height=plot_height + _LINE_PIXELS * (legend_lines + top_lines + heading_lines),
        margin={"l": 8, "r": 14, "b": 8, "t": 12 + _LINE_PIXELS * top_lines},
        font={"size": _FONT_PIXELS, "color": "#222"},
        paper_bgcolor="white",
    )
    figure.layout.updatemenus = figure.layout.sliders = ()

    printable = figure.to_dict()
    for trace in printable["data"]:
        if trace["type"] == "scattergl":  # WebGL would put a bitmap into SVG and PDF
            trace["type"] = "scatter"
    return printable
