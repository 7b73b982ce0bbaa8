"""What a user adds to a study, and how it follows its sentences when the test set is edited."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from tmcore.corpus import Pairs

_SAME_SENTENCE = 80  # how alike, out of 100, both sides must stay for an edited pair to keep its note


@dataclass(frozen=True)
class MarkedLine:
    """All that the user attached to one test line, with the text that it had then."""

    line: int
    source: str
    reference: str
    starred: bool = False
    note: str = ""
    values: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def from_json(cls, given: dict[str, Any]) -> MarkedLine:
        texts = str(given["source"]), str(given["reference"])
        return cls(
            int(given["line"]), *texts, bool(given["starred"]), str(given["note"]), {**given["values"]}
        )


@dataclass
class Annotations:
    """What the user adds to a study. Lines count from 1.

    Attributes:
        title, summary: The report's title, and the text under its findings.
        kept: Small JSON values by name, such as the factors typed on the Schemes page.
        by_line: JSON values by name and test line, such as a collaborator's comments.
        unplaced: What was attached to sentences that the test set no longer has.
    """

    starred: set[int] = field(default_factory=set)
    notes: dict[int, str] = field(default_factory=dict)
    title: str = ""
    summary: str = ""
    kept: dict[str, Any] = field(default_factory=dict)
    by_line: dict[str, dict[int, Any]] = field(default_factory=dict)
    unplaced: list[MarkedLine] = field(default_factory=list)

    @classmethod
    def from_json(cls, given: dict[str, Any], sentences: int) -> Annotations:
        """Read what `dataclasses.asdict` gave. The first format ended at `summary`."""
        starred = set(map(int, given["starred"]))
        notes = {int(line): str(note) for line, note in given["notes"].items()}
        by_line = {
            name: {int(line): value for line, value in values.items()}
            for name, values in given.get("by_line", {}).items()
        }
        if not all(1 <= line <= sentences for line in starred.union(notes, *by_line.values())):
            raise ValueError("a star or a note is on a line that the test set lacks.")
        unplaced = list(map(MarkedLine.from_json, given.get("unplaced", [])))
        title, summary = str(given["title"]), str(given["summary"])
        return cls(starred, notes, title, summary, {**given.get("kept", {})}, by_line, unplaced)

    def includes(self, other: Annotations) -> bool:
        """Tell whether all that `other` says about the same test set is here too."""
        return (
            other.starred <= self.starred
            and all(note in self.notes.get(line, "") for line, note in other.notes.items())
            and other.title in self.title
            and other.summary in self.summary
            and _has_keys(self.kept, other.kept)
            and _has_keys(self.by_line, other.by_line)
            and all(mark in self.unplaced for mark in other.unplaced)
        )

    def marked_lines(self, test: Pairs) -> list[MarkedLine]:
        """List the lines of `test` that have a star, a note or a value."""
        return [
            MarkedLine(
                line,
                test.source[line - 1],
                test.target[line - 1],
                line in self.starred,
                self.notes.get(line, ""),
                {name: values[line] for name, values in self.by_line.items() if line in values},
            )
            for line in sorted(self.starred.union(self.notes, *self.by_line.values()))
        ]

    def moved(self, old_test: Pairs, new_test: Pairs) -> Annotations:
        """Return a copy for `new_test`, in which everything is on the line that its sentence now has."""
        return self.with_marks(self.marked_lines(old_test), line_digests(old_test), new_test)

    def with_marks(self, marks: Sequence[MarkedLine], digests: Sequence[str], test: Pairs) -> Annotations:
        """Return a copy that has `marks` on their sentences in `test`, in place of its own.

        Args:
            digests: The `line_digests` of the test set on which the marks were made.
        """
        finder = _LineFinder(digests, test)
        found = [*zip(marks, finder.follow(marks), strict=True)]
        found += [(mark, finder.find_again(mark)) for mark in self.unplaced]
        result = replace(self, starred=set(), notes={}, kept=dict(self.kept), by_line={}, unplaced=[])
        for mark, line in found:
            if line:
                result.add(replace(mark, line=line))
            else:
                result.unplaced.append(mark)
        return result

    def add(self, mark: MarkedLine) -> None:
        """Put a mark on its line. A note that is there already stays too."""
        if mark.starred:
            self.starred.add(mark.line)
        if mark.note:
            self.notes[mark.line] = joined(self.notes.get(mark.line, ""), mark.note)
        for name, value in mark.values.items():
            self.by_line.setdefault(name, {}).setdefault(mark.line, value)


def _has_keys(value: object, other: object) -> bool:
    """Tell whether `value` has every key of `other`, at every depth."""
    if not isinstance(other, dict):
        return True
    return isinstance(value, dict) and all(
        key in value and _has_keys(value[key], other[key]) for key in other
    )


def joined(first: str, second: str) -> str:
    """Join two versions of a text, so that neither is lost."""
    if first in second:
        return second
    return first if second in first else f"{first} | {second}"


def line_digests(test: Pairs) -> list[str]:
    return list(map(_pair_digest, test.source, test.target, strict=True))


def _pair_digest(source: str, reference: str) -> str:
    """The same in both directions, so that a swap moves no note."""
    text = "\0".join(sorted([source, reference]))
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=6).hexdigest()


class _LineFinder:
    """Finds where the lines of an earlier version of a test set are now. None means nowhere."""

    def __init__(self, old_digests: Sequence[str], test: Pairs) -> None:
        self._test, digests = test, line_digests(test)
        self._unchanged: dict[int, int] = {}
        for block in Levenshtein.opcodes(old_digests, digests).as_matching_blocks():
            self._unchanged |= {block.a + at: block.b + at for at in range(1, block.size + 1)}
        self._lines_of: dict[str, list[int]] = {}
        for line, digest in enumerate(digests, 1):
            self._lines_of.setdefault(digest, []).append(line)
        self._taken = set(self._unchanged.values())
        # Only a line that the old version lacked can be the edited form of another.
        known = set(old_digests)
        self._new_lines = [line for line, digest in enumerate(digests, 1) if digest not in known]

    def follow(self, marks: Sequence[MarkedLine]) -> list[int | None]:
        lines = [self._unchanged.get(mark.line) for mark in marks]
        for find in self._moved, self._edited:
            for at, mark in enumerate(marks):
                if not lines[at] and (line := find(mark)):
                    lines[at] = line
                    self._taken.add(line)
        return lines

    def find_again(self, mark: MarkedLine) -> int | None:
        """A sentence that had left the test set must come back exactly as it was."""
        return _nearest(self._copies(mark), mark.line)

    def _copies(self, mark: MarkedLine) -> list[int]:
        return self._lines_of.get(_pair_digest(mark.source, mark.reference), [])

    def _moved(self, mark: MarkedLine) -> int | None:
        """Where a repeated pair lost one of its copies, the note goes to one that is left."""
        free = [line for line in self._copies(mark) if line not in self._taken]
        return _nearest(free, mark.line) or self.find_again(mark)

    def _edited(self, mark: MarkedLine) -> int | None:
        likeness = {line: self._likeness(mark, line) for line in self._new_lines if line not in self._taken}
        best = max(likeness.values(), default=0)
        return _nearest((line for line in likeness if likeness[line] == best), mark.line) if best else None

    def _likeness(self, mark: MarkedLine, line: int) -> float:
        """Above 0 if one side is unchanged, or both are nearly so."""
        sides = self._test.source[line - 1], self._test.target[line - 1]
        best = 0.0
        for source, reference in sides, sides[::-1]:
            scores = (
                fuzz.ratio(mark.source, source, score_cutoff=_SAME_SENTENCE),
                fuzz.ratio(mark.reference, reference, score_cutoff=_SAME_SENTENCE),
            )
            if (
                all(scores)
                or (source and source == mark.source)
                or (reference and reference == mark.reference)
            ):
                best = max(best, sum(scores))
        return best


def _nearest(lines: Iterable[int], to: int) -> int | None:
    return min(lines, key=lambda line: abs(line - to), default=None)
