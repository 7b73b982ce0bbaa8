"""The map as a figure. Both sides share one plane, with the target side to the right of the source side."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.memories import SIDES
from tmcore.analysis.remembering import remembered
from tmcore.analysis.sentence_map.colouring import BY_GAIN, BY_SPLIT, colour_values
from tmcore.analysis.sentence_map.points import points
from tmcore.analysis.sentence_map.regions import labelled_regions
from tmcore.analysis.view import View
from tmcore.plots.names import short_name, short_names, text_width
from tmcore.plots.theme import BLUE, GREY, ORANGE, PALETTE, SPLIT_COLOURS, faded, new_figure, plain, wrapped

ALL_SPLITS = ("train", "dev", "test")
_REACH = 1.05  # a side's frame. Its points lie between -1 and 1.
_SIDE_STEP = 2.16  # from the middle of one side to that of the next
_HOVER_CHARACTERS, _HOVER_WIDTH = 150, 50
_CLEAR_GAIN = 0.25  # of the gains' standard deviation: a smaller one is shown as about level
_OTHERS = "#8C6D46"
_MOST_LABELS, _LABEL_CHARACTERS = 6, 22
_CHARACTER_WIDTH, _LABEL_HEIGHT = 0.052, 0.17  # on the plane, in a figure as small as a printed one


@dataclass(frozen=True)
class Layer:
    """The points of one colour."""

    name: str  # in the legend
    colour: str
    members: np.ndarray  # whether each point is in it


@remembered
def placed_points(study: Evaluation, sides: Sequence[str] = SIDES) -> pd.DataFrame:
    """The points of these sides as the figure places them. `position` is a point's place in its own side."""
    tables = [
        points(study, side).assign(side=side, x=points(study, side)["x"] + number * _SIDE_STEP)
        for number, side in enumerate(sides)
    ]
    return pd.concat(tables).rename_axis("position").reset_index()


def mismatch_map(
    study: Evaluation,
    side: str | None = None,
    colour_by: str = BY_SPLIT,
    system: str | None = None,
    metric: str | None = None,
    quoted: Collection[str] = ALL_SPLITS,
) -> go.Figure:
    """A sample of each split as points, with sentences that are spelt alike close together.

    Args:
        side: source or target. By default both are shown.
        colour_by: split, file, `label:NAME`, or "MT minus TM" for `system` under `metric`.
        quoted: The splits whose sentences show on hovering. With none, the regions get no labels either.
    """
    sides = [side] if side else SIDES
    table, figure = placed_points(study, sides), _frame(study, sides, with_labels=bool(quoted))
    hover = np.where(table["split"].isin(quoted), _hover_texts(study, sides), "") if quoted else None
    for layer in _layers(View.resolve(study, metric, system), sides, colour_by):
        has_text = hover is not None and hover[layer.members].any()
        figure.add_scatter(
            x=table["x"][layer.members].to_numpy(np.float32),
            y=table["y"][layer.members].to_numpy(np.float32),
            mode="markers",
            name=plain(layer.name),
            marker={"color": _see_through(layer.colour), "size": 4},
            text=hover[layer.members] if hover is not None and has_text else None,
            hoverinfo="text" if has_text else "skip",
        )
    return figure


def selectable_map(view: View, colour_by: str, selected: Sequence[int] = ()) -> go.Figure:
    """The same map with each colour as one path, which a browser draws far quicker than marks.

    The page's style sheet must give the paths round ends. `selected` holds rows of `placed_points`, and the
    other points fade. A click on a point gives its row in that table.
    """
    table, figure = placed_points(view.study), _frame(view.study, SIDES, with_labels=True)
    layers, dots = list(_layers(view, SIDES, colour_by)), _dots(view.study)
    marked = table.index.isin(selected)
    if not marked.any():
        drawn = [(_see_through(layer.colour), layer.members) for layer in layers]
    else:
        drawn = [(faded(layer.colour, 0.15), layer.members & ~marked) for layer in layers]
        drawn += [(layer.colour, layer.members & marked) for layer in layers]
    figure.layout.shapes += tuple(
        {
            "type": "path",
            "path": "".join(dots[members]),
            "line": {"color": colour, "width": 4.5},
            "layer": "below",
        }
        for colour, members in drawn
        if members.any()
    )
    for layer in layers:
        figure.add_scatter(
            x=[None], y=[None], mode="markers", name=plain(layer.name), marker_color=layer.colour
        )
    # Plotly finds the point under the pointer even in a trace that draws nothing.
    figure.add_scatter(
        x=table["x"].to_numpy(np.float32),
        y=table["y"].to_numpy(np.float32),
        customdata=np.arange(len(table)),
        text=_hover_texts(view.study, SIDES),
        mode="none",
        hoverinfo="text",
        showlegend=False,
    )
    return figure.update_layout(dragmode="select", legend={"itemclick": False, "itemdoubleclick": False})


def _see_through(colour: str) -> str:
    return faded(colour, 0.55 if colour == GREY else 0.85)


def _frame(study: Evaluation, sides: Sequence[str], with_labels: bool) -> go.Figure:
    """A figure with a titled box for each side, and no points yet."""
    boxes, texts = [], []
    for number, side in enumerate(sides):
        middle = number * _SIDE_STEP
        corners = {"x0": middle - _REACH, "x1": middle + _REACH, "y0": -_REACH, "y1": _REACH}
        boxes.append(
            {"type": "rect", "line": {"color": faded(GREY, 0.4), "width": 1}, "layer": "below", **corners}
        )
        title = f"{side.capitalize()} side ({getattr(study.corpus, f'{side}_lang')})"
        # Inside the box, since the legend goes above it on screen and below it in print.
        corner = {"x": middle - _REACH, "y": -_REACH, "xanchor": "left", "yanchor": "bottom", "borderpad": 3}
        texts.append({"text": plain(title), **corner})
        texts += _labels(labelled_regions(study, side), middle) if with_labels else []
    edge = _REACH + 0.005
    return new_figure(
        height=400,
        xaxis={"visible": False, "range": [-edge, (len(sides) - 1) * _SIDE_STEP + edge]},
        yaxis={"visible": False, "range": [-edge, edge]},
        margin={"l": 2, "r": 2, "t": 30, "b": 4},
        showlegend=True,
        legend={"itemsizing": "constant"},
        shapes=boxes,
        annotations=[text | {"showarrow": False} for text in texts],
    )


def _labels(regions: pd.DataFrame, middle: float) -> list[dict[str, Any]]:
    """Label the largest regions, but none that would run into a larger one's label."""
    placed: list[tuple[str, float, float, float]] = []
    for label, x, y in regions[["label", "x", "y"]].itertuples(index=False):
        words = (
            label if text_width(label) <= _LABEL_CHARACTERS else label.partition(", ")[0][:_LABEL_CHARACTERS]
        )
        half = _CHARACTER_WIDTH * (text_width(words) + 1) / 2
        x = float(np.clip(x, half - 1, 1 - half))
        if all(abs(x - at) > half + reach or abs(y - up) > _LABEL_HEIGHT for _, at, up, reach in placed):
            placed.append((words, x, y, half))
    look = {"bgcolor": "rgba(255,255,255,0.8)", "font": {"size": 12, "color": "#222"}, "borderpad": 1}
    return [
        {"text": plain(words), "x": middle + x, "y": y, **look} for words, x, y, _ in placed[:_MOST_LABELS]
    ]


@remembered
def _hover_texts(study: Evaluation, sides: Sequence[str]) -> np.ndarray:
    def described(split: str, line: int, sentence: str) -> str:
        opening = sentence if len(sentence) <= _HOVER_CHARACTERS else f"{sentence[:_HOVER_CHARACTERS]}…"
        return f"<b>{split}, line {line:,}</b><br>{wrapped(opening, _HOVER_WIDTH)}"

    table = placed_points(study, sides)
    return np.array(
        list(map(described, *(table[name].tolist() for name in ("split", "line", "sentence")), strict=True)),
        object,
    )


@remembered
def _dots(study: Evaluation) -> np.ndarray:
    """Each point as a piece of an SVG path: a line of no length, whose round ends make a dot."""
    positions = placed_points(study)[["x", "y"]].to_numpy().tolist()
    return np.array([f"M{x:.3f},{y:.3f}H{x:.3f}" for x, y in positions], object)


def _layers(view: View, sides: Sequence[str], by: str) -> Iterator[Layer]:
    """Give the layers from the back to the front."""
    values = pd.concat([colour_values(view, side, by) for side in sides], ignore_index=True)
    if values.isna().any():
        yield Layer("no score" if by == BY_GAIN else "no label", GREY, values.isna().to_numpy())
    if by == BY_GAIN:
        lead = view.study.direction(view.metric) * values.to_numpy(float)
        margin = _CLEAR_GAIN * values.std(ddof=0)
        yield Layer("about level", SPLIT_COLOURS["all"], np.abs(lead) <= margin)
        yield Layer(f"{view.tm} better", ORANGE, lead < -margin)
        yield Layer(f"{short_name(view.study, view.system)} better", BLUE, lead > margin)
        return
    commonest = values.value_counts().index[: len(PALETTE)]
    names = [name for name in values.dropna().unique() if name in commonest]
    if (others := (values.notna() & ~values.isin(names)).to_numpy()).any():
        yield Layer("others", _OTHERS, others)
    short = short_names(names)
    for name, colour in zip(names, PALETTE, strict=False):
        yield Layer(
            short[name], SPLIT_COLOURS[name] if by == BY_SPLIT else colour, (values == name).to_numpy()
        )
