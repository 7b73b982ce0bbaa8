"""The texts that were found, and the plan while it is being made."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from tmcore.corpus.formats.sheet import Cells
from tmcore.corpus.inputs import Inputs
from tmcore.corpus.model import listed
from tmcore.corpus.plan import STATED, Concern, Question, Role
from tmcore.corpus.study_file import Given
from tmcore.errors import InputError
from tmcore.languages import same_language, same_tag

NOT_SIDES = ("system", "labels", "scores", "notes")


@dataclass(eq=False)
class Text:
    """A text file or one column of a table, with what its name says."""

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
    table: "Text | None" = None  # its file, where other columns of text stand beside it
    loose: bool = False  # the user named this very file
    given: Given | None = None
    is_stated: bool = False  # the user gave it its kind
    is_placed: bool = False

    @property
    def role(self) -> Role:
        return Role(self.file, self.sheet, self.column, name=self.name)

    @property
    def could_be_side(self) -> bool:
        file = self.table or self
        is_attached = file.role_folder in NOT_SIDES or (file.is_stated and file.kind in NOT_SIDES)
        return self.kind not in NOT_SIDES and not is_attached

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
        is_plain = file.split and not (file.kind or file.extra)
        if file.folders and not file.loose:
            return "info"
        return "error" if file.loose or is_plain or file.role_folder == "system" else "warning"


@dataclass
class Draft:
    inputs: Inputs
    texts: list[Text] = field(default_factory=list)
    roles: list[Role] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    languages: tuple[str, ...] = ("", "")
    test: list[Text] = field(default_factory=list)  # its sources and main references

    @property
    def open(self) -> list[Text]:
        return [text for text in self.texts if not text.is_placed]

    def test_roles(self, kind: str = "") -> list[Role]:
        return [role for role in self.roles if role.split == "test" and kind in ("", role.kind)]

    def test_cells(self, kind: str) -> Cells:
        return [cell for role in self.test_roles(kind) for cell in self.cells(role)]

    def side_of(self, text: Text) -> str:
        """Return source or target, or "" for another language. A language outranks a word such as `src`."""
        language, (source, target) = text.likely_language, self.languages
        if text.is_stated or not language or same_tag(source, target):
            return "source" if text.kind == "source" else "target"
        if same_language(language, source) and not same_tag(language, target):
            return "source"
        return "target" if same_language(language, target) else ""

    def cells(self, text: Text | Role) -> Cells:
        """Return none for a file that cannot be read. That is reported once the file has a role."""
        try:
            return self.inputs.sheet(Role(text.file, text.sheet, text.column)).columns[text.column]
        except InputError:
            return []

    def take(self, text: Text, kind: str, split: str = "", why: str = "", reverse: bool = False) -> None:
        why = STATED if text.is_stated else why or ("by its header" if text.table else "by its name")
        self.roles.append(Role(text.file, text.sheet, text.column, kind, split, text.name, why, reverse))
        text.is_placed = True
        if split == "test":
            self.test.append(text)

    def leave(self, texts: Iterable[Text], why: str, concern: Concern = "info") -> None:
        for text in texts:
            if not text.is_placed:
                self.roles.append(
                    Role(text.file, text.sheet, text.column, "", "", text.name, why, False, concern)
                )
                text.is_placed = True


def question(text: str, options: Sequence[Text], guess: str) -> Question:
    """Ask about some texts. `text` has {} where they are to be listed."""
    names = listed([option.role.shown for option in options], 8, "; " if options[0].column else ", ")
    files = tuple(dict.fromkeys(option.file for option in options))
    return Question(names.join(text.rsplit("{}", 1)), guess, files=files)
