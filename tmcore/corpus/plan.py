"""A plan says which text has which role. It is the only input to building a corpus."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from tmcore.corpus.score_directions import likely_direction
from tmcore.errors import InputError

# How much it matters that something is left out. An error stops the study from loading.
Concern = Literal["", "info", "warning", "error"]

ONLY_PAIRS = "pairs"  # the split of files that are read outside any study
SPLITS = ("test", "dev", "train", ONLY_PAIRS)
STATED = "stated"
GUESSED = "the best guess"
LEFT_OUT = "left out"
ACCEPT_OPTION = "--accept-guess"

_OTHER_SIDE = {"source": "target", "target": "source"}


@dataclass(frozen=True)
class Role:
    """What one text file, or one column of a table, is for."""

    file: str
    sheet: str = ""  # a worksheet, or the rows with one value in a `split` column
    column: str = ""  # empty: the lines of a text file
    kind: str = ""  # source, target, reference, system, labels or scores; empty: left out
    split: str = ""  # of a source or target
    name: str = ""  # of a system or labels; of scores, `metric/system`, or `metric` for a table of ratings
    why: str = ""
    reverse: bool = False  # it belongs to the other direction, and is used only after a swap
    concern: Concern = ""

    @property
    def place(self) -> str:
        """The file and sheet, as shown."""
        return f"{self.file} [{self.sheet}]" if self.sheet else self.file

    @property
    def shown(self) -> str:
        return f"{self.place}, column {self.column}" if self.column else self.place

    @property
    def is_used(self) -> bool:
        return bool(self.kind) and not self.reverse

    @property
    def label(self) -> str:
        """The role in words, such as `train source`, `reference` or `system`."""
        if not self.is_used:
            return LEFT_OUT
        if (self.split, self.kind) == ("test", "target"):
            return "reference"
        return "further reference" if self.kind == "reference" else f"{self.split} {self.kind}".strip()

    @property
    def reason(self) -> str:
        """Why it has its role or is left out, without the headers that an error lists: they may be text."""
        is_reverse = self.kind and self.reverse
        return "it is for the other direction" if is_reverse else self.why.partition(" It has: ")[0]

    def swapped(self) -> Role:
        if self.kind in _OTHER_SIDE:
            return replace(self, kind=_OTHER_SIDE[self.kind])
        if self.kind in ("system", "reference", "scores"):
            return replace(self, reverse=not self.reverse)
        return self


@dataclass(frozen=True)
class Question:
    """Something that only the user can tell. The plan already follows the best guess."""

    text: str
    guess: str
    about: Literal["roles", "languages", "scores"] = "roles"
    files: tuple[str, ...] = ()
    metric: str = ""
    options: tuple[str, ...] = (ACCEPT_OPTION,)  # the command's options that accept the guess


def direction_question(metric: str, scores: Iterable[Sequence[float]]) -> Question:
    better = "lower" if likely_direction(metric, scores) else "higher"
    return Question(
        f"Are lower or higher {metric} scores better?",
        f"{better.capitalize()} is better.",
        about="scores",
        metric=metric,
        options=(f"--{better}-is-better", metric),
    )


@dataclass(frozen=True)
class Plan:
    """The languages and every role.

    Within a split, a source pairs with the target in the same table. The others pair in their order.
    """

    source_lang: str
    target_lang: str
    roles: tuple[Role, ...]
    questions: tuple[Question, ...] = ()
    languages: tuple[str, ...] = ()  # all that the files offer
    name: str = ""
    description: str = ""
    lower_is_better: dict[str, bool] = field(default_factory=dict)  # of own scores, where it was stated

    def used(self, kind: str, split: str = "") -> list[Role]:
        """Return the roles of this kind that are in use, in order."""
        return [role for role in self.roles if role.is_used and (role.kind, role.split) == (kind, split)]

    def accepted(self) -> Plan:
        """Take the best guess as the answer to every question."""
        guessed = {q.metric: "--lower-is-better" in q.options for q in self.questions if q.about == "scores"}
        return replace(self, questions=(), lower_is_better=guessed | self.lower_is_better)

    def with_roles(self, roles: Iterable[Role]) -> Plan:
        """Replace the roles. Those that changed count as stated, and questions about roles are closed."""
        before = set(self.roles)
        stated = tuple(role if role in before else replace(role, why=STATED, concern="") for role in roles)
        return replace(self, roles=stated, questions=tuple(q for q in self.questions if q.about != "roles"))

    def with_direction(self, metric: str, lower_is_better: bool) -> Plan:
        """State whether lower or higher scores of one of the user's own metrics are better."""
        return replace(
            self,
            questions=tuple(question for question in self.questions if question.metric != metric),
            lower_is_better=self.lower_is_better | {metric: lower_is_better},
        )

    def swapped(self) -> Plan:
        """Turn the direction round. Swapping again gives back this plan."""
        roles = tuple(role.swapped() for role in self.roles)
        return replace(self, source_lang=self.target_lang, target_lang=self.source_lang, roles=roles)


class AmbiguousRoles(InputError):
    """The files leave a choice that would change the scores. `plan` holds the best guess."""

    def __init__(self, questions: Sequence[Question], plan: Plan | None = None) -> None:
        super().__init__(tuple(questions), plan)  # as arguments, so that it can cross between processes
        self.questions, self.plan = tuple(questions), plan

    def __str__(self) -> str:
        return "\n".join(f"{question.text} Best guess: {question.guess}" for question in self.questions)


@dataclass(frozen=True)
class Choices:
    """What the user says where the files do not tell."""

    source_lang: str | None = None
    target_lang: str | None = None
    source_column: str | None = None  # a header, or a number from 1
    target_column: str | None = None
    swap: bool = False


def safe_tag(language: str) -> str:
    """Make a language tag fit for the names of the files that we write."""
    return re.sub(r"[^\w-]", "_", language)[:40]
