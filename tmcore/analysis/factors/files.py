"""Users' tables of scores and of factors. Each row is a system, and each column a score or a factor."""

import math
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from tmcore.analysis.factors.experiment import BASELINE, Factors
from tmcore.analysis.factors.parts import columns_that_vary, split_into_parts
from tmcore.corpus import limits
from tmcore.corpus.formats import read_tables
from tmcore.corpus.sources import DataFile
from tmcore.enrichment.schemes import SCHEMES
from tmcore.errors import InputError

MAX_BYTES, MAX_ROWS = 5_000_000, 5000

_NAME_COLUMNS = ("name", "system", "scheme", "model")
# The column that a header stands for, once only its letters and plus signs are left.
_KNOWN = {name: name for name in (*_NAME_COLUMNS, "seed", "interval", "bleu", "chrf", "chrf++", "ter")} | {
    "sacrebleu": "bleu",
    "bert": "bertscore",
    "bertf": "bertscore",
    "devbleu": "dev_bleu",
    "bleudev": "dev_bleu",
    "validbleu": "dev_bleu",
    "systemname": "name",
    "schemeno": "scheme",
    "schemenumber": "scheme",
    **{axis: axis for axis in ("coverage", "parts", "side", "order")},
}
_SCORE_WORD = re.compile(
    r"bleu|chrf|comet|meteor|metricx|score|(?<![a-z])([twc]er|interval)(?![a-z])", re.IGNORECASE
)
_EMPTY = {"", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null"}


class Scores(NamedTuple):
    runs: pd.DataFrame  # a row for each system and seed, with its `name` and scores
    factors: Factors
    ignored: list[str]  # columns that differ between the runs of one system, such as minutes


def is_score(column: str) -> bool:
    return bool(_SCORE_WORD.search(column))


def _cells(file: DataFile) -> pd.DataFrame:
    """Trimmed text by line number, with the systems' names under `name`."""
    limits.check_count(file.name, file.size, MAX_BYTES, "bytes")
    sheets = read_tables(file, [*_KNOWN, "bertscore", "dev_bleu", "no."])
    tables = [s for s in sheets.values() if any(_column(name) in _KNOWN.values() for name in s.columns)]
    if len(tables) > 1:
        raise InputError(f"{file.name} holds several tables ({', '.join(sheets)}). Save one by itself.")
    if not tables:
        raise InputError(f"{file.name} needs a header that names its columns, such as: scheme, BLEU.")
    sheet = tables[0]
    limits.check_count(file.name, len(sheet.lines), MAX_ROWS, "rows")
    columns: dict[str, list[str]] = {}
    for header, cells in sheet.columns.items():
        if (column := _column(header)) in columns:
            raise InputError(f"{file.name} has two columns for {column}. Remove or rename one.")
        is_unnamed = header.isdigit() or header.startswith(
            "Unnamed: "
        )  # such as the index that pandas writes
        if not is_unnamed:
            columns[column] = [" ".join(unicodedata.normalize("NFC", cell or "").split()) for cell in cells]
    table = pd.DataFrame(columns, index=list(sheet.lines), dtype=str)
    return _named(file.name, table[(table != "").any(axis="columns")])


def _column(header: str) -> str:
    bare = re.sub(r"^test|test$|scores?", "", re.sub(r"[^\w+]|[\d_]", "", header.lower()))
    return _KNOWN.get(bare, header)


def _scheme_name(where: str, cell: str) -> str:
    if not (found := re.fullmatch(r"(\d{1,9})([.,]0+)?", cell)):
        return cell
    if (number := int(found[1])) > len(SCHEMES):
        raise InputError(
            f"{where}: there is no scheme {cell}. They run from 1 to {len(SCHEMES)}, and 0 is the baseline. "
            "For a numbering of your own, call the column system."
        )
    return SCHEMES[number].name if number else BASELINE


def _named(file: str, table: pd.DataFrame) -> pd.DataFrame:
    if table.empty:
        raise InputError(f"{file} has no rows under its header.")
    column = next((name for name in _NAME_COLUMNS if name in table), table.columns[0])
    if is_score(column) or column == "seed":
        raise InputError(f"{file} needs a column that names each row: scheme or system.")
    if len(unnamed := table.index[table[column] == ""]):
        raise InputError(f"{file}, line {unnamed[0]}: the {column} is missing.")
    if "scheme" in table:
        table["scheme"] = [_scheme_name(f"{file}, line {n}", cell) for n, cell in table["scheme"].items()]
    return table.rename(columns={column: "name"})


def _number(where: str, column: str, text: str) -> float:
    """Read a score. None reaches a thousand, so a comma is always a decimal one."""
    if text.lower() in _EMPTY:
        return math.nan
    written = unicodedata.normalize("NFKC", text).replace(",", ".").replace("−", "-").strip("'±% ")
    if not re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", written):
        raise InputError(f"{where}: {column} '{text[:30]}' is not a number such as 28.8.")
    if (
        column in ("bleu", "dev_bleu", "chrf", "chrf++", "interval")
        and not 0 <= round(float(written), 9) <= 100
    ):
        raise InputError(f"{where}: {column} {text[:30]} is not from 0 to 100.")
    return float(written)


def _on_unit_scale(file: str, bertscore: pd.Series) -> pd.Series:
    """BERTScore is often given out of 100."""
    given = bertscore.dropna()
    if (given.abs() <= 1).all():
        return bertscore
    if len(odd := given[~given.between(1, 100, inclusive="right")]):
        raise InputError(
            f"{file}, lines {odd.index[0]} and {given.abs().idxmax()}: give every BERTScore on one scale, "
            "out of 1 or out of 100."
        )
    return bertscore / 100


def _factors(file: str, table: pd.DataFrame, columns: Iterable[str]) -> Factors:
    factors: Factors = {}
    for column in columns:
        values: dict[str, str] = {}
        for line, name, value in zip(table.index, table["name"], table[column], strict=True):
            if value.strip("-–—") and values.setdefault(name, value) != value:
                raise InputError(
                    f"{file}, line {line}: {name} has {column} '{value}' here and '{values[name]}' above. "
                    "Give different systems different names."
                )
        if values:
            factors[column] = values
    return factors


def read_factors(file: DataFile) -> Factors:
    """A column `system`, and a column for each factor."""
    table = _cells(file)
    if factors := _factors(file.name, table, table.columns.drop("name")):
        return factors
    raise InputError(f"{file.name} needs a column for each factor beside the systems' names.")


def _scores(file: str, table: pd.DataFrame, keys: list[str]) -> Scores:
    runs = table[["name"]].copy()
    for column in filter(is_score, table.columns):
        runs[column] = [_number(f"{file}, line {n}", column, text) for n, text in table[column].items()]
    runs = runs.dropna(axis="columns", how="all")
    if not set(runs) - {"name", "interval", "dev_bleu"}:
        raise InputError(f"{file} has no scores. Give a column such as BLEU, chrF or BERTScore.")
    if "bertscore" in runs:
        runs["bertscore"] = _on_unit_scale(file, runs["bertscore"])
    if len(repeated := table[table.duplicated(keys)]):
        raise InputError(
            f"{file}, line {repeated.index[0]}: {repeated['name'].iloc[0]} has a row already. "
            "Tell runs of one system apart with a column named seed."
        )
    ignored = columns_that_vary(table, _other_columns(table))
    factors = [column for column in table if column not in keys + ignored and not is_score(column)]
    return Scores(runs.reset_index(drop=True), _factors(file, table, factors), ignored)


def _other_columns(table: pd.DataFrame) -> list[str]:
    return [column for column in table if column not in ("name", "seed", "scheme") and not is_score(column)]


def read_scores(file: DataFile) -> dict[str, Scores]:
    """Read a score table. It has several parts if it repeats its systems, as for two language pairs."""
    table = _cells(file)
    if "bleu" in table and table["bleu"].str.contains("±").any():
        table[["bleu", "interval"]] = table["bleu"].str.partition("±")[[0, 2]].map(str.strip)
    keys = [column for column in ("name", "seed") if column in table]
    parts = split_into_parts(file.name, table, keys, _other_columns(table))
    return {name: _scores(file.name, rows, keys) for name, rows in parts.items()}
