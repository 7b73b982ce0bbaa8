"""What the name of a file, or the header of a column, says about its text."""

import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import PurePosixPath

from tmcore.corpus import vocabulary as words
from tmcore.corpus.formats import without_format
from tmcore.corpus.inputs import Inputs
from tmcore.corpus.language_tags import language_in, pair_in
from tmcore.corpus.roles.texts import Text
from tmcore.languages import is_among


def _read_folder(text: Text, folder: str, known: Collection[str]) -> None:
    pair, rest = pair_in(folder, known)
    split = words.split_in(" ".join(words.tokens(folder)[:1])) and words.split_in(folder)
    is_language = is_among(folder, known) or words.names_language(folder, major=True)
    text.pair = text.pair or pair
    if (kind := words.folder_kind(folder)) and not text.role_folder:
        text.role_folder = text.kind = kind
    elif is_language and not (text.language or text.pair):
        text.language = folder
    elif split and text.split in ("", split):
        text.split, text.series = split, text.series or folder
        text.folders = text.folders if folder.lower() in words.SPLITS else (folder, *text.folders)
    elif rest:
        text.folders = (folder, *text.folders)


def from_file_name(inputs: Inputs, file: str, known: Collection[str]) -> Text:
    """`known` holds the languages that the user named, or that other files are in."""
    stem = PurePosixPath(without_format(file)).name
    pair, name = pair_in(stem, known)
    language, rest = language_in(name, known)
    text = Text(inputs, file, split=words.split_in(rest), language=language, pair=pair)
    text.series, (text.kind, text.number, text.extra) = words.series_of(rest), words.read_name(rest)
    # In `train.nmt.de` and `in-domain.de`, such a word only tells one text from another.
    is_tag = text.kind in ("labels", "revised", "postedit") and text.extra
    if language and (is_tag or (text.split, text.kind) == ("train", "system")):
        text.kind, text.extra = "", words.unexplained(rest, "")
    for folder in reversed(PurePosixPath(file).parent.parts):
        _read_folder(text, folder, known)
    if name.endswith(f".{language}") and (is_among(language, known) or len(language) == 2):
        name = rest
    text.name = (name if text.role_folder else re.sub(words.OUTPUT_SUFFIX, "", name)) or stem
    text.group = "/".join([*text.folders, *text.pair, text.split, text.series, *text.extra]).lower()
    return text


def from_header(table: Text, header: str, known: Collection[str]) -> Text:
    """Describe one column of a table."""
    pair, rest = pair_in(header, known)
    language, rest = language_in(rest, known, is_header=True)
    column = replace(table, column=header, name=header, language=language, pair=pair or table.pair)
    column.table, column.group, column.is_stated = table, table.role.place, False
    column.kind, column.number, column.extra = words.read_name(rest)
    if column.kind == "scores" or (
        words.METADATA.intersection(words.words(rest)) and column.kind != "labels"
    ):
        column.kind, column.language = "notes", ""
    return column
