"""The texts that were found, and the plan while it is being made."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from tmcore.corpus.formats.sheet import Cells
from tmcore.corpus.inputs import Inputs
from tmcore.corpus.model import listed
from tmcore.corpus.plan import STATED, Concern, Question, Role
from tmcore.corpus.segments import filled_length
from tmcore.corpus.study_file import Given
from tmcore.languages import same_language, same_tag

NOT_SIDES = ("system", "labels", "scores", "notes")


@dataclass(eq=False)
class Text:
    """A text file or one column of a table, with what its name says."""

    inputs: Inputs
    file: str
    sheet: str = ""
    column: str = ""
    name: str = ""  # to call it by, should it be a system or labels
    split: str = ""
    kind: str = ""  # one of the vocabulary's kinds, or `notes`
    language: str = ""
    pair: tuple[str, ...] = ()  # a direction in its name, such as en-de
    number: str = ""  # among several references
    extra: tuple[str, ...] = ()  # the words of its name that nothing explains
    folders: tuple[str, ...] = ()  # those that say nothing about its role
    role_folder: str = ""  # the kind of its folder, as in systems/ or references/
    series: str = ""  # shared by the documented parts of a split, such as train.a.de and train.b.de
    group: str = ""  # shared by the columns of a table, and by files whose names differ only in the side
    table: Text | None = None  # its file, where other columns of text stand beside it
    loose: bool = False  # the user named this very file
    given: Given | None = None
    is_stated: bool = False  # the user gave it its kind
    is_placed: bool = False

    def __str__(self) -> str:
        return self.role.shown

    @property
    def role(self) -> Role:
        return Role(self.file, self.sheet, self.column, name=self.name)

    @property
    def cells(self) -> Cells:
        return self.inputs.cells(self.role)

    @property
    def size(self) -> int:
        return filled_length(self.cells)

    @property
    def could_be_side(self) -> bool:
        file = self.table or self
        return not {self.kind, file.role_folder, file.is_stated and file.kind}.intersection(NOT_SIDES)

    @property
    def likely_language(self) -> str:
        """The language in its name, or else the one that a pair in its name implies."""
        if self.language or not self.pair or (self.table and not self.kind):
            return self.language
        return self.pair[0] if self.kind == "source" else self.pair[1]

    @property
    def concern(self) -> Concern:
        """How much it matters if its file is of no use. One that is plainly named must not go missing."""
        file = self.table or self
        is_documented = PurePosixPath(self.file).parent.name in ("systems", "references", "labels")
        is_plain = is_documented or (file.split and not file.kind and not file.extra)
        return "error" if file.loose else "info" if file.folders else "error" if is_plain else "warning"


@dataclass
class Draft:
    texts: list[Text] = field(default_factory=list)
    roles: list[Role] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    languages: tuple[str, ...] = ("", "")
    test: dict[str, list[Text]] = field(default_factory=lambda: {"source": [], "target": []})

    @property
    def open(self) -> list[Text]:
        return [text for text in self.texts if not text.is_placed]

    def side_of(self, text: Text) -> str:
        """Return source or target, or "" for another language. A language outranks a word such as `src`."""
        language, (source, target) = text.likely_language, self.languages
        if text.is_stated or not language or same_tag(source, target):
            return "source" if text.kind == "source" else "target"
        if same_language(language, source) and not same_tag(language, target):
            return "source"
        return "target" if same_language(language, target) else ""

    def test_cells(self, side: str) -> Cells:
        return [cell for text in self.test[side] for cell in text.cells]

    def take(self, text: Text, kind: str, split: str = "", why: str = "", reverse: bool = False) -> None:
        why = STATED if text.is_stated else why or ("by its header" if text.table else "by its name")
        self.roles.append(replace(text.role, kind=kind, split=split, why=why, reverse=reverse))
        text.is_placed = True
        if split == "test":
            self.test[kind].append(text)

    def leave(self, texts: Iterable[Text], why: str, concern: Concern = "info") -> None:
        for text in texts:
            if not text.is_placed:
                self.roles.append(replace(text.role, why=why, concern=concern))
                text.is_placed = True


def question(asked: str, options: Sequence[Text], guess: str) -> Question:
    """Ask about some texts. `asked` has {} where they are to be listed."""
    files = tuple(dict.fromkeys(option.file for option in options))
    if len({option.role.place for option in options}) == 1 and len(options) > 1:
        return Question(
            f"{files[0]}: " + asked.format(listed([o.column for o in options], 8)), guess, files=files
        )
    return Question(asked.format(listed(list(map(str, options)), 8)), guess, files=files)
