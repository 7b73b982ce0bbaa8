"""Tables as a reader sees them: metrics under their labels, and numbers rounded as their metric says."""

import math
from dataclasses import dataclass

import pandas as pd

from tmcore.metrics.specs import METRICS, metric_decimals, metric_label
from tmcore.report.tables.cells import Cell, columns_of, one_line

# Keys in a table's `attrs`. Only LaTeX shows the first two, and spreadsheets show none.
GROUPS = "groups"  # a heading for each row; it is printed where it changes
NOTE = "note"  # a line under the table
MARKS = "marks"  # column -> a sign to put after each number
_STATED = "decimals"
_USUAL_DECIMALS, _FINE_DECIMALS = 2, 4
_P_VALUES = ("p", "p uncorrected")
_BOUNDS = ("", " low", " high")
_LABELS = {name + bound: metric_label(name) + bound for name in METRICS for bound in _BOUNDS}


@dataclass(frozen=True)
class Shown:
    """A column as a reader sees it: rounded, but not yet escaped."""

    name: str
    cells: list[str]
    numeric: bool
    right: bool  # mostly numbers, so set to the right


def _table_decimals(metric: str) -> int:
    return metric_decimals(metric) + 1


def labelled(table: pd.DataFrame, metric: str | None = None) -> pd.DataFrame:
    """Give columns such as `chrf low` their labels. Other columns are rounded as `metric` is."""
    table = table.rename(columns=_LABELS)
    if "metric" in table:  # each row says how it is rounded
        return table.assign(metric=table["metric"].map(metric_label))
    if metric:
        table.attrs |= {_STATED: _table_decimals(metric), NOTE: f"Metric: {metric_label(metric)}."}
    return table


def column_decimals(table: pd.DataFrame) -> dict[str, int]:
    """The decimals to show in each column."""
    decimals = {name: _decimals(name, cells, table.attrs.get(_STATED)) for name, cells in columns_of(table)}
    names = list(decimals)
    if "low" in names[1:] and "high" in names:  # an estimate and its bounds are rounded alike
        together = [names[names.index("low") - 1], "low", "high"]
        decimals |= dict.fromkeys(together, max(decimals[name] for name in together))
    return decimals


def _decimals(name: str, cells: list[Cell], stated: int | None) -> int:
    numbers = [cell for cell in cells if isinstance(cell, float) and math.isfinite(cell)]
    metric = name.removesuffix(" low").removesuffix(" high")
    if name in _P_VALUES:
        return _FINE_DECIMALS
    if metric.lower() in METRICS:
        return _table_decimals(metric)
    if stated:
        return stated
    if all(number % 1 == 0 for number in numbers):
        return 0
    return _FINE_DECIMALS if all(abs(number) <= 1.0001 for number in numbers) else _USUAL_DECIMALS


def _show(cell: Cell, decimals: int) -> str:
    if cell is None:
        return "–"
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        return "<0.0001" if decimals == 4 and 0 < cell < 0.00005 else f"{cell:z.{decimals}f}"
    return one_line(str(cell))


def shown_columns(frame: pd.DataFrame) -> list[Shown]:
    columns, decimals = columns_of(frame), column_decimals(frame)
    # Where each row has its own metric, one column mixes scores out of 100 and out of 1.
    by_row = [_table_decimals(str(name)) if name else 0 for name in dict(columns).get("metric", [])]
    result = []
    for name, cells in columns:
        least = by_row or [0] * len(cells)
        shown = [_show(cell, max(decimals[name], places)) for cell, places in zip(cells, least, strict=True)]
        if marks := frame.attrs.get(MARKS, {}).get(name):
            shown = [f"{cell} {mark}".rstrip() for cell, mark in zip(shown, marks, strict=True)]
        words = sum(isinstance(cell, str | bool) for cell in cells)
        result.append(Shown(one_line(name), shown, not words, words <= len(cells) / 2))
    return result


def as_shown(frame: pd.DataFrame) -> pd.DataFrame:
    """Every cell as rounded text, for a table whose columns mix numbers and words."""
    return pd.DataFrame([column.cells for column in shown_columns(frame)], index=frame.columns).T
