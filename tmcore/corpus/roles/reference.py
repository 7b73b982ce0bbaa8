"""Which column holds the reference, where headers alone would mislead."""

from collections.abc import Collection

from tmcore.corpus import vocabulary as words
from tmcore.corpus.formats.sheet import Cells, Sheet
from tmcore.corpus.roles.names import Clue, is_asked, language_in

_MIN_FILLED = 0.8  # a column with fewer holds remarks or occasional corrections


def _are_codes(cells: Cells) -> bool:
    """Such as `GEN 1:1` under `reference`, or the numbers under `target_length`."""
    sample = words.sample_of(cells)
    return bool(sample) and not words.is_prose(cells) and all(any(map(str.isdigit, c)) for c in sample)


def mark_reference(columns: list[Clue], sheet: Sheet, asked: Collection[str]) -> None:
    """Where no header says `reference` or `target`, one such as `Post-edited` outranks a draft."""
    cells = sheet.columns
    prose = [column for column in columns if words.is_prose(cells[column.column])]
    sides = [column for column in columns if column.kind in ("target", "reference")]
    if any(column in prose for column in sides):
        for column in [column for column in sides if _are_codes(cells[column.column])]:
            column.kind = "metadata"
            sides.remove(column)
    sides = [column for column in sides if not words.is_later_reference(column.column)]
    if any(words.kind_in(column.column) for column in sides):
        for column in sides:  # beside a named target, a mere `translation` is a system's
            column.kind = column.kind if words.kind_in(column.column) else ""
        return

    marks = words.HUMAN | (words.REVISED if len(prose) <= 3 else set())
    marks |= set() if sides else {"label", "labels"}
    has_languages = sum(bool(column.language) for column in columns) > 1
    for column in prose:
        language = language_in(column.column, asked)
        language = language if is_asked(language, asked) or words.is_known_language(language) else ""
        named = set(words.words(column.column)) - words.TEXT_WORDS - set(words.words(language))
        named = {word for word in named if not word.isdigit()} - {"post", "ground"}
        is_human = (named and named <= marks) or named == {"expected", "output"}
        is_full = sum(map(bool, cells[column.column])) >= _MIN_FILLED * len(cells[column.column])
        if is_human and is_full and (language or not has_languages):
            column.kind, column.language = "reference", language
