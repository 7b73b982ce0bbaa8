"""Places what has one item for each test sentence: outputs, further references, labels and scores."""

import re
from collections import Counter
from pathlib import PurePosixPath

from tmcore.corpus import vocabulary as words
from tmcore.corpus.formats import without_format
from tmcore.corpus.formats.cells import is_numeric, is_prose
from tmcore.corpus.model import counted
from tmcore.corpus.plan import GUESSED
from tmcore.corpus.roles.texts import Draft, Text, question
from tmcore.corpus.segments import filled_length, is_same_text, is_version_of
from tmcore.errors import InputError
from tmcore.languages import is_among, same_tag

_NO_ROLE = "its name does not tell what it is for"
_NEAR = 0.1  # a file this close to the test set's length is an output with lines missing, which is an error


class _Placer:
    def __init__(self, draft: Draft, offered: list[str]) -> None:
        self.draft, self.offered = draft, offered
        self.test = [*draft.test["source"], *draft.test["target"]]
        self.places = {text.role.place for text in self.test}
        self.test_words = {word for text in self.test for word in text.extra}
        self.sides = list(filter(None, map(draft.test_cells, draft.test)))
        self.rows = max(map(filled_length, self.sides), default=0)
        self.pairs = sum(None not in pair for pair in list(zip(*self.sides, strict=False))[: self.rows])
        self.most_bytes = 2**21 + 20_000 * self.rows  # a larger file is no output, and need not be read
        self.has_test_outputs = any((text.split, text.kind) == ("test", "system") for text in draft.texts)

    def is_own(self, text: Text) -> bool:
        """Tell whether its name says more than the test set's does."""
        return text.kind == "system" or bool(set(words.processing(text.extra)[1]) - self.test_words)

    def fits(self, text: Text) -> bool:
        return any(text.size <= size <= len(text.cells) for size in (self.rows, self.pairs) if size)

    def repeats_the_test_set(self, text: Text) -> bool:
        if text.kind == "system":
            if words.is_plainly(text.name, "reference") and any(side.role_folder for side in self.test):
                return True  # WMT's metrics data lists the references among the outputs too
            is_copy = words.kind_in(text.name) in ("source", "reference") and "systems/" not in text.file
            return is_copy and any(is_version_of(text.cells, cells) for cells in self.sides)
        has_outputs = any(t.group == text.group and t.kind == "system" for t in self.draft.texts)
        is_named = text.kind in ("reference", "human", "labels") or (text.kind == "target" and has_outputs)
        is_same = is_version_of if is_named and self.is_own(text) else is_same_text  # as a decoder wrote it
        return bool(text.table and is_named) or any(
            is_same_text(text.cells, cells) or is_same(text.cells, cells) for cells in self.sides
        )

    def why_elsewhere(self, text: Text) -> str:
        """Tell why a text is not about this test set, or adds nothing to it."""
        side, language, is_own = self.draft.side_of(text), text.likely_language, self.is_own(text)
        is_language = not text.role_folder and (not is_own or words.names_language(language, major=True))
        if not side and (is_language or is_among(language, self.offered)):
            return "it is in another language"
        if text.split in ("dev", "train") and (text.series or self.has_test_outputs or not is_own):
            return f"it belongs to the {text.split} set, and only the test set is scored"
        is_source = text.kind == "source" and not (side == "target" and is_own)
        if is_source or (side == "source" and not text.role_folder and not is_own):
            return "another text is the source"
        is_apart = text.role.place not in self.places and text.role_folder not in ("reference", "labels")
        if is_apart and self.repeats_the_test_set(text):
            return "it repeats the source or a reference"
        if is_own or text.role_folder:
            return ""
        if words.processing([*text.extra, *text.folders])[0] > words.processing(self.test_words)[0]:
            return "it is a processed copy"
        tags = [reference.language for reference in self.draft.test["target"] if reference.language]
        is_other_kind = text.language and tags and not same_tag(text.language, tags[0])
        return "it is in another kind of the target language" if is_other_kind else ""

    def why_unfit(self, text: Text) -> str:
        """Tell why a text cannot be used. One that plainly must be is left to fail when it is read."""
        is_named = bool(text.kind or text.likely_language) and not text.given
        is_required = (text.loose and (text.given or not self.rows)) or (is_named and text.concern == "error")
        if is_required or text.role.place in self.places or self.fits(text):
            return ""
        try:
            text.inputs.sheet(text.role)
        except InputError as error:
            return str(error)
        if is_named and not text.folders and abs(text.size - self.rows) <= _NEAR * self.rows:
            return ""
        if not self.rows:
            return "no test set goes with it"
        return f"it has {counted(text.size, 'line')}, and the test set has {self.rows:,}"

    def kind_of(self, text: Text) -> str:
        """Only an exact name makes a further reference, since one changes every score."""
        if text.is_stated or text.kind == "system" or text.role_folder in ("reference", "labels"):
            return text.kind
        if text.kind == "labels" and not (text.extra and is_prose(text.cells)):
            return text.kind
        is_named = text.kind == "reference" or (text.kind == "target" and text.number)
        is_near = text.loose or any(text.folders == side.folders for side in self.test)
        if is_named and is_near and not self.is_own(text):
            return "reference"
        if text.cells and is_numeric(text.cells) and any(map(is_prose, self.sides)):
            return ""
        is_likely = text.loose or text.table or text.kind or text.likely_language
        return "system" if is_likely or (self.fits(text) and is_prose(text.cells)) else ""

    def sort_out(self, text: Text) -> str:
        """Return the text's kind, or leave it out."""
        is_beside = text.role.place in self.places
        if text.kind == "notes":
            self.draft.leave([text], "it holds notes or numbers", "info" if is_prose(text.cells) else "")
        elif not (text.column or text.loose) and text.inputs.files[text.file].size > self.most_bytes:
            self.draft.leave([text], "it is far longer than the test set")
        elif not text.is_stated and (why := self.why_elsewhere(text)):
            self.draft.leave([text], why, "" if text.table and text.kind and not is_beside else "info")
        elif why := self.why_unfit(text) if self.kind_of(text) else _NO_ROLE:
            self.draft.leave([text], why, "warning" if text.given or text.concern != "info" else "info")
        return "" if text.is_placed else self.kind_of(text)


def _name_systems(outputs: list[Text], test_places: set[str]) -> None:
    """A system takes its name from what tells it apart: its folder, or its name less what all share."""
    in_table, files = Counter(text.role.place for text in outputs), {}
    other_headers = {text.column for text in outputs if text.role.place not in test_places}
    for text in outputs:
        file = text.table or text
        is_inside = text.role.place in test_places and text.column not in other_headers
        if not text.table or (in_table[text.role.place] == 1 and not is_inside):
            text.name = file.name
            if not (file.given and file.given.name) and (file.folders or not file.role_folder):
                files[text] = file
    names, in_folder = Counter(f.name for f in files.values()), Counter(f.folders for f in files.values())
    undated = Counter(re.sub(r"\d", "", file.name) for file in files.values())
    for text, file in files.items():
        is_telling = file.extra and undated[re.sub(r"\d", "", file.name)] == 1
        if file.folders and not is_telling and in_folder[file.folders] == 1:
            text.name = "/".join(file.folders)
        elif names[file.name] > 1:
            text.name = "/".join([*file.folders, file.name])
    for text, name in zip(files, words.without_shared([text.name for text in files]), strict=True):
        text.name = name


def _place_scores(draft: Draft, text: Text, is_reverse: bool) -> None:
    """`scores/METRIC/SYSTEM.txt` goes with its system. `scores/METRIC.csv` names the systems in its rows."""
    if not text.is_stated:
        text.name = words.scores_name(PurePosixPath(without_format(text.file)))
    if not text.name:
        return draft.leave([text], "scores are read from scores/METRIC/SYSTEM.txt or scores/METRIC.csv")
    ways = {r.reverse for r in draft.roles if r.kind == "system" and r.name == text.name.partition("/")[2]}
    return draft.take(text, "scores", reverse=ways.pop() if len(ways) == 1 else is_reverse)


def place_outputs(draft: Draft, offered: list[str], is_turned: bool = False) -> None:
    """With `is_turned`, the splits were turned round from the direction that the files were made for."""

    def is_reverse(text: Text) -> bool:
        if text.is_stated or not (text.likely_language and draft.side_of(text)):
            return is_turned and text.file not in text.inputs.added
        return draft.side_of(text) == "source"

    placer = _Placer(draft, offered)
    scores = [text for text in draft.open if "scores" in (text.role_folder, text.is_stated and text.kind)]
    kinds = {text: kind for text in draft.open if text not in scores and (kind := placer.sort_out(text))}
    for way in False, True:
        _name_systems([t for t in kinds if kinds[t] == "system" and is_reverse(t) == way], placer.places)
    for text, kind in kinds.items():
        is_doubtful = kind == "reference" and not (text.is_stated or text.number or text.role_folder)
        if is_doubtful and not any(text.file in asked.files for asked in draft.questions):
            draft.questions.append(question("Is {} a further reference?", [text], "Yes."))
        why = GUESSED if is_doubtful else "" if text.kind else "it has a line for each test sentence"
        draft.take(text, kind, why=why, reverse=kind != "labels" and is_reverse(text))
    for text in scores:
        _place_scores(draft, text, is_reverse(text))
