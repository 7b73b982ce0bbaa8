"""Test lines whose matches give away their own reference, because train has it too."""

from collections.abc import Sequence

from tmcore.enrichment.enricher import Enricher
from tmcore.enrichment.schemes import Scheme, covers_needed
from tmcore.languages import WORD

_LINES_NAMED = 5


def _words(sentence: str) -> str:
    """The words without case or punctuation, with a space on either side of each."""
    return f" {' '.join(word for word in WORD.findall(sentence.casefold()) if word[0].isalnum())} "


def lines_with_their_reference(enricher: Enricher, schemes: Sequence[Scheme]) -> list[int]:
    """The test lines, counted from 1, that have a match whose translation holds their whole reference."""
    references = [_words(reference) for reference in enricher.corpus.test.target]
    found = set()
    for kind in covers_needed(scheme for scheme in schemes if scheme.side != "source"):
        covers = enricher.split("test").covers(kind)
        offered = {entry: _words(enricher.train.target[entry]) for entry in set(covers.entry.tolist())}
        for line, entry in zip(covers.query.tolist(), covers.entry.tolist(), strict=True):
            if references[line].strip() and references[line] in offered[entry]:
                found.add(line + 1)
    return sorted(found)


def reference_warning(lines: Sequence[int]) -> str:
    """Put the result of `lines_with_their_reference` in words. Empty if there are no such lines."""
    if not lines:
        return ""
    named = ", ".join(map(str, lines[:_LINES_NAMED])) + (", …" if len(lines) > _LINES_NAMED else "")
    where = f"test line {named}" if len(lines) == 1 else f"{len(lines):,} test lines ({named})"
    return (
        f"On {where}, a match's translation holds the line's own reference, because train has it too. "
        "A model that is shown the target side can copy it, which raises its test score."
    )
