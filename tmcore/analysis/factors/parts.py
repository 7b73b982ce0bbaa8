"""A score table that holds the same systems several times, such as once for each language pair."""

import re

import pandas as pd

from tmcore.errors import InputError

_MAX_PARTS = 100
# Headers of a column that says what was translated, without their spaces and punctuation.
_TEST_SET = re.compile(
    r"(lang(uage)?)?(pair|direction)s?|lp|(src|tgt|trg|source|target)?(lang(uage)?s?)?|data(set)?|testset|corpus"
)


def columns_that_vary(table: pd.DataFrame, columns: list[str]) -> list[str]:
    """Those of `columns` in which the rows of one system differ."""
    counts = table[columns].replace("", None).groupby(table["name"]).nunique()
    return [column for column in columns if counts[column].max() > 1]


def _dividing_columns(table: pd.DataFrame, keys: list[str], varying: list[str]) -> list[str]:
    """Those that name the test set, and any more that are needed to tell the rows apart."""
    chosen = [column for column in varying if _TEST_SET.fullmatch(re.sub(r"[\W_]", "", column.lower()))]
    for column in sorted(varying, key=lambda column: table[column].nunique()):
        is_shared = table["name"].groupby(table[column]).nunique().min() > 1
        if (
            is_shared
            and table.duplicated([*keys, *chosen, column]).sum() < table.duplicated(keys + chosen).sum()
        ):
            chosen.append(column)
    return chosen


def split_into_parts(
    file: str, table: pd.DataFrame, keys: list[str], others: list[str]
) -> dict[str, pd.DataFrame]:
    """Divide the rows so that scores on different data are never averaged or ranked together.

    Args:
        keys: The columns that name a run: the system, and its seed if there is one.
        others: The columns that are neither keys nor scores.

    Returns:
        Each part under its values of the dividing columns. An undivided table is under "".
    """
    dividing = _dividing_columns(table, keys, columns_that_vary(table, others))
    if not dividing:
        return {"": table}
    for column in dividing:
        if len(unfilled := table.index[table[column] == ""]):
            raise InputError(f"{file}, line {unfilled[0]}: the {column} is missing.")
    parts = table.groupby(table[dividing].agg(" ".join, axis="columns"), sort=False)
    if parts.ngroups > _MAX_PARTS:
        raise InputError(f"{file} has more than {_MAX_PARTS} values of {' and '.join(dividing)}.")
    return {str(name): rows.drop(columns=dividing) for name, rows in parts}
