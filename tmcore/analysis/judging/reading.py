"""Reads a returned file: the JSON that a page saves, or a filled-in spreadsheet."""

import json
import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any

from tmcore.analysis.judging.codes import is_comparison
from tmcore.corpus.formats import read_tables, suffix_of
from tmcore.corpus.returned import MARK, is_returned
from tmcore.corpus.sources import DataFile, reading
from tmcore.errors import InputError

VERSION = 1
CHOICES = ("first", "second", "both", "neither")
LONGEST_NAME, LONGEST_COMMENT = 80, 5000  # characters
ANSWER_COLUMN, NAME_COLUMN = 4, 5  # of a spreadsheet, from 0

_TYPED_CHOICES = ("a", "b", "both", "neither"), ("1", "2", "3", "4")  # understood beside a sheet's own words
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


@dataclass(frozen=True)
class Comment:
    starred: bool
    text: str


@dataclass(frozen=True)
class Returned:
    """One person's work. Only a page's file has a time, and codes for the test set and outputs shown."""

    name: str
    choices: dict[str, str]  # a comparison's code -> one of CHOICES
    comments: dict[int, Comment] = field(default_factory=dict)
    saved: str = ""
    test: str = ""
    outputs: tuple[str, ...] = ()


def _text(value: object, longest: int, what: str) -> str:
    """Return a returned text as one line, without control characters."""
    if not isinstance(value, str) or len(value) > longest:
        raise ValueError(f"{what} should be a text of at most {longest:,} characters.")
    return unicodedata.normalize("NFC", _BLANKS.sub(" ", value.encode(errors="replace").decode())).strip()


def _check_version(file: DataFile, about: dict[str, Any]) -> None:
    if about["version"] > VERSION:
        raise InputError(f"{file.name} was made by a newer TM Lens. Upgrade this one to read it.")


def _read_json(file: DataFile) -> Returned:
    given = json.loads(file.read())
    _check_version(file, given)
    if not all(is_comparison(code) and choice in CHOICES for code, choice in given["choices"].items()):
        raise ValueError("an answer is not one that the page offers.")
    comments = {
        int(line): Comment(bool(comment["starred"]), _text(comment["text"], LONGEST_COMMENT, "a comment"))
        for line, comment in given["comments"].items()
    }
    name, outputs = _text(given["name"], LONGEST_NAME, "the name"), tuple(map(str, given["outputs"]))
    if not name:
        raise InputError(
            f"{file.name} does not say whose answers it holds. Ask them to save it with their name."
        )
    return Returned(name, given["choices"], comments, str(given["saved"]), str(given["test"]), outputs)


def sheet_mark(words: list[str]) -> str:
    """The first cell of a spreadsheet. It carries the sheet's words for the four choices."""
    return f"{MARK} {json.dumps({'version': VERSION, 'choices': words})}"


def _sheet_rows(file: DataFile) -> list[list[str]]:
    """Return the rows of the sheet that has the mark, from that row on."""
    for sheet in read_tables(file, [MARK]).values():
        rows = [list(sheet.columns)]
        rows += [[cell or "" for cell in row] for row in zip(*sheet.columns.values(), strict=True)]
        for at, row in enumerate(rows):
            if row[0].startswith(MARK):
                return [row + [""] * NAME_COLUMN for row in rows[at:]]
    raise ValueError("its first column has been moved or changed.")


def _read_sheet(file: DataFile) -> Returned:
    header, *rows = _sheet_rows(file)
    about = json.loads(header[0].removeprefix(MARK))
    _check_version(file, about)
    meanings = {
        _text(word, LONGEST_NAME, "a choice").casefold(): choice
        for words in (*_TYPED_CHOICES, about["choices"])
        for word, choice in zip(words, CHOICES, strict=True)
    }
    choices = {}
    for row in rows:
        if not (answer := _text(row[ANSWER_COLUMN], LONGEST_COMMENT, "an answer")):
            continue
        if not is_comparison(row[0]):
            raise InputError(
                f"{file.name} has the answer '{answer[:40]}' in a row whose code in column A is gone."
            )
        if answer.casefold() not in meanings:
            raise InputError(
                f"{file.name} has '{answer[:40]}' in column E, beside '{row[1][:40]}'. "
                f"An answer must be one of: {', '.join(about['choices'])}."
            )
        choices[row[0]] = meanings[answer.casefold()]
    names = {_text(row[NAME_COLUMN], LONGEST_NAME, "the name") for row in rows} - {""}
    if choices and len(names) != 1:
        raise InputError(f"{file.name} names {len(names)} raters. It needs one name, in cell F2.")
    return Returned("".join(names), choices)


def read_returned(file: DataFile) -> Returned:
    if not is_returned(file):
        raise InputError(f"{file.name} does not hold answers to a report or to blind comparisons.")
    with reading(file.name):
        return _read_json(file) if suffix_of(file.name) in (".json", ".txt") else _read_sheet(file)
