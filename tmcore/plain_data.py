"""Tables and results as plain data and JSON. Printing them needs none of the analyses."""

import json
from typing import Any

import pandas as pd


def records(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows with unrounded numbers, and None for a missing one."""
    return table.astype(object).where(table.notna(), None).to_dict("records")


def to_json(data: object) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False, allow_nan=False)
