"""A study in one file: inputs, settings, results and notes. docs/sharing.md describes the format."""

import io
import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from typing import Any, get_type_hints

import numpy as np

from tmcore import __version__
from tmcore.analysis.settings import Settings
from tmcore.cache import Arrays, Results
from tmcore.corpus import Corpus, archive, sources
from tmcore.corpus.sources import DataFile

_RESULTS = "results/"


@dataclass
class Annotations:
    """What the user adds to a study. Lines count from 1."""

    starred: set[int] = field(default_factory=set)
    notes: dict[int, str] = field(default_factory=dict)
    title: str = ""
    summary: str = ""


class _NotComputed(Exception):
    pass


class UsedResults(Results):
    """Those results that one study draws from a store. The store may also hold other visitors' uploads."""

    def __init__(self, store: Results) -> None:
        super().__init__(on_disk=False)
        self._store, self._may_compute = store, True

    def find(self, key: str) -> Arrays | None:
        if (found := self._store.find(key)) is not None:
            self.in_memory[key] = found
        elif not self._may_compute:
            raise _NotComputed
        return found

    def put(self, key: str, arrays: Arrays) -> Arrays:
        return super().put(key, self._store.put(key, arrays))

    @contextmanager
    def only_what_is_computed(self) -> Iterator[None]:
        """Leaves the block at the first result that the store lacks."""
        self._may_compute = False
        with suppress(_NotComputed):
            yield
        self._may_compute = True


def as_json(data: object, indent: int | None = None) -> bytes:
    # A file name that is not valid UTF-8 leaves a surrogate, which this writes as its JSON escape.
    return json.dumps(data, ensure_ascii=False, indent=indent, default=sorted).encode(
        errors="backslashreplace"
    )


def pack(corpus: Corpus, settings: Settings, results: Results, annotations: Annotations) -> bytes:
    manifest = {
        "format": archive.FORMAT,
        "version": archive.VERSION,
        "written_by": f"TM Lens {__version__}",
        "settings": asdict(settings),
        "annotations": asdict(annotations),
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as packed:
        packed.writestr(archive.MANIFEST, as_json(manifest, indent=2))
        packed.writestr(archive.CORPUS, as_json(archive.corpus_as_json(corpus)))
        for key, arrays in sorted(results.in_memory.items()):
            for name, array in arrays.items():
                with packed.open(f"{_RESULTS}{key}/{name}.npy", "w") as member:
                    np.save(member, array, allow_pickle=False)
    return file.getvalue()


def annotations_from(given: dict[str, Any], sentences: int) -> Annotations:
    starred = set(map(int, given["starred"]))
    notes = {int(line): str(note) for line, note in given["notes"].items()}
    if not all(1 <= line <= sentences for line in (*starred, *notes)):
        raise ValueError("a star or a note is on a line that the test set lacks.")
    return Annotations(starred, notes, str(given["title"]), str(given["summary"]))


def _settings(given: dict[str, Any]) -> Settings:
    for name, kind in get_type_hints(Settings).items():
        value = given.get(name, getattr(Settings, name))
        if not (isinstance(value, kind) or (isinstance(value, int) and issubclass(float, kind))):
            raise ValueError(f"the setting {name} cannot be {value!r}.")
    return Settings(**given)


def unpack(file: DataFile, corpus: Corpus) -> tuple[Settings, Results, Annotations]:
    """All that the file holds besides `corpus`."""
    packed, manifest = archive.open_saved(file)
    # Anyone may have written these results, so neither they nor what follows from them enter the disk cache.
    results = Results(on_disk=False)
    with sources.reading(file.name):
        for member in packed.namelist():
            if member.startswith(_RESULTS) and member.endswith(".npy"):
                _, key, name = member.removesuffix(".npy").split("/")
                array = np.load(io.BytesIO(packed.read(member)), allow_pickle=False)
                results.in_memory.setdefault(key, {})[name] = array
        annotations = annotations_from(manifest["annotations"], len(corpus.test))
        return _settings(manifest["settings"]), results, annotations
