"""Suggests a benchmark.toml for a folder, from the patterns that its files follow."""

import os
import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from tmcore.corpus import sources
from tmcore.corpus.benchmarks.patterns import Pair
from tmcore.corpus.formats import TABLE_SUFFIXES, suffix_of, without_format
from tmcore.corpus.formats.no_data import has_other_suffix
from tmcore.corpus.inputs import Inputs
from tmcore.corpus.plan_file import comment, toml_value
from tmcore.corpus.roles.names import from_file_name
from tmcore.corpus.roles.texts import Text
from tmcore.languages import distinct_tags

_KEYS = {"reference": "references", "labels": "labels"}


@dataclass(frozen=True)
class _Fit:
    """A file's path with {src} and {tgt} in place of its languages."""

    pieces: tuple[str, ...]
    pair: Pair

    @property
    def shape(self) -> tuple[str, ...]:
        """What files must share to follow one pattern. Folders that name no language may differ."""
        return (*(piece if "{" in piece else "" for piece in self.pieces[:-1]), self.pieces[-1])


def _with_slots(piece: str, pair: Pair) -> str:
    for tag, slot in zip(pair, ("{src}", "{tgt}"), strict=True):
        piece = re.sub(rf"(?<![^\W_]){re.escape(tag)}(?![^\W_])", slot, piece)
    return piece


def _split_of(text: Text) -> str:
    """Return the split of which the file plainly holds a side, or both. Return "" for any other file."""
    if not text.could_be_side:
        return ""
    if (text.series and not text.extra) or (text.language and text.kind in ("source", "reference")):
        return text.split
    is_bare = text.pair and not (text.extra or text.kind or text.folders)  # as WMT24++'s en-de_DE.jsonl
    return "test" if is_bare and suffix_of(text.file) in TABLE_SUFFIXES else ""


def _pairs_of(text: Text, shared_source: str, with_outputs: set[Pair]) -> list[Pair]:
    """Return the directions that a file serves.

    `shared_source` is the language that all directions start from, where no file names a pair. Otherwise a
    file in one language, as in FLORES, serves each direction with that language that has outputs.
    """
    if shared_source:
        return [(shared_source, text.language)] if text.language else []
    if text.pair:
        return [(text.pair[0], text.pair[1])]
    return sorted(pair for pair in with_outputs if _split_of(text) and text.language in pair)


def _fit(text: Text, pair: Pair) -> _Fit:
    pair = pair[0], pair[1] if pair[0] != pair[1] else "\0"
    *folders, name = PurePosixPath(text.file).parts
    # A folder with one language's name may hold outputs in both directions.
    folders = [slotted if (slotted := _with_slots(f, pair)).count("{") == 2 else f for f in folders]
    name = _with_slots(name, pair)
    if not _split_of(text):  # all but its languages and suffix tells it from the others
        stem = without_format(name)
        name = (
            re.sub(r"^[^{]+?(?=[-_.]?\{|$)", "*", re.sub(r"(?<=\}[-_.])[^{}]+$", "*", stem))
            + name[len(stem) :]
        )
    return _Fit((*folders, name), pair)


def _patterns(fits: list[_Fit]) -> list[tuple[str, set[Pair]]]:
    """Return each pattern with the pairs that it serves, the one that serves most first."""
    by_shape = defaultdict(list)
    for fit in fits:
        by_shape[fit.shape].append(fit)
    found = []
    for alike in sorted(
        by_shape.values(), key=lambda alike: (-len({fit.pair for fit in alike}), -len(alike))
    ):
        columns = zip(*(fit.pieces for fit in alike), strict=True)
        pattern = "/".join(pieces[0] if len(set(pieces)) == 1 else "*" for pieces in columns)
        found.append((pattern, {fit.pair for fit in alike}))
    return found


def _split_patterns(fits: list[_Fit]) -> tuple[list[str], set[Pair]]:
    """Return one pattern for a table, or one for each side."""
    found = _patterns(fits)
    for pattern, pairs in found:
        if suffix_of(pattern) in TABLE_SUFFIXES and "{src}" in pattern and "{tgt}" in pattern:
            return [pattern], pairs
        folder, _, name = pattern.rpartition("/")
        start, slot, end = name.rpartition("{tgt}")
        if slot and (source := f"{folder}/{start}{{src}}{end}".lstrip("/")) in dict(found):
            return [source, pattern], pairs
    # The sides may be named differently, as NTREX's `src` and `ref` are.
    firsts, seconds = (
        [(pattern, pairs) for pattern, pairs in found if re.findall(r"\{...\}", pattern) == [slot]]
        for slot in ("{src}", "{tgt}")
    )
    return ([firsts[0][0], seconds[0][0]], seconds[0][1]) if len(firsts) == len(seconds) == 1 else ([], set())


def benchmark_file_text(folder: Path, destination: Path) -> str | None:
    """Return a benchmark.toml to lie in `destination`, or None unless several pairs have a test set."""
    names = [file.name for file in sources.in_folder(folder, None) if not has_other_suffix(file.name)]
    texts = [from_file_name(Inputs(), name, ()) for name in names]
    known = distinct_tags(tag for text in texts if _split_of(text) for tag in (text.language, *text.pair))
    texts = [from_file_name(Inputs(), name, known) for name in names]
    sides = [text for text in texts if _split_of(text)]
    with_outputs = {(text.pair[0], text.pair[1]) for text in texts if text.pair and not _split_of(text)}
    if len(set(map(frozenset, with_outputs))) < 2:  # one pair, in one direction or both, is a study
        with_outputs = set()
    in_folders = Counter(text.language for text in sides if text.language and text.split == "train")
    is_paired = any(text.pair and text.language in ("", *text.pair) for text in sides)
    shared_source = (
        "" if is_paired else next((tag for tag, count in in_folders.most_common(1) if count > 1), "")
    )

    def fits(some: list[Text]) -> list[_Fit]:
        """Once the test sets are found, only their pairs count."""
        found = [_fit(text, pair) for text in some for pair in _pairs_of(text, shared_source, with_outputs)]
        return [fit for fit in found if shared_source or not pairs or pairs & {fit.pair, fit.pair[::-1]}]

    settings: dict[str, list[str]] = {"train": [], "dev": []}
    pairs: set[Pair] = set()
    for split in "test", "dev", "train":
        named = [text for text in sides if _split_of(text) == split]
        named = named or [text for text in sides if text.split == f"dev{split}"]
        settings[split], served = _split_patterns(fits(named))
        if len(pairs := pairs or served) < 2:
            return None
    others, output_pairs = defaultdict(list), set()
    for text in texts:
        if not (_split_of(text) or (text.series and text.could_be_side)) and text.role_folder != "scores":
            others[_KEYS.get(text.role_folder, "systems")].append(text)
    for key, some in others.items():
        for pattern, served in _patterns(fits(some))[:1]:
            settings[key] = [pattern]
            output_pairs |= served

    lines = comment("The files of each direction, as TM Lens suggests them. Paths are relative to this file.")
    lines += comment("{src} and {tgt} stand for languages, and * for anything. Two patterns are two sides.")
    lines.append(f"name = {toml_value(folder.name)}")
    if shared_source:
        lines.append(f"source_lang = {toml_value(shared_source)}")
    if any(pair[::-1] in pairs and pair not in pairs for pair in output_pairs):
        lines.append("both_directions = true  # a pair's splits also serve its reverse")
    start = PurePosixPath(Path(os.path.relpath(folder, destination)).as_posix())
    for key, patterns in settings.items():
        paths = [str(start / pattern) for pattern in patterns]
        lines += [f"{key} = {toml_value(paths if len(paths) > 1 else paths[0])}"] if paths else []
    return "\n".join(lines) + "\n"
