"""Recognises a study's files by their bytes, which is far quicker than reading them as text."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from tmcore.corpus import limits
from tmcore.corpus.loading import study_files
from tmcore.corpus.sources import DataFile
from tmcore.corpus.study_file import ROLE_KEYS
from tmcore.errors import InputError


def _digest(file: DataFile) -> str:
    """BLAKE2 is twice as quick as SHA-256 on processors that have no instructions for either."""
    if file.size > limits.MAX_FILE_BYTES:
        return "too large to be read"
    try:
        with file.open_raw() as stream:
            return hashlib.file_digest(stream, "blake2b").hexdigest()  # type: ignore[call-overload]
    except (InputError, OSError) as error:  # it matters only if loading needs this file
        return str(error)


def files_digest(files: Iterable[DataFile]) -> str:
    """Return a digest that changes with any file's name, place or content."""
    files = list(files)
    with ThreadPoolExecutor() as threads:
        contents = list(threads.map(_digest, files))
    places = [(file.name, file.identity, file.loose) for file in files]
    return hashlib.sha256(repr((places, contents)).encode()).hexdigest()


def study_digest(paths: Sequence[str | Path], **keywords: Any) -> str:
    """Return a digest of all that `load_corpus` can learn from these arguments."""
    stated = {key: value for key, value in keywords.items() if key in ROLE_KEYS}
    # A folder's own name can tell the languages, and so can that of a link to it.
    written = [os.path.abspath(path) for path in paths]  # noqa: PTH100
    described = written, sorted(keywords.items()), files_digest(study_files(paths, **stated))
    return hashlib.sha256(repr(described).encode()).hexdigest()
