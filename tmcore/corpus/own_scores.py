"""Reads the user's own sentence scores: a list, a table of ratings, or what COMET prints."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from tmcore.corpus import vocabulary
from tmcore.corpus.formats import TABLE_SUFFIXES, read_tables, suffix_of
from tmcore.corpus.formats.cells import is_numeric, is_prose
from tmcore.corpus.formats.logs import read_comet, read_system_scores
from tmcore.corpus.formats.sheet import Sheet
from tmcore.corpus.formats.text import decode_lines, layout, read_text
from tmcore.corpus.inputs import Inputs
from tmcore.corpus.plan import Plan, Role, direction_question
from tmcore.corpus.score_directions import known_direction
from tmcore.errors import InputError

_UNRATED = re.compile(r"|n/?a|#n/a|nan|none|null|-", re.IGNORECASE)
_AMBIGUOUS_NUMBER = re.compile(r"-?[1-9]\d{0,2},\d{3}")  # a thousand and more, or about one?
_LINE_HEADER = re.compile(r"(test[\W_]?)?line([\W_]?(no|nr|num|number))?\.?", re.IGNORECASE)
_RATER_HEADER = re.compile(r"(rater|annotator|judge|evaluator|reviewer|user|worker)([\W_]?(name|id))?", re.I)
_SCORE_HEADER = re.compile(r"((seg|segment|sentence)[\W_]?)?(score|rating)s?", re.IGNORECASE)


@dataclass(frozen=True)
class ScoreTable:
    """A file of scores. Its columns are named by their headers."""

    role: Role
    sheet: Sheet
    score: str
    line: str | None
    system: str | None
    rater: str | None

    def rows_by_rater(self) -> dict[tuple[str, str], list[int]]:
        """Group the rows by the system that they score and by their rater."""
        columns, rows = self.sheet.columns, defaultdict(list)
        for row in range(len(self.sheet.lines)):
            system, rater = (
                (columns[name][row] or "").strip() if name else "" for name in (self.system, self.rater)
            )
            if system or not self.system:
                rows[system, rater].append(row)
            elif (columns[self.score][row] or "").strip():
                raise InputError(f"{self._where(row)}: a score with no system.")
        return rows

    def number(self, row: int) -> float:
        """Return a row's score, or NaN where it is not rated."""
        text = (self.sheet.columns[self.score][row] or "").strip()
        if _UNRATED.fullmatch(text):
            return math.nan
        with suppress(ValueError):
            number = float(text.replace(",", ".").replace("−", "-"))
            if math.isfinite(number) and not _AMBIGUOUS_NUMBER.fullmatch(text):
                return number
        raise InputError(f"{self._where(row)}: '{text[:30]}' is not a number such as 0.85.")

    def positions(self, rows: list[int], size: int) -> list[int]:
        """Return the place in the test set, from 0, that each row names. It is -1 for a row with no score."""
        positions = []
        for row in rows:
            text = (self.sheet.columns[str(self.line)][row] or "").strip().removesuffix(".0")
            is_line = text.isdecimal() and len(text) < 10 and 1 <= int(text) <= size
            if not is_line and not math.isnan(self.number(row)):
                where = self._where(row)
                raise InputError(f"{where}: '{text[:30]}' is no test line. They run from 1 to {size:,}.")
            positions.append(int(text) - 1 if is_line else -1)
        return positions

    def _where(self, row: int) -> str:
        return f"{self.role.place}, line {self.sheet.lines[row]:,}"


def metric_and_system(role: Role) -> tuple[str, str]:
    metric, _, system = unicodedata.normalize("NFC", role.name).partition("/")
    return metric.strip(), system.strip()


def is_ratings(sheet: Sheet) -> bool:
    """Whether the table has a line, a system and a score on each row, and no sentences."""
    has_columns = all(any(map(header.fullmatch, sheet.columns)) for header in (_LINE_HEADER, _SCORE_HEADER))
    has_text = any(
        vocabulary.kind_in(name) in ("source", "system") and is_prose(cells)
        for name, cells in sheet.columns.items()
    )
    return has_columns and bool(vocabulary.system_column(sheet.columns)) and not has_text


def _sheet_of(inputs: Inputs, role: Role) -> Sheet:
    file = inputs.files[role.file]
    if not role.column and suffix_of(file.name) not in TABLE_SUFFIXES:
        lines = decode_lines(file)[0]
        if printed := read_comet(file.name, lines) or read_system_scores(file.name, lines):
            return printed
        if layout(file) != "tabs":
            return read_text(file)
    sheets = read_tables(file, {*inputs.expected, metric_and_system(role)[0], "system", "score"})
    return sheets.get(role.sheet) or max(sheets.values(), key=lambda sheet: len(sheet.lines))


def read_scores(inputs: Inputs, role: Role) -> ScoreTable:
    sheet, metric = _sheet_of(inputs, role), metric_and_system(role)[0]
    if not sheet.lines:
        raise InputError(f"{role.place} holds no scores.")
    line, rater = (
        next(filter(header.fullmatch, sheet.columns), None) for header in (_LINE_HEADER, _RATER_HEADER)
    )
    if role.column and not sheet.find(role.column):
        raise sheet.unclear(role.place, f"has no column {role.column}")
    system = vocabulary.system_column(sheet.columns) or sheet.find("split") or None  # as in COMET's JSON
    others = [name for name in sheet.columns if name not in (line, rater, system, *sheet.id_columns())]
    numeric = [name for name in others if is_numeric(sheet.columns[name])]
    named = [name for name in others if name.lower() == metric.lower()] or list(
        filter(_SCORE_HEADER.fullmatch, others)
    )
    options = [sheet.find(role.column)] if role.column else named or (others if len(others) == 1 else numeric)
    if len(options) != 1:
        raise sheet.unclear(role.place, f"does not tell which column has the {metric} scores")
    table = ScoreTable(role, sheet, options[0], line, system, rater)
    # Without line numbers, raters who shared out the lines make up one list.
    are_shared_out = (
        not (line or (system and sheet.id_columns()))
        and len(set(map(len, table.rows_by_rater().values()))) > 1
    )
    return replace(table, rater=None) if are_shared_out else table


def _all_scores(inputs: Inputs, roles: list[Role]) -> Iterator[list[float]]:
    for role in roles:
        with suppress(InputError):  # building the corpus says why
            table = read_scores(inputs, role)
            yield list(map(table.number, range(len(table.sheet.lines))))


def with_direction_questions(inputs: Inputs, plan: Plan) -> Plan:
    """Add a question for each of the user's metrics whose direction is neither stated nor known."""
    by_metric = defaultdict(list)
    for role in plan.used("scores"):
        by_metric[metric_and_system(role)[0]].append(role)
    settled = {*plan.lower_is_better, *(question.metric for question in plan.questions)}
    unknown = [metric for metric in by_metric if metric not in settled and known_direction(metric) is None]
    asked = [direction_question(metric, _all_scores(inputs, by_metric[metric])) for metric in unknown]
    return replace(plan, questions=(*plan.questions, *asked))
