"""The file of a saved study, and the corpus in it. docs/sharing.md describes the format."""

import json
import math
import zipfile
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from tmcore.corpus import limits, sources
from tmcore.corpus.model import Corpus, Note, Pairs, Part, Reading
from tmcore.corpus.plan import Choices, safe_tag
from tmcore.corpus.sources import DataFile
from tmcore.errors import InputError
from tmcore.languages import same_language

SUFFIX = ".tmlens"
FORMAT, VERSION = "tmlens-study", 2  # raise it with any change to the layout, and keep reading the old ones
MANIFEST, CORPUS = "study.json", "corpus.json"

Paths = str | Path | Sequence[str | Path | DataFile]


def find_saved(paths: Paths, root: Path | None = None) -> DataFile | None:
    """Return the saved study that `paths` names, if it names one."""
    listed = [paths] if isinstance(paths, str | Path) else paths
    saved = [p for p in listed if str(p.name if isinstance(p, DataFile) else p).lower().endswith(SUFFIX)]
    if not saved:
        return None
    if len(listed) > 1:
        raise InputError("A saved study holds its own inputs, so name it alone. Add an output with --system.")
    if isinstance(path := saved[0], DataFile):
        return path
    return sources.on_disk(sources.locate(Path(path), root), Path(path).name, root)


def open_saved(file: DataFile) -> tuple[zipfile.ZipFile, dict[str, Any]]:
    """Open the zip and read its manifest. Refuse one that is too large or too new."""
    archive = sources.open_zip(file.name, file.read())
    with sources.reading(file.name):
        manifest = json.loads(archive.read(MANIFEST)) if MANIFEST in archive.namelist() else {}
        if manifest.get("format") != FORMAT:
            raise InputError(f"{file.name} is not a saved study of TM Lens.")
        if manifest["version"] > VERSION:
            raise InputError(
                f"{file.name} was saved by a newer TM Lens, in format {manifest['version']}. "
                f"This one reads up to format {VERSION}. Upgrade it to open the file."
            )
    return archive, manifest


def _scores_as_json(scores: dict[str, Any] | list[float]) -> object:
    """JSON has no NaN, so a missing score becomes null."""
    if isinstance(scores, dict):
        return {name: _scores_as_json(inner) for name, inner in scores.items()}
    return [None if math.isnan(score) else score for score in scores]


def _scores(given: Any, depth: int, count: int) -> Any:
    """Read lists of `count` scores, nested in `depth` levels of names."""
    if depth:
        return {name: _scores(inner, depth - 1, count) for name, inner in given.items()}
    if len(given) != count:
        raise ValueError(f"{CORPUS} should hold a list of {count:,} scores, and does not.")
    return [math.nan if score is None else float(score) for score in given]


def corpus_as_json(corpus: Corpus) -> dict[str, Any]:
    def split(pairs: Pairs) -> dict[str, Any]:
        parts = [asdict(part) for part in pairs.parts]
        return vars(pairs) | {"parts": parts, "notes": list(map(asdict, pairs.notes))}

    plain = (
        "name",
        "description",
        "source_lang",
        "target_lang",
        "nfc",
        "systems",
        "extra_references",
        "labels",
        "sweep_scores",
        "lower_is_better",
    )
    return {name: getattr(corpus, name) for name in plain} | {
        "own_scores": _scores_as_json(corpus.own_scores),
        "ratings": _scores_as_json(corpus.ratings),
        "roles": list(map(asdict, corpus.roles)),
        "notes": list(map(asdict, corpus.notes)),
        "splits": {name: split(pairs) for name, pairs in corpus.splits.items()},
    }


def _texts(values: list[Any], count: int) -> list[Any]:
    if not isinstance(values, list) or len(values) != count or not set(map(type, values)) <= {str}:
        raise ValueError(f"{CORPUS} should hold a list of {count:,} texts, and does not.")
    limits.check_count(CORPUS, count, limits.MAX_LINES, "lines")
    longest = max(map(len, values), default=0)
    limits.check_count(CORPUS, longest, limits.MAX_SEGMENT_CHARACTERS, "characters in a segment")
    return values


def _pairs(split: dict[str, Any]) -> Pairs:
    count, parts = len(split["source"]), tuple(Part(**part) for part in split["parts"])
    if not count or any(part.lines is not None and len(part.lines) != part.count for part in parts):
        raise ValueError(f"a split in {CORPUS} is incomplete.")
    notes = tuple(Note(**note) for note in split["notes"])
    return Pairs(_texts(split["source"], count), _texts(split["target"], count), parts, notes)


def _corpus(given: dict[str, Any]) -> Corpus:
    splits: dict[str, Any] = {name: _pairs(split) for name, split in given["splits"].items()}
    if splits.keys() >= {"train", "dev"}:
        splits.setdefault("test", Pairs([], []))
    count = len(splits["test"])
    for references in given["extra_references"]:
        _texts([text or "" for text in references], count)
    directions = given.get("lower_is_better", {})  # the first format had no directions, ratings or roles
    return Corpus(
        name=str(given["name"]),
        description=str(given["description"]),
        source_lang=safe_tag(given["source_lang"]),  # languages go into file names
        target_lang=safe_tag(given["target_lang"]),
        nfc=bool(given["nfc"]),
        systems={name: _texts(texts, count) for name, texts in given["systems"].items()},
        labels={name: _texts(texts, count) for name, texts in given["labels"].items()},
        extra_references=given["extra_references"],
        own_scores=_scores(given["own_scores"], 2, count),
        ratings=_scores(given.get("ratings", {}), 3, count),
        lower_is_better={name: None if lower is None else bool(lower) for name, lower in directions.items()},
        roles=tuple(Reading(**reading) for reading in given.get("roles", [])),
        sweep_scores=str(given["sweep_scores"]),
        notes=tuple(Note(**note) for note in given["notes"]),
        **splits,
    )


def read_corpus(file: DataFile, choices: Choices, nfc: bool = True) -> Corpus:
    """Read the corpus as it was saved, or turned round where the choices ask for the other direction."""
    archive, _ = open_saved(file)
    with sources.reading(file.name):
        corpus = replace(_corpus(json.loads(archive.read(CORPUS))), read_from=frozenset([file.identity]))
    if corpus.nfc and not nfc:
        raise InputError(f"{file.name} holds normalised text. For --no-nfc, load the original files.")
    asked, held = (choices.source_lang, choices.target_lang), (corpus.source_lang, corpus.target_lang)
    for is_turned, languages in (False, held), (True, held[::-1]):
        if all(not wish or same_language(wish, tag) for wish, tag in zip(asked, languages, strict=True)):
            return corpus.swapped() if is_turned != choices.swap else corpus
    raise InputError(f"{file.name} holds only {corpus.source_lang} and {corpus.target_lang}.")
