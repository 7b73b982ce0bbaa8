"""Parallel text in memory, whatever files it came from."""

import re
from collections.abc import Sequence, Sized
from dataclasses import dataclass, field, replace
from typing import Any

from tmcore.corpus.plan import LEFT_OUT, AmbiguousRoles, direction_question
from tmcore.corpus.score_directions import known_direction
from tmcore.errors import InputError

_NAMED_FILES = 6  # in one line of `what_was_read`
EXAMPLES = 5  # lines kept to illustrate a note or a finding
BASELINE_NAME = re.compile(r"(TM|Oracle) \((train|dev|all)\)", re.IGNORECASE)
UNNAMED_LANGUAGES = ("src", "tgt")  # stand-ins, where the files tell the sides but not the languages


@dataclass(frozen=True)
class Part:
    """A run of consecutive pairs that came from one file, or one pair of files."""

    file: str  # a name to show, never an absolute path
    count: int
    lines: Sequence[int] | None = None  # the line or row of each pair, where that is not 1, 2, 3...


@dataclass(frozen=True)
class Note:
    """Something that reading changed or left out, for the data checks to report."""

    kind: str
    file: str
    count: int
    lines: Sequence[int] = ()  # the first few
    detail: str = ""
    texts: Sequence[str] = ()  # of those lines


@dataclass(frozen=True)
class Reading:
    """The role that a file or a column was given, and why."""

    file: str
    role: str  # such as "test source", "reference", "system" or "left out"
    why: str


@dataclass(frozen=True)
class Pairs:
    source: list[str]
    target: list[str]
    parts: tuple[Part, ...] = ()
    notes: tuple[Note, ...] = ()

    def __len__(self) -> int:
        return len(self.source)

    def __repr__(self) -> str:
        files = f", from {listed([part.file for part in self.parts], 3)}" if self.parts else ""
        return f"<Pairs: {counted(len(self), 'pair')}{files}>"

    def origin(self, index: int) -> tuple[str, int]:
        """The file and line of the pair at `index`."""
        for part in self.parts:
            if index < part.count:
                return part.file, index + 1 if part.lines is None else part.lines[index]
            index -= part.count
        return "", index + 1


@dataclass(frozen=True)
class Corpus:
    """The inputs of a study. Every list beside the splits has one item for each test sentence.

    Without a source or without references, that side of `test` holds empty strings. Without a test set,
    `test` holds no pairs. An own score is NaN where the sentence was not rated.
    """

    name: str
    source_lang: str
    target_lang: str
    test: Pairs
    train: Pairs | None = None
    dev: Pairs | None = None
    systems: dict[str, list[str]] = field(default_factory=dict)
    extra_references: list[list[str | None]] = field(default_factory=list)  # None: this one has none
    labels: dict[str, list[str]] = field(default_factory=dict)
    own_scores: dict[str, dict[str, list[float]]] = field(default_factory=dict)  # metric -> system -> scores
    description: str = ""
    nfc: bool = True
    notes: tuple[Note, ...] = ()  # about systems, labels and references; each split carries its own
    read_from: frozenset[str] = field(default=frozenset(), compare=False, repr=False)  # real paths
    sweep_scores: str = ""  # the text of scheme-scores.csv, where the study is a sweep
    roles: tuple[Reading, ...] = field(default=(), compare=False, repr=False)
    lower_is_better: dict[str, bool | None] = field(default_factory=dict)  # of own scores; None: not stated
    # metric -> system -> rater -> scores, where raters were named. `own_scores` holds their mean.
    ratings: dict[str, dict[str, dict[str, list[float]]]] = field(default_factory=dict)

    def __str__(self) -> str:
        sizes = ", ".join(f"{name} {len(pairs):,}" for name, pairs in self.splits.items())
        return f"{self.name} ({self.source_lang} to {self.target_lang}): {sizes}"

    def __repr__(self) -> str:
        return f"<Corpus {self}; {counted(len(self.systems), 'system')}>"

    @property
    def splits(self) -> dict[str, Pairs]:
        """Those of train, dev and test that are present."""
        named = {"train": self.train, "dev": self.dev, "test": self.test}
        return {name: pairs for name, pairs in named.items() if pairs}

    @property
    def has_test(self) -> bool:
        return bool(self.test)

    @property
    def has_source(self) -> bool:
        return any(self.test.source)

    @property
    def has_references(self) -> bool:
        return any(self.test.target)

    def is_lower_better(self, metric: str) -> bool:
        """Return whether lower own scores are better. Raise AmbiguousRoles if only the user can tell."""
        by_system = self.own_scores[metric].values()
        if metric not in self.lower_is_better:
            return bool(known_direction(metric, by_system))
        if (lower := self.lower_is_better[metric]) is None:
            raise AmbiguousRoles([direction_question(metric, by_system)])
        return lower

    def what_was_read(self) -> list[str]:
        """Name the source, each reference, each joined part and the files left out, in a few lines."""
        files: dict[str, list[str]] = {}
        for reading in self.roles:
            heading = f"{LEFT_OUT} ({reading.why.rstrip('.')})" if reading.role == LEFT_OUT else reading.role
            files.setdefault(heading, []).append(reading.file)
        lines = [
            f"{heading[0].upper()}{heading[1:]}: {listed(names, _NAMED_FILES)}"
            if heading.startswith(LEFT_OUT)
            else f"{heading.capitalize()}: {' + '.join(names)}"
            for heading, names in files.items()
            if heading not in ("system", "labels", "scores")
        ]
        return sorted(lines, key=lambda line: line.lower().startswith(LEFT_OUT))

    def check_shape(self) -> None:
        """For a corpus that was built in Python. The kernels trust these lengths."""
        for name, lines in self.systems.items():
            _check_texts(f"The output {name}", lines, self.test)
        for name, pairs in self.splits.items():
            _check_texts(f"The {name} source", pairs.source, pairs)
            _check_texts(f"The {name} target", pairs.target, pairs)
        for name, values in self.labels.items():
            _check_length(f"The labels {name}", values, self.test)
        for number, references in enumerate(self.extra_references, 2):
            _check_length(f"Reference {number}", references, self.test)
        for metric, by_system in self.own_scores.items():
            for name, scores in by_system.items():
                _check_length(f"The {metric} scores of {name}", scores, self.test)

    def swapped(self) -> Corpus:
        """The other direction, without the outputs, references and scores that belong to this one."""
        turned: dict[str, Any] = {
            name: replace(pairs, source=pairs.target, target=pairs.source)
            for name, pairs in self.splits.items()
        }
        turned |= {"source_lang": self.target_lang, "target_lang": self.source_lang}
        turned |= {"systems": {}, "extra_references": [], "notes": (), "roles": ()}
        return replace(self, **turned, own_scores={}, ratings={}, lower_is_better={})


def _check_length(what: str, values: Sized, pairs: Pairs) -> None:
    if len(values) != len(pairs):
        found, wanted = counted(len(values), "item"), counted(len(pairs), "source sentence")
        raise InputError(f"{what}: {found} for {wanted}.")


def _check_texts(what: str, texts: Sequence[str], pairs: Pairs) -> None:
    _check_length(what, texts, pairs)
    if not all(issubclass(kind, str) for kind in set(map(type, texts))):
        raise InputError(f'{what} must hold only strings. Write a missing sentence as "".')


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}" + ("" if count == 1 else "s")


def listed(names: Sequence[str], most: int, separator: str = ", ") -> str:
    """Join the first few names, and count the rest."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return separator.join(names[:most]) + more
