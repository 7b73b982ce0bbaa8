"""Results kept in memory and on disk under a digest of everything that they depend on."""

import hashlib
import os
import sys
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
import platformdirs

import tmcore
from tmcore.files import atomic_write, partial_files

Arrays = dict[str, np.ndarray]

# Part of every key, also in saved studies and sweep folders. Raising it discards their results and models.
ALGORITHM_VERSION = 1
MAX_BYTES = 2 * 1024**3
_LINES_PER_HASH_UPDATE = 10_000
_ENTRY_PATTERN = "[0-9a-f]" * 64 + ".npz"  # TMLENS_CACHE may name a folder that also holds the user's files
_ABANDONED_AFTER_SECONDS = 600

_locks: WeakValueDictionary[str, threading.RLock] = WeakValueDictionary()
_locks_guard = threading.Lock()


def text_digest(segments: Sequence[str]) -> str:
    digest = hashlib.sha256(np.fromiter(map(len, segments), np.int64, len(segments)).tobytes())
    for start in range(0, len(segments), _LINES_PER_HASH_UPDATE):
        digest.update(
            "".join(segments[start : start + _LINES_PER_HASH_UPDATE]).encode(errors="surrogatepass")
        )
    return digest.hexdigest()


def key_of(*parts: object) -> str:
    """Parts are digests, names, numbers and frozen settings: anything with a complete, stable repr."""
    return hashlib.sha256(repr((ALGORITHM_VERSION, parts)).encode()).hexdigest()


@cache
def code_digest() -> str:
    """Return a digest of TM Lens's source, and of the versions of Python and of every installed library.

    It is for whole results, which also depend on how files are read and on our wording.
    """
    source = hashlib.sha256()
    for path in sorted(Path(tmcore.__file__).parent.rglob("*.py")):
        source.update(path.read_bytes())
    # The names of these folders hold the versions. Reading each one's metadata would be slow.
    libraries = {path.name for folder in sys.path for path in Path(folder).glob("*.*-info")}
    return key_of(source.hexdigest(), sys.version, sorted(libraries))


def lock_for(key: str) -> threading.RLock:
    with _locks_guard:
        return _locks.setdefault(key, threading.RLock())


def cache_folder() -> Path:
    return Path(os.environ.get("TMLENS_CACHE") or platformdirs.user_cache_dir("tmlens"))


def _results_folder() -> Path:
    return cache_folder() / "results"


def _entry(key: str) -> Path:
    """Each version of TM Lens has entries of its own, so an upgrade never shows an old result."""
    return _results_folder() / f"{key_of(tmcore.__version__, key)}.npz"


def _with_stats(paths: Iterable[Path]) -> list[tuple[Path, os.stat_result]]:
    found = []
    for path in paths:
        with suppress(FileNotFoundError):  # another process may be pruning
            found.append((path, path.stat()))
    return found


def _entries() -> list[tuple[Path, os.stat_result]]:
    return _with_stats(_results_folder().glob(_ENTRY_PATTERN))


def cache_size() -> int:
    return sum(stat.st_size for _, stat in _entries())


def prune(max_bytes: int) -> None:
    """Delete the least recently used entries until the rest fit, and what killed runs left unfinished."""
    for path, stat in _with_stats(partial_files(_results_folder(), _ENTRY_PATTERN)):
        if not max_bytes or stat.st_mtime < time.time() - _ABANDONED_AFTER_SECONDS:
            path.unlink(missing_ok=True)
    total = 0
    for path, stat in sorted(_entries(), key=lambda entry: -entry[1].st_mtime):
        total += stat.st_size
        if total > max_bytes or not max_bytes:
            path.unlink(missing_ok=True)


def _read(key: str) -> Arrays | None:
    path = _entry(key)
    try:
        with np.load(path, allow_pickle=False) as stored:
            arrays = dict(stored)
        if str(arrays.pop("_checksum")) != _checksum(key, arrays):
            return None
        path.touch()
    except Exception:  # whatever the damage, computing again is right
        return None
    return arrays


def _write(key: str, arrays: Arrays) -> None:
    with suppress(OSError):  # a full or read-only disk must not cost the result
        _results_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        with atomic_write(_entry(key), mode=0o600, tidy=False) as file:
            np.savez(file, allow_pickle=False, _checksum=_checksum(key, arrays), **arrays)


def _checksum(key: str, arrays: Arrays) -> str:
    digest = hashlib.sha256(key.encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name}{array.dtype}{array.shape}".encode())
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


class Results:
    """Computes each result once, also when several threads ask for it together."""

    def __init__(self, on_disk: bool = True) -> None:
        self.on_disk = on_disk
        self.in_memory: dict[str, Arrays] = {}
        self._bytes_until_pruning = 0

    def find(self, key: str) -> Arrays | None:
        if key not in self.in_memory and self.on_disk and (stored := _read(key)) is not None:
            self.in_memory[key] = stored
        return self.in_memory.get(key)

    def put(self, key: str, arrays: Arrays) -> Arrays:
        self.in_memory[key] = arrays
        if self.on_disk:
            _write(key, arrays)
            self._bytes_until_pruning -= sum(array.nbytes for array in arrays.values())
            if self._bytes_until_pruning < 0:  # pruning lists the whole folder, so not on every write
                self._bytes_until_pruning = MAX_BYTES // 100
                with suppress(OSError):
                    prune(MAX_BYTES)
        return arrays

    def get(self, key: str, compute: Callable[[], Arrays]) -> Arrays:
        with lock_for(key):
            found = self.find(key)
            return self.put(key, compute()) if found is None else found
