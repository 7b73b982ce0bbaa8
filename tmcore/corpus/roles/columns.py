"""Finds the texts in a table. What a format declares is certain, and cells overrule a misleading header."""

from collections.abc import Collection
from dataclasses import replace

from tmcore.corpus import vocabulary as words
from tmcore.corpus.formats.cells import in_table, is_numeric
from tmcore.corpus.formats.sheet import Sheet
from tmcore.corpus.plan import ONLY_PAIRS, Choices
from tmcore.corpus.roles.names import from_header
from tmcore.corpus.roles.texts import Text
from tmcore.languages import is_among


def _names_a_condition(header: str) -> bool:
    """Tell an output such as `few_shot_prompt` from the `prompt` itself, and from `source_context`."""
    rest = set(words.words(header)) - words.CONDITIONS - words.TEXT_WORDS
    is_named = any(word.isalpha() for word in rest) and not rest & words.METADATA
    return is_named and words.kind_in(header) in ("", "system")


def _read_cells(column: Text, held: str, sheet: Sheet) -> None:
    """`held` says what the column's cells look like."""
    header = column.column.lower()
    if declared := sheet.declared.get(column.column):
        column.kind, column.language, column.extra = declared.kind, declared.language, ()
        column.number = words.FURTHER if declared.is_further else ""
    elif held == "sentences" and header in ("label", "labels"):
        column.kind = "human"
    elif held == "sentences" and (header == "id" or (column.kind == "labels" and column.extra)):
        column.kind = ""  # Indonesian, or a system such as `ours_in_domain`
    elif held == "sentences" and header in ("source language", "target language"):
        column.kind, column.extra = header.split()[0], ()
    elif held == "sentences" and column.kind == "notes" and _names_a_condition(header):
        column.kind = "system"
    elif held == "some sentences" and column.kind in ("revised", "postedit"):
        column.kind = "notes"  # occasional corrections
    elif held in ("labels", "notes") and column.kind not in ("labels", "notes"):
        column.kind, column.language = held, ""


def _name_sides(texts: list[Text], known: Collection[str]) -> None:
    """Read the headers together. Two columns that have none are a source and its target."""
    by_header, kinds = {text.column.lower(): text for text in texts}, {text.kind for text in texts}
    if {"input", "output"} <= by_header.keys():
        by_header["output"].kind = "translation"
    is_unnamed = len(texts) == 2 and not any(text.kind or text.language for text in texts)
    if is_unnamed and (texts[0].split == ONLY_PAIRS or all(map(str.isdecimal, by_header))):
        texts[0].kind, texts[1].kind, texts[0].extra, texts[1].extra = "source", "target", (), ()
    bare = [text for text in texts if text.language and not text.kind]
    is_familiar = any(
        is_among(t.language, known) or words.names_language(t.language, major=True) for t in bare
    )
    if not is_familiar or ("source" in kinds and kinds & {"target", "reference"}):
        for text in [text for text in bare if not is_among(text.language, known)]:
            text.language, text.extra = "", (text.column,)  # a system's name, such as `Aya` or `one`


def _as_file(file: Text, column: Text, sheet: Sheet, is_alone: bool) -> Text:
    """A table that holds only one side stands for a text file."""
    text = replace(file, column=column.column, name=file.name if is_alone else column.name)
    text.language, text.number = file.language or column.language, column.number or file.number
    if column.number == words.FURTHER and file.given and file.split == "test":
        text.kind, text.split, text.is_stated = "reference", "", True
    elif not (file.is_stated or file.role_folder) and (sheet.declared or not file.kind):
        text.kind = column.kind or file.kind
    return text


def texts_in_sheet(file: Text, sheet: Sheet, known: Collection[str], choices: Choices) -> list[Text]:
    in_headers = [header for header in sheet.columns if words.names_language(header, major=True)]
    columns = [from_header(file, header, [*known, *in_headers]) for header in sheet.columns]
    held = in_table(sheet, [c.column for c in columns if c.kind or c.language])
    chosen = {
        sheet.find(choices.source_column or ""): "source",
        sheet.find(choices.target_column or ""): "target",
    }
    for column in columns:
        is_asked_for = is_among(column.language, known) and not is_numeric(column.cells)
        _read_cells(
            column, "" if is_asked_for and held[column.column] == "notes" else held[column.column], sheet
        )
        if column.column and column.column in chosen and not file.is_stated:
            column.kind, column.extra, column.is_stated = chosen[column.column], (), True
    texts = [column for column in columns if column.kind not in ("notes", "labels")]
    _name_sides(texts, known)

    kinds = {text.kind for text in texts}
    if file.is_stated and file.kind != "system":
        wanted = ("target", "reference") if file.kind in ("target", "reference") else (file.kind,)
        texts = [column for column in columns if column.kind in wanted] or texts or columns
        if len(texts) > 1 and file.kind != "labels" and not sheet.declared:
            raise sheet.unclear(file.role.place, f"does not tell which column is the {file.kind}")
    elif len(columns) == 1:
        texts = columns
    elif (
        not (file.language or file.kind)
        or file.kind == "labels"
        or (len(texts) != 1 and kinds != {"reference"})
    ):
        return columns
    return [_as_file(file, text, sheet, is_alone=len(texts) == 1) for text in texts]
