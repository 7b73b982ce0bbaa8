"""Places what has one item for each test sentence: outputs, further references, labels and scores."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import PurePosixPath

from tmcore.corpus import vocabulary as words
from tmcore.corpus.formats import without_format
from tmcore.corpus.model import counted
from tmcore.corpus.plan import GUESSED, Concern
from tmcore.corpus.roles.texts import Draft, Text, question
from tmcore.corpus.segments import filled_length, is_same_text
from tmcore.errors import InputError
from tmcore.languages import is_among, same_tag

_NO_ROLE = "its name does not tell what it is for"
_NEAR = 0.1  # a file this close to the test set's length is an output with lines missing, which is an error


class _Placer:
    def __init__(self, draft: Draft, offered: list[str], is_turned: bool) -> None:
        self.draft, self.offered, self.is_turned = draft, offered, is_turned
        self.test_words = {word for text in draft.test for word in text.extra}
        self.places = {role.place for role in draft.test_roles()}
        self.sides = list(filter(None, map(draft.test_cells, ("source", "target"))))
        self.rows = max(map(filled_length, self.sides), default=0)
        self.pairs = sum(
            None not in pair for pair in zip(*(side[: self.rows] for side in self.sides), strict=False)
        )

    def is_own(self, text: Text) -> bool:
        """Tell whether its name says more than the test set's does."""
        return text.kind == "system" or bool(set(words.processing(text.extra)[1]) - self.test_words)

    def why_elsewhere(self, text: Text) -> str:
        """Tell why a text is not about this test set, or adds nothing to it."""
        draft, language, is_beside = self.draft, text.likely_language, text.role.place in self.places
        is_sure = is_among(language, self.offered) or not (text.role_folder or self.is_own(text))
        if not draft.side_of(text) and (
            is_sure or (not text.role_folder and words.names_language(language, major=True))
        ):
            return "it is in another language"
        is_for_test = any(other.split == "test" and other.kind == "system" for other in draft.texts)
        if text.split in ("dev", "train") and (text.series or is_for_test or not self.is_own(text)):
            return f"it belongs to the {text.split} set, and only the test set is scored"
        if text.kind == "source":
            return "another text is the source"
        has_outputs = any(other.group == text.group and other.kind == "system" for other in draft.texts)
        if (
            text.table
            and not is_beside
            and (text.kind in ("reference", "human", "labels") or (text.kind == "target" and has_outputs))
        ):
            return "" if text.role_folder == text.kind else "it is not an output"
        may_be_copy = text.kind != "system" or words.is_plainly(text.name, "reference")
        if may_be_copy and not is_beside and text.role_folder != "reference" and self.fits(text):
            if any(is_same_text(draft.cells(text), side) for side in self.sides):
                return "it is a copy of the source or the reference"
        if text.role_folder or self.is_own(text) or text.table:
            is_in_source = text.table and text.language and not text.kind and draft.side_of(text) == "source"
            return "it is in the source language" if is_in_source else ""
        if words.processing([*text.extra, *text.folders])[0] > words.processing(self.test_words)[0]:
            return "it is a processed copy of another file"
        tags = [side.language for side in draft.test if draft.side_of(side) == "target" and side.language]
        is_variety = language and (
            draft.side_of(text) == "source" or (tags and not same_tag(language, tags[0]))
        )
        return "it is in the source language, or in another variety" if is_variety else ""

    def fits(self, text: Text) -> bool:
        most_bytes = 2**20 + 10_000 * self.rows  # a larger file need not be read to see that it is too long
        cells = (
            self.draft.cells(text)
            if text.column or self.draft.inputs.files[text.file].size < most_bytes
            else []
        )
        return any(filled_length(cells) <= size <= len(cells) for size in (self.rows, self.pairs) if size)

    def why_unfit(self, text: Text) -> str:
        """Tell why a text cannot be used. One that plainly must be is left to fail when it is read."""
        is_named = bool(text.kind or text.likely_language)
        if (
            (text.given and text.loose)
            or text.role.place in self.places
            or self.fits(text)
            or (text.loose and not self.rows)
        ):
            return ""
        if not text.given and is_named and text.concern == "error":
            return ""
        try:
            count = filled_length(self.draft.inputs.sheet(text.role).columns[text.column])
        except InputError as error:
            return str(error)
        if is_named and not (text.given or text.folders) and abs(count - self.rows) <= _NEAR * self.rows:
            return ""
        return f"it has {counted(count, 'line')}, and the test set has {self.rows:,}"

    def kind_of(self, text: Text) -> str:
        """Only an exact name makes a further reference, since one changes every score."""
        if text.is_stated or text.kind == "system" or text.role_folder in ("reference", "labels"):
            return text.kind
        if text.kind == "labels" and not (text.extra and words.is_prose(self.draft.cells(text))):
            return text.kind
        is_exact = text.kind == "reference" or (text.kind == "target" and text.number)
        if (
            is_exact
            and not self.is_own(text)
            and (text.loose or text.folders in [t.folders for t in self.draft.test])
        ):
            return "reference"
        is_likely = text.loose or text.table or text.kind or text.likely_language
        return "system" if is_likely or (self.fits(text) and words.is_prose(self.draft.cells(text))) else ""

    def place(self, text: Text) -> str:
        """Leave the text out, or return its kind."""
        concern: Concern = "warning" if text.concern == "error" or text.given else text.concern
        if text.kind == "notes":
            self.draft.leave(
                [text], "it holds notes or numbers", "info" if words.is_prose(self.draft.cells(text)) else ""
            )
        elif not text.is_stated and (why := self.why_elsewhere(text)):
            is_minor = text.table and text.role.place not in self.places and text.kind not in ("", "system")
            self.draft.leave([text], why, "" if is_minor else "info")
        elif not (kind := self.kind_of(text)):
            self.draft.leave([text], _NO_ROLE, concern)
        elif why := self.why_unfit(text):
            self.draft.leave([text], why, concern)
        else:
            return kind
        return ""

    def is_reverse(self, text: Text) -> bool:
        """What names no language belongs to the direction that the files were made for."""
        if text.file in self.draft.inputs.added and (text.is_stated or not text.likely_language):
            return False
        if text.is_stated or not (text.likely_language and self.draft.side_of(text)):
            return self.is_turned
        return self.draft.side_of(text) == "source"


def _without_shared_pieces(names: list[str]) -> list[str]:
    pieces = [re.split(r"([/_]|(?<!\d)\.|\.(?!\d))", name) for name in names]  # words and separators in turn
    for end in 0, -1:
        while len(names) > 1 and min(map(len, pieces)) > 1 and len({name[end] for name in pieces}) == 1:
            pieces = [name[:-2] if end else name[2:] for name in pieces]
    return list(map("".join, pieces))


def _name_systems(outputs: list[Text], test_places: set[str]) -> None:
    """A system takes its name from what tells it apart: its folder, or its name less what all share."""
    in_table, headers = Counter(text.role.place for text in outputs), Counter(text.column for text in outputs)
    files = []
    for text in outputs:
        is_inside = text.role.place in test_places and headers[text.column] == 1
        if not text.table or (in_table[text.role.place] == 1 and not is_inside):
            file = text.table or text
            text.name = file.name
            if not (file.given and file.given.name) and (file.folders or not file.role_folder):
                files.append((text, file))
    uses = Counter(text.name for text, _ in files)
    paths = []
    for text, file in files:
        is_bare = file.folders and not file.extra
        folders = file.folders if is_bare or uses[text.name] > 1 else ()
        paths.append("/".join(folders if is_bare and len(set(uses)) < 2 else (*folders, text.name)))
    for (text, _), name in zip(files, _without_shared_pieces(paths), strict=True):
        text.name = name


def _place_scores(draft: Draft, text: Text, is_reverse: bool) -> None:
    """`scores/METRIC/SYSTEM.txt` goes with its system. `scores/METRIC.csv` names the systems in its rows."""
    if not text.is_stated:
        path = PurePosixPath(without_format(text.file))
        text = replace(
            text, name=f"{path.parent.name}/{path.name}" if path.parent.name != "scores" else path.name
        )
        if path.suffix == ".score":  # of WMT's metrics data: en-de.mqm.seg.score
            if text.file.split("/")[-2:-1] != ["human-scores"] or not path.name.endswith(".seg.score"):
                return draft.leave([text], "only people's scores of segments are read unasked")
            text.name = path.name.split(".")[-3]
        elif "scores" not in [part.lower() for part in path.parent.parts[-2:]]:
            return draft.leave([text], "name scores as scores/METRIC/SYSTEM.txt, or give them with --scores")
    system = text.name.partition("/")[2]
    ways = {role.reverse for role in draft.roles if role.kind == "system" and role.name == system}
    return draft.take(
        text, "scores", why="by its folder", reverse=ways.pop() if len(ways) == 1 else is_reverse
    )


def place_outputs(draft: Draft, offered: list[str], is_turned: bool = False) -> None:
    """With `is_turned`, the splits were turned round from the direction that the files were made for."""
    placer = _Placer(draft, offered, is_turned)
    scores = [text for text in draft.open if "scores" in (text.role_folder, text.is_stated and text.kind)]
    kinds = {text: kind for text in draft.open if text not in scores and (kind := placer.place(text))}
    for is_reverse in False, True:
        outputs = [
            text for text in kinds if kinds[text] == "system" and placer.is_reverse(text) == is_reverse
        ]
        _name_systems(outputs, placer.places)
    for text, kind in kinds.items():
        is_doubtful = kind == "reference" and not (text.is_stated or text.number)
        if is_doubtful and not any(text.file in asked.files for asked in draft.questions):
            draft.questions.append(question("Is {} a further reference?", [text], "Yes."))
        why = GUESSED if is_doubtful else "" if text.kind else "it has a line for each test sentence"
        draft.take(text, kind, why=why, reverse=kind != "labels" and placer.is_reverse(text))
    for text in scores:
        _place_scores(draft, text, placer.is_reverse(text))
