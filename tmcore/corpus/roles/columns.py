"""What each column of a table is for."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from tmcore.corpus import vocabulary as words
from tmcore.corpus.formats.sheet import Cells, NoPairsError, Sheet
from tmcore.corpus.plan import Choices, Role
from tmcore.corpus.roles.direction import in_language
from tmcore.corpus.roles.names import Clue, is_asked, language_in
from tmcore.corpus.roles.reference import mark_reference
from tmcore.errors import InputError

_NUMBER = re.compile(r"[-+]?[\d.,]+(e[-+]?\d+)?|true|false", re.IGNORECASE)
_LIKE_A_LANGUAGE = re.compile(r"[a-z]+(ese|ish|ian)", re.IGNORECASE)
_SIDE_LANGUAGE = re.compile(r"(source|src|target|tgt|trg)[ _]?lang(uage)?", re.IGNORECASE)
_COLUMN_ADVICE = "Choose with --source-column and --target-column."
_NOT_SENTENCE_SCORES = {"seg", "segment", "sentence", "no", "no.", "#", "system_score"}
_SIDES = ("", "source", "target", "reference")


@dataclass
class Table:
    clue: Clue
    sheet: Sheet
    columns: list[Clue]

    @property
    def sides(self) -> list[Clue]:
        """The columns that could be the source or the target."""
        return [column for column in self.columns if column.kind in _SIDES]

    def find(self, wanted: str | None) -> Clue | None:
        """A column by its header or its number."""
        named = [c for c in self.columns if c.column.casefold() == (wanted or "").strip().casefold()]
        if not named and wanted and wanted.isdecimal() and not self.sheet.declared:
            named = self.columns[int(wanted) - 1 : int(wanted)]
        return next((c for c in named if c.column == wanted), next(iter(named), None))

    def no_pairs(self, problem: str, advice: str = "") -> NoPairsError:
        listed = ", ".join(column.column for column in self.columns[:20])
        if not listed:
            return NoPairsError(f"{self.clue.file} is empty.")
        return NoPairsError(f"{self.clue.file} {problem}. It has: {listed}. {advice}".strip())


def _is_numeric(cells: Cells) -> bool:
    return all(map(_NUMBER.fullmatch, words.sample_of(cells)))


def _from_header(header: str, cells: Cells, asked: Collection[str]) -> tuple[str, str]:
    """The kind and the language."""
    is_numbers = any(cells) and _is_numeric(cells)  # `Segment ID` is not Indonesian, nor `No.` Norwegian
    if is_asked(header, asked) and not _is_numeric(cells):
        return "", header
    language = (
        "" if is_numbers or header.lower().rstrip(".") in ("id", "no", "mt") else language_in(header, asked)
    )
    if language == "ID" and not is_asked(language, asked):
        language = ""
    rest_words = set(words.words(header)) - set(words.words(language))
    kind = words.kind_in(" ".join(rest_words))
    if kind != "labels" and (kind == "scores" or rest_words & words.METADATA or header == "#"):
        return "metadata", ""
    if not all(map(words.is_common_word, rest_words)):
        language = ""
    if not kind and rest_words == {"translation"}:
        kind = "target"
    return kind, language


def describe(clue: Clue, sheet: Sheet, asked: Collection[str]) -> Table:
    columns = []
    for header, cells in sheet.columns.items():
        if declared := sheet.declared.get(header):
            kind, language = declared.kind, declared.language
        else:
            kind, language = _from_header(header, cells, asked)
            if not kind and not language and len(sheet.columns) > 2 and _is_numeric(cells):
                kind = "metadata"
            is_plain = all(words.is_common_word(word) or word == "title" for word in words.words(header))
            if kind == "labels" and not is_plain and words.is_prose(cells):  # nllb_in_domain
                kind = ""
        columns.append(replace(clue, column=header, kind=kind, language=language, name=header))
    table = Table(clue, sheet, columns)
    if not sheet.declared:
        if not clue.is_attached:
            mark_reference(columns, sheet, asked)
        _read_together(table, asked)
    return table


def _read_together(table: Table, asked: Collection[str]) -> None:
    """What a header means can depend on the headers beside it."""
    headers = {column.column.lower(): column for column in table.columns}
    unknown = [column for column in table.sides if not column.kind and not column.language]
    has_language = any(column.language for column in table.columns)
    if not any(column.kind in ("target", "reference") for column in table.columns):
        for column in [c for c in unknown if set(words.words(c.column)) - words.TEXT_WORDS == {"human"}]:
            column.kind = "reference"
            unknown.remove(column)
    if any(column.kind in ("target", "reference") for column in table.columns):
        for column in table.sides:  # beside named sides, a short name is a system's
            if not column.kind and not (
                words.is_known_language(column.language) or is_asked(column.language, asked)
            ):
                column.language = ""
    elif table.clue.is_attached:
        return
    elif {"input", "output"} <= headers.keys():
        headers["output"].kind = "target"
    elif has_language and len(headers) == 2:
        for header in headers.keys() & {"id", "mt"}:  # Indonesian and Maltese, after all
            if not _is_numeric(table.sheet.columns[headers[header].column]):
                headers[header].kind, headers[header].language = "", header
    if has_language and any(_LIKE_A_LANGUAGE.fullmatch(column.column) for column in unknown):
        for column in unknown:
            column.language = column.column
    elif len(unknown) == len(table.sides) == 2:  # as in train.en-de.tsv
        for pair in words.language_pairs(table.clue.file):
            if all(is_asked(tag, asked) if asked else words.is_known_language(tag) for tag in pair):
                unknown[0].language, unknown[1].language = pair


def _side(table: Table, language: str, other: str, kinds: tuple[str, ...], taken: Clue | None) -> Clue | None:
    free = [column for column in table.sides if column is not taken]
    ranked = sorted(free, key=lambda c: kinds.index(c.kind) if c.kind in kinds else len(kinds))
    ranked.sort(key=lambda column: words.is_later_reference(column.column))
    matching = in_language(language, ranked, other) or [
        c for c in ranked if c.kind in kinds and not c.language
    ]
    if table.sheet.declared:  # of WMT's references, the one that covers the most
        return min(matching, key=lambda c: table.sheet.columns[c.column].count(None), default=None)
    return next(iter(matching), None)


def _source_and_target(table: Table, languages: tuple[str, str], choices: Choices) -> tuple[Clue, Clue]:
    source, target = table.find(choices.source_column), table.find(choices.target_column)
    source = source or _side(table, *languages, ("source",), target)
    target = target or _side(table, languages[1], languages[0], ("reference", "target"), source)
    rest = [column for column in table.sides if column is not source and column is not target]
    if len(rest) == (not source) + (not target) and not any(c.language or c.kind for c in rest):
        source = source or rest.pop(0)
        target = target or rest.pop(0)
    if source and target and source is not target:
        return source, target
    if table.sheet.declared or sum(bool(column.language) for column in table.columns) > 1:
        missing = " or ".join(tag for tag, side in zip(languages, (source, target), strict=True) if not side)
        advice = "Choose with -s and -t." if table.sheet.declared else _COLUMN_ADVICE
        raise table.no_pairs(f"yields no pairs: it has no text in {missing}", advice)
    raise table.no_pairs("does not tell its source and target columns", _COLUMN_ADVICE)


def _beside_the_test_set(table: Table, column: Clue, reference: Clue) -> Role:
    """A column that nothing explains is a system's output if it is about as long as the reference."""
    cells, references = (words.sample_of(table.sheet.columns[c.column]) for c in (column, reference))
    short = sum(map(len, cells)) * len(references) < 0.4 * sum(map(len, references)) * len(cells)
    repeats = 2 * len(set(cells)) <= len(cells)
    if not cells:
        return column.role("system") if column.kind else column.unused("it is empty")
    if column.kind and not (column.column.lower() == "system" and short and repeats):
        return column.role("system")
    if short:
        is_label = repeats and len(set(cells)) > 1
        return column.role("labels") if is_label else column.unused("it is too short for a system's output")
    return column.role("system")


def split_roles(table: Table, languages: tuple[str, str], choices: Choices) -> list[tuple[Role, str]]:
    """Each column's role, with its language where it has one."""
    source, target = _source_and_target(table, languages, choices)
    for header, cells in table.sheet.columns.items():
        if _SIDE_LANGUAGE.fullmatch(header) and len(tags := set(filter(None, cells))) > 1:
            raise InputError(
                f"{table.clue.file} mixes {len(tags)} languages in {header}. Keep one direction a file."
            )
    roles = []
    for column in table.columns:
        column.split = table.clue.split
        if column is source or column is target:
            role = column.role("source" if column is source else "target")
        elif column.kind == "source" or table.clue.split != "test":
            role = column.unused()
        elif column.kind == "metadata":
            could_be_output = words.is_prose(table.sheet.columns[column.column])
            role = column.unused("its header is that of notes, not of an output" * could_be_output)
        elif column.kind == "labels":
            role = column.role("labels")
        elif column.kind == "reference" or (column.kind == "target" and target.kind != "reference"):
            role = column.role("reference")
        elif column.language and not column.kind and not words.same_tag(column.language, target.language):
            role = column.unused("in another language")
        elif table.sheet.declared:
            role = column.role("system")
        else:
            role = _beside_the_test_set(table, column, target)
        roles.append((role, column.language))
    return roles


def _score_column(table: Table) -> list[Clue]:
    """The one named for the metric, else as a score, else the only one. With no header, the last."""
    numeric = [c for c in table.columns if _is_numeric(table.sheet.columns[c.column])]
    numeric = [c for c in numeric if not set(words.words(c.column)) & words.METADATA]
    numeric = [c for c in numeric if c.column.lower() not in _NOT_SENTENCE_SCORES]
    metric = set(words.words(table.clue.name.partition("/")[0]))
    named = [c for c in numeric if not c.column.isdigit()]
    by_metric = [c for c in named if metric & set(words.words(c.column))]
    as_scores = [c for c in named if words.kind_in(c.column) == "scores"]
    chosen = by_metric or as_scores or named or numeric[-1:]
    return chosen if len(chosen) == 1 else []


def attached_roles(table: Table, target_lang: str) -> list[tuple[Role, str]]:
    """The roles in a table that holds only outputs, references, labels or scores."""
    clue, columns = table.clue, table.columns
    if clue.column:
        chosen = list(filter(None, [table.find(clue.column)]))
        if not chosen:
            raise table.no_pairs(f"has no column {clue.column}")
    elif len(columns) == 1:
        chosen = columns
    elif clue.kind == "scores":
        chosen = _score_column(table)
    else:
        named = [c for c in table.sides if c.column == "0" or not c.column.isdigit()]  # 0 is pandas's name
        unknown = [c for c in named if not c.kind and not c.language]
        chosen = [c for c in columns if c.kind == clue.kind]
        if clue.kind != "labels":
            targets = [c for c in table.sides if c.kind == "target" or is_asked(c.language, [target_lang])]
            chosen = chosen or [c for c in targets if c.kind != "reference"][:1]
        chosen = chosen or unknown
    if not chosen:
        raise table.no_pairs(
            "does not tell which column to use", "Name it in study.toml or on the Data page."
        )
    roles = []
    for column in columns:
        if len(chosen) == 1 and not (table.sheet.declared and column.kind == "system"):
            column.name = clue.name
        role = column.role(clue.kind) if column in chosen else column.unused()
        roles.append((role, column.language or clue.language))
    return roles
