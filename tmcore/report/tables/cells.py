"""A table's cells as plain Python values."""

import math
import re

import numpy as np
import pandas as pd

Cell = str | bool | int | float | None

_SURROGATE = re.compile("[\ud800-\udfff]")  # left by a file name that is not valid UTF-8
_BLANKS = re.compile(r"[\x00-\x20\x7f-\x9f\u2028\u2029]+")


def as_cell(value: object) -> Cell:
    if value is None or value is pd.NA or value is pd.NaT:
        return None
    if isinstance(value, np.number | np.bool):
        value = value.item()
    if isinstance(value, int | float):
        return None if math.isnan(value) else value
    return _SURROGATE.sub("\ufffd", str(value))


def columns_of(frame: pd.DataFrame) -> list[tuple[str, list[Cell]]]:
    return [(str(as_cell(str(name))), list(map(as_cell, column.tolist()))) for name, column in frame.items()]


def one_line(text: str) -> str:
    return _BLANKS.sub(" ", text).strip()
