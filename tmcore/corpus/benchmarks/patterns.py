"""Reads a benchmark.toml, which names the files of every direction by pattern."""

import glob
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path, PurePosixPath
from typing import Any

from tmcore.corpus import limits, sources
from tmcore.corpus.benchmarks.directions import Benchmark, Direction
from tmcore.corpus.formats import without_format
from tmcore.corpus.study_file import Given, about_study, given_roles, stated_directions, toml_of
from tmcore.errors import InputError
from tmcore.languages import SUBTAG

Pair = tuple[str, str]

_SLOT = re.compile(r"(\{src\}|\{tgt\}|\*)")
_LANGUAGE = rf"[^\W\d_]+(?:[-_]{SUBTAG})*"


@dataclass(frozen=True)
class _Match:
    """A file that fits a pattern, with what stands in the pattern's slots."""

    given: Given
    source: str | None
    target: str | None
    stars: tuple[str, ...]


def _regex(pattern: str, source: str, target: str) -> re.Pattern[str]:
    """`source` and `target` are regular expressions. A language that occurs twice is the same both times."""
    unused, pieces = {"{src}": source, "{tgt}": target}, []
    for piece in _SLOT.split(pattern):
        if piece in ("{src}", "{tgt}"):
            name = piece[1:-1]
            pieces.append(f"(?P<{name}>{unused.pop(piece)})" if piece in unused else f"(?P={name})")
        else:
            pieces.append("([^/]*)" if piece == "*" else re.escape(piece))
    return re.compile("".join(pieces))


class _Files:
    """The files that each pattern may name. The folder is searched once for each."""

    def __init__(self, folder: Path, entries: list[Given]) -> None:
        self.found: dict[str, list[str]] = {}
        for entry in entries:
            pieces = (
                "*" if _SLOT.fullmatch(piece) else glob.escape(piece) for piece in _SLOT.split(entry.file)
            )
            names = glob.glob(re.sub(r"\*+", "*", "".join(pieces)), root_dir=folder)  # noqa: PTH207 (allows `..`)
            limits.check_count(entry.file, len(names), limits.MAX_FILES, "files")
            self.found[entry.file] = sorted(
                Path(name).as_posix() for name in names if (folder / name).is_file()
            )

    def matches(self, entry: Given, source: str, target: str) -> Iterator[_Match]:
        regex = _regex(entry.file, source, target)
        for name in self.found[entry.file]:
            if match := regex.fullmatch(name):
                named = regex.groupindex.values()
                stars = tuple(text for at, text in enumerate(match.groups(), 1) if at not in named)
                tags = match.groupdict()
                yield _Match(replace(entry, file=name), tags.get("src"), tags.get("tgt"), stars)

    def for_pair(self, entry: Given, pair: Pair) -> list[_Match]:
        return list(self.matches(entry, *map(re.escape, pair)))


def _split_files(files: _Files, entries: list[Given], pair: Pair) -> list[Given]:
    """Where several patterns have a `*`, it stands for the same in each, so that the sides go together."""
    found = [files.for_pair(entry, pair) for entry in entries]
    sides = [matches for entry, matches in zip(entries, found, strict=True) if _names_one_side(entry)]
    shared = [{match.stars for match in matches} for matches in sides if matches and matches[0].stars]
    if not all(sides):  # one side alone may be shared by all directions, as test.es is
        return []
    given = []
    for entry, matches in zip(entries, found, strict=True):
        if _names_one_side(entry) and len(shared) > 1:
            matches = [match for match in matches if all(match.stars in stars for stars in shared)]
        side = ("source" if "{src}" in _last(entry) else "target") if _names_one_side(entry) else ""
        is_found = "*" in _last(entry) and not side
        given += [replace(match.given, kind=entry.kind or side, is_found=is_found) for match in matches]
    return given


def _last(entry: Given) -> str:
    """Return the file's name in a pattern, less any pair in it."""
    return re.sub(r"\{(src|tgt)\}[-_2]?\{(?!\1)(src|tgt)\}", "", PurePosixPath(entry.file).name)


def _names_one_side(entry: Given) -> bool:
    return bool(entry.kind) or ("{src}" in _last(entry)) != ("{tgt}" in _last(entry))


def _system_name(match: _Match, pattern: str, pair: Pair) -> str:
    """Name a system by its file, less the suffix and the languages, or else by its folders."""
    folder, _, last = without_format(pattern).rpartition("/")
    in_folders, in_file = match.stars[: folder.count("*")], iter(match.stars[folder.count("*") :])
    bare = re.sub(r"\{(src|tgt)\}([-_2]|-to-)?\{(src|tgt)\}|\{(src|tgt)\}", "\0", last)
    bare = re.sub(r"^(\0[-_.]?)+|[-_.]?\0", "", bare)
    name = without_format(re.sub(r"\*", lambda _: next(in_file), bare)).removesuffix(f".{pair[1]}")
    return name if "*" in last or not in_folders else "/".join(in_folders)


def _attached_files(files: _Files, entry: Given, pair: Pair) -> list[Given]:
    matches = files.for_pair(entry, pair)
    names = [entry.name or _system_name(match, entry.file, pair) for match in matches]
    given = []
    for match, name in zip(matches, names, strict=True):
        if entry.kind == "scores" and "/" not in name and "*" in entry.file:
            name += f"/{_system_name(match, entry.file, pair)}"
        elif names.count(name) > 1 and entry.kind != "scores":
            name = f"{PurePosixPath(match.given.file).parent.name}/{name}"
        given.append(replace(match.given, name=name, is_found=True))
    return given


def _pairs(files: _Files, entries: list[Given], languages: list[str]) -> list[Pair]:
    """Find the pairs that the splits name. Where each file names one language only, the outputs tell."""
    regexes = [re.escape(language) or _LANGUAGE for language in languages]

    def named_by(some: list[Given]) -> tuple[set[Pair], set[str], set[str]]:
        found = [match for entry in some for match in files.matches(entry, *regexes)]
        tags = {(match.source or languages[0], match.target or languages[1]) for match in found}
        return set(filter(all, tags)), {tag for tag, _ in tags if tag}, {tag for _, tag in tags if tag}

    pairs, sources, targets = named_by([entry for entry in entries if entry.split])
    if not pairs:
        with_outputs, _, output_targets = named_by([entry for entry in entries if entry.kind == "system"])
        pairs = with_outputs or set(product(sources, output_targets or targets))
    limits.check_count("The benchmark", len(pairs), limits.MAX_DIRECTIONS, "directions")
    return sorted(pair for pair in pairs if pair[0] != pair[1])


def _benchmark(path: Path, content: dict[str, Any], root: Path | None) -> Benchmark:
    folder = path.parent
    both_directions = content.pop("both_directions", False)
    if not isinstance(both_directions, bool):
        raise InputError("both_directions is true or false.")
    about, directions_of_scores = about_study(content), tuple(stated_directions(content).items())
    entries = [
        replace(e, file=PurePosixPath(e.file.replace("\\", "/")).as_posix()) for e in given_roles(content)
    ]
    if not any(entry.split == "test" for entry in entries):
        raise InputError('it names no test set. Add a line such as: test = "data/{src}-{tgt}/test.tsv"')
    for entry in entries:  # so that not even the names of files outside the root are shown
        fixed = _SLOT.split(entry.file)[0].rpartition("/")[0]
        if root and (
            ".." in entry.file[len(fixed) :] or not (folder / fixed).resolve().is_relative_to(root.resolve())
        ):
            raise InputError(f"{entry.file} is outside the folder that TM Lens was started on.")
    files, by_split = _Files(folder, entries), defaultdict(list)
    for entry in entries:
        by_split[entry.split].append(entry)
    attached = by_split.pop("", [])

    pairs = _pairs(files, entries, [about.get("source_lang", ""), about.get("target_lang", "")])
    if not pairs:
        raise InputError(
            f"no direction was found. No file fits {by_split['test'][0].file} with two languages."
        )
    splits = {
        pair: [g for some in by_split.values() for g in _split_files(files, some, pair)] for pair in pairs
    }
    with_test = {pair for pair in pairs if any(entry.split == "test" for entry in splits[pair])}
    ways = {pair: pair for pair in pairs}  # direction -> the pair whose splits it uses
    if both_directions:
        ways = {way: pair for pair in pairs for way in (pair, pair[::-1])} | {
            pair: pair for pair in with_test
        }
    directions, failed, used = [], {}, set()
    for way, pair in ways.items():
        name, given = (
            "-".join(way),
            splits[pair] + [g for e in attached for g in _attached_files(files, e, way)],
        )
        used |= {entry.file for entry in given}
        if pair not in with_test:
            wanted = ", ".join(
                e.file.replace("{src}", pair[0]).replace("{tgt}", pair[1]) for e in by_split["test"]
            )
            failed[name] = f"Its test set was not found: {wanted}."
            continue
        names, description = tuple(dict.fromkeys(entry.file for entry in given)), about.get("description", "")
        directions.append(
            Direction(
                name,
                folder,
                *way,
                names,
                tuple(given),
                way != pair,
                description,
                directions_of_scores,
                root,
                path,
            )
        )
    generic = [match.given.file for entry in attached for match in files.matches(entry, _LANGUAGE, _LANGUAGE)]
    stray = {name: "its name fits no direction" for name in generic if name not in used}
    return Benchmark(about.get("name") or folder.name, directions, failed, stray)


def is_benchmark_file(path: Path, root: Path | None) -> bool:
    content = sources.on_disk(path, path.name, root).read().replace(b"\0", b"")
    return bool(re.search(rb"(?m)^[^#\n]*\{(src|tgt)\}", content))


def read_benchmark_file(path: Path, root: Path | None) -> Benchmark:
    with toml_of(sources.on_disk(path, path.name, root)) as content:
        return _benchmark(path, content, root)
