"""Which files take part, and in which split, before languages and columns are looked at."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace

from tmcore.corpus import vocabulary as words
from tmcore.corpus.formats import uncompressed
from tmcore.corpus.inputs import Inputs
from tmcore.corpus.plan import ONLY_PAIRS, Role
from tmcore.corpus.roles.columns import Table
from tmcore.corpus.roles.names import Clue, clue_from_name, is_data

_RUN_RECORD = re.compile(r"((?<![^\W_])config|(all|train|eval|predict)_results)\.json$")  # Hugging Face's
_RUN_RECORD_BYTES = 5000


def file_clues(inputs: Inputs, asked: Collection[str]) -> tuple[list[Clue], list[Role]]:
    """The files that may take part, stated ones first, and those that do not."""
    stated = []
    for given in inputs.given:
        guessed = clue_from_name(given.file, asked)
        by_place = given.split == ONLY_PAIRS and inputs.files[given.file].loose
        named_side = given.split and not by_place and guessed.kind in ("source", "target", "reference")
        side = guessed.kind if named_side else ""
        name = given.name or guessed.name
        clue = replace(guessed, split=given.split, kind=given.kind or side, name=name, column=given.column)
        clue.sided = bool(given.kind)
        stated.append(replace(clue, certain=True, depth=0, loose=inputs.files[given.file].loose))
    named = {clue.file for clue in stated}
    found, unused = [], []
    for name, file in inputs.files.items():
        if name not in named:
            clue = replace(clue_from_name(name, asked), loose=file.loose)
            if not is_data(name, asked):
                unused.append(clue.unused("it is not a kind of file that holds text" if file.loose else ""))
            else:
                found.append(clue)
    if any(clue.kind == "source" for clue in found):  # beside test.src, test.mt is not Maltese
        for clue in found:
            if clue.language == "mt" and "mt" not in asked:
                clue.kind, clue.language = "system", ""
    if not any(clue.split == "test" for clue in stated + found):
        found = [replace(clue, split="test") if clue.split == "devtest" else clue for clue in found]
    reasons = dict(_set_aside(inputs, found, {clue.split for clue in stated} - {""}))
    unused += [clue.unused(reasons[clue.file]) for clue in found if clue.file in reasons]
    return stated + [clue for clue in found if clue.file not in reasons], unused


def _parts(name: str) -> list[str]:
    return re.split(r"[./]", name.lower())


def _named_split(part: str) -> str:
    """Of `dev`, but not of `tuned-on-dev`."""
    return words.split_in(part) if part.isalpha() else ""


def _processing(part: str) -> int:
    """How much this part of a name, such as `bpe32k`, counts against a file that has a plainer copy."""
    return 2 * (re.sub(r"\d+k?$", "", part) in words.PROCESSED) + (part in words.UNPROCESSED)


def _set_aside(inputs: Inputs, clues: list[Clue], stated_splits: set[str]) -> Iterator[tuple[str, str]]:
    def purpose(clue: Clue) -> str:
        return clue.kind if clue.kind in ("system", "labels") else clue.split

    def plain_key(clue: Clue) -> tuple[str, ...]:
        return clue.split, clue.language, *(part for part in _parts(clue.key) if not _processing(part))

    def marks(clue: Clue) -> int:
        return sum(map(_processing, _parts(clue.key)))

    def without_split(clue: Clue) -> tuple[str, ...]:
        return tuple(part for part in _parts(clue.file) if not _named_split(part))

    def split_of_output(clue: Clue) -> str:
        return next(filter(None, map(_named_split, _parts(clue.file))), "") if clue.kind == "system" else ""

    for_test = {without_split(clue) for clue in clues if split_of_output(clue) == "test"}

    nearest: dict[str, int] = {}
    plainest: dict[tuple[str, ...], int] = {}
    for clue in clues:
        if not clue.loose:
            nearest[purpose(clue)] = min(clue.depth, nearest.get(purpose(clue), clue.depth))
        if purpose(clue) == clue.split:
            plainest[plain_key(clue)] = min(marks(clue), plainest.get(plain_key(clue), marks(clue)))
    for clue in clues:
        if inputs.complete and not clue.loose:
            yield clue.file, "study.toml does not name it"
        elif purpose(clue) in stated_splits and clue.kind != "scores":
            yield clue.file, f"other files were named as {clue.split}"
        elif split_of_output(clue) in ("train", "dev") and without_split(clue) in for_test:
            yield clue.file, f"it belongs to the {split_of_output(clue)} set, and only the test set is scored"
        elif _RUN_RECORD.search(clue.file) and inputs.files[clue.file].size < _RUN_RECORD_BYTES:
            yield clue.file, "a training run's settings or figures"
        elif purpose(clue) and not clue.loose and clue.depth > nearest[purpose(clue)] and not clue.certain:
            yield clue.file, "in a subfolder"
        elif clue.kind == "system" and clue.certain and not clue.loose and nearest["system"] < clue.depth:
            if "systems/" not in clue.file:
                yield clue.file, "in a subfolder"
        elif clue.split == "devtest":
            yield clue.file, "there is a test set beside it"
        elif clue.file != uncompressed(clue.file) and uncompressed(clue.file) in inputs.files:
            yield clue.file, "its unpacked copy is used"
        elif clue.split and "mono" in words.tokens(clue.file):
            yield clue.file, "monolingual text"
        elif clue.split and purpose(clue) == clue.split and marks(clue) > plainest[plain_key(clue)]:
            yield clue.file, "a processed copy of another file"
        elif clue.kind in ("system", "labels") and clue.split in ("train", "dev"):
            yield clue.file, f"it belongs to the {clue.split} set, and only the test set is scored"


def place_unnamed(texts: list[Clue], tables: list[Table]) -> None:
    """Gives a split to parallel text whose name has none, such as memory.tmx or source.txt."""
    halves: dict[str, list[Clue]] = defaultdict(list)
    for clue in texts:
        if not clue.split and (clue.kind in ("source", "target") or (clue.language and not clue.kind)):
            halves[clue.key].append(clue)
    groups = [group for group in halves.values() if len({(c.kind, c.language) for c in group}) > 1]
    paired = {clue.file for group in groups for clue in group}
    for clue in texts:
        lone_side = clue.kind in ("source", "target", "reference") and clue.file not in paired
        if not clue.split and lone_side:
            clue.split = "test"
    like_tests = [group for group in groups if not group[0].key]
    for table in tables:
        if not table.clue.split and not table.clue.certain and len(table.sides) > 1:
            groups.append([table.clue])
            if table.clue.kind or any(column.kind in ("system", "reference") for column in table.columns):
                like_tests.append(groups[-1])
    clues = texts + [table.clue for table in tables]
    placed = {clue.split for clue in clues if clue.kind in ("", "source")}
    if "test" not in placed:
        candidates = like_tests or groups
        if len(candidates) != 1:
            return
        for clue in candidates[0]:
            clue.split, clue.kind = "test", "" if clue.kind == "system" else clue.kind
    for group in groups:
        first = group[0]
        if first.split or first.kind not in ("", "source", "target"):
            continue
        for clue in group:
            if first.loose or "train" not in placed:
                clue.split = "train"
            elif clue.file in paired:
                clue.kind = "source"  # half of a pair is no system's output
