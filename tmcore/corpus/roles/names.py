"""What the name of a file, or the header of a column, says about its text."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import PurePosixPath

from tmcore.corpus import vocabulary as words
from tmcore.corpus.formats import without_format
from tmcore.corpus.roles.language_tags import language_in, pair_in
from tmcore.corpus.roles.texts import Text
from tmcore.languages import is_among

FURTHER = "further"  # the number of a reference that is not the main one

_NUMBERED = re.compile(r"(?<![^\W_])(ref(?:erence)?s?|targets? )[\W_]?(\d\d?|[a-hp])(?![^\W_])", re.I)
_SERIES = re.compile(rf"(train(?=[-_]?\d)|(?:{'|'.join(words.SPLITS)})(?=\.|$|-\d+-of-\d))", re.I)


def _read_words(text: Text, name: str) -> None:
    """Sort the words of a name into its kind, its number among references, and those left unexplained."""
    if numbered := _NUMBERED.search(name):
        text.number, name = numbered[2].lower().zfill(2), name.replace(numbered[0], numbered[1])
    text.kind, tokens = words.kind_in(name), words.tokens(name)
    if text.kind == "reference" and words.FURTHER.intersection(tokens):
        text.number, tokens = FURTHER, [token for token in tokens if token not in words.FURTHER]
    # In `train.nmt.de` and `in-domain.de`, such a word only tells one text from another.
    is_part = text.split == "train" and text.kind == "system"
    if not text.column and text.language and (is_part or text.kind in ("labels", "revised", "postedit")):
        text.kind = ""
    text.extra = tuple(token for token in tokens if not words.explains(token, text.kind))


def _read_folder(text: Text, folder: str, known: Collection[str]) -> None:
    pair, rest = pair_in(folder, known)
    split = words.split_in(folder.partition(".")[0]) if words.split_in(folder[:12]) else ""
    text.pair = text.pair or pair
    if (kind := words.folder_kind(folder)) and not text.role_folder:
        text.role_folder = text.kind = kind
        text.number = text.number or (FURTHER if kind == "reference" else "")
    elif not (text.language or text.pair) and words.names_language(folder, not is_among(folder, known)):
        text.language = folder
    elif split and text.split in ("", split):
        text.split, text.series = split, text.series or folder
        text.folders = text.folders if folder.lower() in words.SPLITS else (folder, *text.folders)
    elif rest:
        text.folders = (folder, *text.folders)


def from_file_name(file: str, known: Collection[str]) -> Text:
    """`known` holds the languages that the user named, or that other files are in."""
    stem = PurePosixPath(without_format(file)).name
    pair, name = pair_in(stem, known)
    language, rest = language_in(name, known, is_header=False)
    text = Text(file, split=words.split_in(rest), language=language, pair=pair)
    text.series = series[0].lower() if (series := _SERIES.match(rest)) else ""
    _read_words(text, rest)
    for folder in reversed(PurePosixPath(file).parent.parts):
        _read_folder(text, folder, known)
    if name.endswith(f".{language}") and (is_among(language, known) or len(language) == 2):
        name = rest
    if not text.role_folder:
        name = re.sub(r"(?<=.)\.(hyp|out|pred|sys|output|tgt|trg|target|mt)$", "", name)
    text.name = name or stem
    text.group = "/".join([*text.folders, *text.pair, text.split, *text.extra]).lower()
    return text


def from_header(table: Text, header: str, known: Collection[str]) -> Text:
    """Describe one column of a table."""
    pair, rest = pair_in(header, known)
    language, rest = language_in(rest, known, is_header=True)
    column = replace(table, column=header, name=header, language=language, pair=pair or table.pair)
    column.table, column.group, column.number, column.is_stated = table, table.role.place, "", False
    _read_words(column, rest)
    is_metadata = words.METADATA.intersection(words.words(rest)) and column.kind != "labels"
    if is_metadata or column.kind == "scores":
        column.kind, column.language = "notes", ""
    return column
