"""Puts findings in the order of their weight, and folds those that repeat or matter little."""

from collections.abc import Iterable, Sequence

from tmcore.corpus.checks.finding import Finding
from tmcore.corpus.model import counted

# The kinds that most change a conclusion, gravest first.
_GRAVEST = ["swapped", "slipped", "unaligned", "is-reference", "wrong-language", "overlap", "source-overlap"]
_GRAVEST += ["convention", "loop", "stutter", "same-text"]

# What nearly every corpus has a little of. It is trivia unless there is enough of it for a warning.
_TRIVIA = {
    "duplicates": "repeated pairs",
    "conflicts": "sources with several translations",
    "overlap": "test pairs that a memory holds",
    "source-overlap": "test sources that a memory holds",
    "length-ratio": "pairs of very unequal length",
    "copied": "copies of the source",
    "empty": "empty lines",
    "missing": "outputs such as nan",
    "subwords": "subword marks",
    "decoder-marks": "decoder marks",
    "tokenised": "tokenised text",
    "nfc": "lines normalised to Unicode NFC",
}


def by_weight(findings: Iterable[Finding]) -> list[Finding]:
    """Warnings first, then other notes, then trivia."""

    def weight(finding: Finding) -> tuple[bool, bool, int]:
        rank = _GRAVEST.index(finding.kind) if finding.kind in _GRAVEST else len(_GRAVEST)
        return not finding.warning, is_trivial(finding), rank

    return sorted(findings, key=weight)


def is_trivial(finding: Finding) -> bool:
    return not finding.warning and finding.kind in _TRIVIA


def worth_reading(findings: Sequence[Finding]) -> list[list[Finding]]:
    """The findings that are no trivia, in groups of one kind."""
    groups: dict[tuple[bool, str], list[Finding]] = {}
    for finding in findings:
        if not is_trivial(finding):
            groups.setdefault((finding.warning, finding.kind), []).append(finding)
    return list(groups.values())


def trivia_line(findings: Sequence[Finding]) -> str:
    """All the trivia in one sentence, or "" if there is none."""
    trivia = list(filter(is_trivial, findings))
    if not trivia:
        return ""
    kinds = dict.fromkeys(_TRIVIA[finding.kind] for finding in trivia)
    return f"{counted(len(trivia), 'minor finding')}: {', '.join(kinds)}."
