"""Which language is the source and which the target."""

import re
from collections.abc import Iterable, Sequence

from tmcore.corpus.model import UNNAMED_LANGUAGES
from tmcore.corpus.roles.names import Clue
from tmcore.corpus.vocabulary import same_language, same_tag
from tmcore.errors import InputError


class LanguageChoiceError(InputError):
    """The user must choose among `languages`."""

    def __init__(self, message: str, languages: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.languages = tuple(languages)


def distinct(tags: Iterable[str]) -> list[str]:
    found: list[str] = []
    for tag in dict.fromkeys(filter(None, tags)):
        if not any(same_tag(tag, known) for known in found):
            found.append(tag)
    return found


def in_language(language: str, clues: Sequence[Clue], other: str) -> list[Clue]:
    """Those with this very tag, and in other parts the one that agrees. `other` is the other side's."""
    exact = [clue for clue in clues if clue.language and same_tag(clue.language, language)]
    close = [c for c in clues if same_language(c.language, language) and not same_tag(c.language, other)]
    close = [clue for clue in close if clue.key not in {each.key for each in exact}]
    if len(tags := distinct(clue.language for clue in close)) > 1:
        raise LanguageChoiceError(
            f"{close[0].file} has several kinds of {language}: {', '.join(tags)}. Choose one with -s or -t.",
            distinct(clue.language for clue in clues),
        )
    return [clue for clue in clues if clue in exact or clue in close]


def choose_languages(
    source: str, target: str, found: list[str], hints: Iterable[tuple[str, str]]
) -> tuple[str, str]:
    """Fills in what the user left out from the first hints that fit. A hint may know only one side."""

    def others(language: str) -> list[str]:
        rest = [tag for tag in found if not same_language(tag, language)]
        return rest[:1] if all(same_language(tag, rest[0]) for tag in rest) else rest

    for first, second in [("", ""), *hints]:
        if not source and not target:
            source, target = first, second
        elif not source or not target:
            known = source or target
            fitting = second if source else first
            if same_language(known, fitting):  # the user turned the direction round
                fitting = first if source else second
            elif first and second and not same_language(known, first if source else second):
                fitting = ""
            source, target = source or fitting, target or fitting
        if bool(source) != bool(target) and len(rest := others(source or target)) == 1:
            source, target = source or rest[0], target or rest[0]
    if (not source or not target) and others(source or target):
        raise LanguageChoiceError(
            f"The files hold {', '.join(found)}, but do not tell which to translate from and into. "
            "Name the source language with -s and the target language with -t.",
            found,
        )
    return source or UNNAMED_LANGUAGES[0], target or UNNAMED_LANGUAGES[1]


def safe_tag(language: str) -> str:
    """A tag comes from a file, and goes into the names of files that we write."""
    return re.sub(r"[^\w-]", "_", language)[:40]
