"""A study in one file: inputs, settings, results and notes. docs/sharing.md describes the format."""

import io
import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np

from tmcore import __version__
from tmcore.analysis.settings import Settings
from tmcore.annotations import Annotations
from tmcore.cache import Arrays, Results
from tmcore.corpus import Corpus, Pairs, archive, sources
from tmcore.corpus.plan import Choices
from tmcore.corpus.sources import DataFile
from tmcore.errors import InputError

_RESULTS = "results/"
_WRITER = f"TM Lens {__version__}"
_DERIVED_ARRAYS = {"table", "json"}  # tables and data checks, whose form changes between versions


class _NotComputed(Exception):
    pass


class UsedResults(Results):
    """Records which results one study draws from a store, which may also hold other studies' results."""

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
        "written_by": _WRITER,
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


def settings_from_json(given: dict[str, Any]) -> Settings:
    for name, kind in get_type_hints(Settings).items():
        value = given.get(name, getattr(Settings, name))
        if not (isinstance(value, kind) or (isinstance(value, int) and issubclass(float, kind))):
            raise ValueError(f"the setting {name} cannot be {value!r}.")
    return Settings(**given)


def unpack(file: DataFile, corpus: Corpus) -> tuple[Settings, Results, Annotations]:
    """Read all that the file holds besides `corpus`."""
    packed, manifest = archive.open_saved(file)
    is_current = (manifest["version"], manifest.get("written_by")) == (archive.VERSION, _WRITER)
    # Anyone may have written these results, so neither they nor what follows from them enter the disk cache.
    results = Results(on_disk=False)
    with sources.reading(file.name):
        for member in packed.namelist():
            if member.startswith(_RESULTS) and member.endswith(".npy"):
                _, key, name = member.removesuffix(".npy").split("/")
                if is_current or name not in _DERIVED_ARRAYS:
                    array = np.load(io.BytesIO(packed.read(member)), allow_pickle=False)
                    results.in_memory.setdefault(key, {})[name] = array
        annotations = Annotations.from_json(manifest["annotations"], len(corpus.test))
        return settings_from_json(manifest["settings"]), results, annotations


def protect_notes(path: Path, annotations: Annotations, test: Pairs) -> None:
    """Refuse to replace the saved study at `path` if it holds anything of the user's that these lack."""
    if not (path.is_file() and zipfile.is_zipfile(path)):
        return
    file = sources.on_disk(path.resolve(), str(path), None)
    try:
        _, manifest = archive.open_saved(file)
        old_test = archive.read_corpus(file, Choices()).test
        with sources.reading(file.name):
            old = Annotations.from_json(manifest["annotations"], len(old_test))
    except InputError as error:
        raise InputError(f"{error} It may hold notes, so it is not replaced. Choose another name.") from error
    if not annotations.includes(old.moved(old_test, test)):
        raise InputError(
            f"{path} holds stars, notes or factors that this study lacks, so it is not replaced. "
            "Choose another name, or delete that file if you no longer need them."
        )
