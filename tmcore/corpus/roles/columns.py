"""Finds the texts in a table. What a format declares is certain, and cells overrule a misleading header."""

from collections.abc import Collection
from dataclasses import replace

from tmcore.corpus import vocabulary as words
from tmcore.corpus.formats.sheet import Sheet
from tmcore.corpus.plan import ONLY_PAIRS, Choices
from tmcore.corpus.roles.names import FURTHER, from_header
from tmcore.corpus.roles.texts import Text
from tmcore.languages import is_among


def _read_cells(columns: list[Text], sheet: Sheet) -> None:
    lengths = [words.mean_length(cells) for cells in sheet.columns.values() if words.is_prose(cells)]
    for column in columns:
        cells, header = sheet.columns[column.column], column.column.lower()
        is_unnamed = not (column.kind or column.language)
        if declared := sheet.declared.get(column.column):
            column.kind, column.language, column.extra = declared.kind, declared.language, ()
            column.number = FURTHER if declared.is_further else ""
        elif words.is_prose(cells):
            if header in ("label", "labels"):
                column.kind = "human"
            elif header == "id" or (column.kind == "labels" and column.extra):  # Indonesian; ours_in_domain
                column.kind = ""
            elif column.kind in ("revised", "postedit") and 5 * sum(map(bool, cells)) < 4 * len(cells):
                column.kind = "notes"  # occasional corrections
        elif column.kind in ("labels", "notes") or len(columns) < 2:
            continue
        elif words.is_numeric(cells) and (lengths or (is_unnamed and (len(columns) > 2 or header == "1"))):
            column.kind, column.language = "notes", ""
        elif lengths and words.is_remark(cells, max(lengths), is_unnamed or bool(column.extra)):
            is_labels = words.is_repetitive(cells) and len(set(words.sample_of(cells))) > 1
            column.kind, column.language = "labels" if is_labels else "notes", ""


def _name_sides(texts: list[Text], known: Collection[str]) -> None:
    """Read the headers together. Two columns that have none are a source and its target."""
    by_header, kinds = {text.column.lower(): text for text in texts}, {text.kind for text in texts}
    if {"input", "output"} <= by_header.keys() and by_header["output"].kind == "system":
        by_header["output"].kind = "translation"
    is_unnamed = len(texts) == 2 and not any(text.kind or text.language for text in texts)
    if is_unnamed and (texts[0].split == ONLY_PAIRS or all(map(str.isdecimal, by_header))):
        for text, kind in zip(texts, ("source", "target"), strict=True):
            text.kind, text.extra = kind, ()
    if "source" in kinds and kinds & {"target", "reference"}:
        for text in texts:
            if text.language and not text.kind and not is_among(text.language, known):
                text.language, text.extra = "", (text.column,)  # a system's name, such as `Aya`


def texts_in_sheet(file: Text, sheet: Sheet, known: Collection[str], choices: Choices) -> list[Text]:
    columns = [from_header(file, header, known) for header in sheet.columns]
    _read_cells(columns, sheet)
    for kind, wanted in ("source", choices.source_column), ("target", choices.target_column):
        for column in columns:
            if wanted and not file.is_stated and column.column == sheet.find(wanted):
                column.kind, column.extra, column.is_stated = kind, (), True
    texts = [column for column in columns if column.kind not in ("notes", "labels")]
    _name_sides(texts, known)

    if file.is_stated and file.kind != "system":
        wanted_kinds = {"target": ("target", "reference"), "reference": ("target", "reference")}
        named = [column for column in columns if column.kind in wanted_kinds.get(file.kind, [file.kind])]
        texts = named or texts or columns
        if len(texts) > 1 and file.kind != "labels" and not sheet.declared:
            raise sheet.unclear(file.role.place, f"does not tell which column is the {file.kind}")
    elif len(columns) == 1:
        texts = columns
    elif (
        not (file.language or file.kind)
        or (len(texts) > 1 and {t.kind for t in texts} != {"reference"})
        or not texts
        or texts[0].kind == "source" != file.kind
        or file.kind == "labels"
    ):
        return columns
    return [_as_file(file, text, sheet, is_alone=len(texts) == 1) for text in texts]


def _as_file(file: Text, column: Text, sheet: Sheet, is_alone: bool) -> Text:
    """A table that holds only one side stands for a text file."""
    text = replace(file, column=column.column, name=file.name if is_alone else column.name)
    text.language, text.number = file.language or column.language, column.number or file.number
    if not (file.is_stated or file.role_folder) and (sheet.declared or not file.kind):
        text.kind = column.kind or file.kind
    if file.kind == "target" and column.number == FURTHER:
        text.kind, text.group = "reference", ""
    return text
