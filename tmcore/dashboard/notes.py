"""A visitor's stars and notes. Each change is written to disk, so that they outlast the server."""

import copy
import json
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import platformdirs
import streamlit as st

from tmcore.cache import text_digest
from tmcore.corpus.sources import reading
from tmcore.dashboard.visitors import visitor_id
from tmcore.errors import InputError
from tmcore.files import write_bytes
from tmcore.saved import Annotations, as_json
from tmcore.study import Study

VERSION = 1

_open: dict[Path, Annotations] = {}
_unwritten: set[Path] = set()  # these files lack a change, and must not be read over it
_lock = threading.Lock()


def _visitors_folder() -> Path:
    root = os.environ.get("TMLENS_NOTES") or platformdirs.user_data_path("tmlens") / "notes"
    return Path(root, text_digest([visitor_id()])[:32])


def _file(study: Study) -> Path:
    """The same splits, opened with the same notes, take up where this visitor left off."""
    folder = _visitors_folder()
    for path, annotations in _open.items():
        if annotations is study.annotations and path.parent == folder:
            return path
    # Not `key_of`, which changes with the algorithms.
    parts = [*study.memories.digests.values(), as_json(asdict(study.annotations)).decode()]
    return folder / f"{text_digest(parts)[:32]}.json"


def _read(path: Path, study: Study) -> Annotations | None:
    if not os.path.isfile(path):  # noqa: PTH113 (unlike Path's, it does not fail in a locked folder)
        return None
    with reading(str(path)):
        stored = json.loads(path.read_bytes())
        if stored["version"] != VERSION:
            raise InputError(f"{path} holds notes from a newer TM Lens. Upgrade, or move the file away.")
        return Annotations.from_json(stored["annotations"], len(study.corpus.test))


def own_annotations(study: Study) -> Annotations:
    with _lock:
        if (path := _file(study)) not in _open:
            _open[path] = _read(path, study) or copy.deepcopy(study.annotations)
        return _open[path]


@contextmanager
def editing(study: Study) -> Iterator[Annotations]:
    with _lock:
        path = _file(study)
        # A second dashboard may have changed them.
        if path not in _unwritten and (stored := _read(path, study)):
            vars(study.annotations).update(vars(stored))
        yield study.annotations
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_bytes(path, as_json({"version": VERSION, "annotations": asdict(study.annotations)}, 2))
            _unwritten.discard(path)
        except OSError as error:
            _unwritten.add(path)
            st.toast(f"Your notes could not be stored: {error.strerror}. Save the study on the Report page.")
