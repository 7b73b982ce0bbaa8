"""A sweep's output folder: a study on top, working files under `sweep/`."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from tmcore.errors import InputError
from tmcore.files import write_bytes
from tmcore.nmt.task import Finished

_DIGEST_BYTES = hashlib.sha256().digest_size


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return None


def _write_json(path: Path, value: object) -> None:
    write_bytes(path, json.dumps(value, ensure_ascii=False, indent=1).encode())


class SweepFolder:
    """Models are stored under a digest of their data and settings, so none can be taken for another.

    The manifest records what the sweep wrote outside `sweep/`. Any other content there is the user's.
    """

    def __init__(self, path: Path, work: str = "sweep") -> None:
        self.path = path
        self._work = path / work
        self._manifest: dict[str, Any] = {"written": {}, "setup": "", "models": []}

    @contextmanager
    def locked(self) -> Iterator["SweepFolder"]:
        self._work.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self._work / "tmlens.lock").acquire(blocking=False)
        except Timeout:
            raise InputError(f"Another sweep is writing to {self.path}.") from None
        with lock:
            if (manifest := self._work / "manifest.json").exists():
                stored = _read_json(manifest)
                if not isinstance(stored, dict) or stored.keys() != self._manifest.keys():
                    raise InputError(f"{manifest} is damaged or not a sweep's. Choose another folder.")
                self._manifest = stored
            for leftover in (self._work / "models").glob(".*.partial"):
                leftover.unlink()
            yield self

    def earlier_models(self, setup: str) -> dict[tuple[int, int], str]:
        """The key of each (scheme, seed) that earlier runs with this very setup asked for."""
        listed = self._manifest["models"] if self._manifest["setup"] == setup else []
        return {(scheme, seed): key for scheme, seed, key in listed}

    def remember_models(self, setup: str, keys: Mapping[tuple[int, int], str]) -> None:
        self._update_manifest(setup=setup, models=[[*model, key] for model, key in sorted(keys.items())])

    def refuse_foreign(self, names: Iterable[str]) -> None:
        for name in names:
            if (self.path / name).exists() and not self._is_own(name):
                raise InputError(
                    f"{self.path / name} was not written by a sweep, or was edited since, and is in the way. "
                    "Move it, or choose another folder."
                )

    def publish(self, files: Mapping[str, bytes]) -> None:
        """Make `files` the sweep's whole content outside `sweep/`."""
        self.refuse_foreign(files)
        before, now = self._manifest["written"], {name: [_digest(content)] for name, content in files.items()}
        # Both versions count as ours while they are swapped, in case the run is killed half-way.
        self._update_manifest(
            written={name: before.get(name, []) + now.get(name, []) for name in before | now}
        )
        for name in before.keys() - now.keys():
            if self._is_own(name):
                (self.path / name).unlink()
        for name, content in files.items():
            if not (self.path / name).exists() or (self.path / name).read_bytes() != content:
                write_bytes(self.path / name, content)
        self._update_manifest(written=now)

    def finished(self, key: str) -> Finished | None:
        try:
            return Finished(**_read_json(self._model_file(key, "json")))
        except TypeError:  # missing or damaged
            return None

    def save_finished(self, key: str, finished: Finished) -> None:
        _write_json(self._model_file(key, "json"), asdict(finished))
        self._model_file(key, "checkpoint").unlink(missing_ok=True)

    def checkpoint(self, key: str) -> bytes:
        """Empty if there is none or it is damaged."""
        path = self._model_file(key, "checkpoint")
        stored = path.read_bytes() if path.exists() else b""
        content = stored[_DIGEST_BYTES:]
        return content if hashlib.sha256(content).digest() == stored[:_DIGEST_BYTES] else b""

    def save_checkpoint(self, key: str, content: bytes) -> None:
        write_bytes(self._model_file(key, "checkpoint"), hashlib.sha256(content).digest() + content)

    def _model_file(self, key: str, suffix: str) -> Path:
        return self._work / "models" / f"{key}.{suffix}"

    def _is_own(self, name: str) -> bool:
        path = self.path / name
        inside = path.resolve().is_relative_to(self.path.resolve())
        return (
            inside
            and path.is_file()
            and _digest(path.read_bytes()) in self._manifest["written"].get(name, ())
        )

    def _update_manifest(self, **changes: object) -> None:
        self._manifest = self._manifest | changes
        _write_json(self._work / "manifest.json", self._manifest)
