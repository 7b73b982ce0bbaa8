"""A sweep's output folder: a study on top, working files under `sweep/`."""

import hashlib
import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from tmcore.errors import InputError
from tmcore.files import write_bytes
from tmcore.nmt.task import Finished
from tmcore.output_folder import OutputFolder, written_files

_DIGEST_BYTES = hashlib.sha256().digest_size


def _read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except FileNotFoundError, ValueError:
        return None


def _write_json(path: Path, value: object) -> None:
    write_bytes(path, json.dumps(value, ensure_ascii=False, indent=1).encode())


class SweepFolder:
    """Models are stored under a digest of their data and settings, so none can be taken for another.

    Args:
        work: Where the working files go, under `path`.
        force: Also replace files that the user made or edited.
        inputs: Paths that are never replaced.
    """

    def __init__(
        self, path: Path, work: str = "sweep", force: bool = False, inputs: Collection[str] = ()
    ) -> None:
        self.path = path
        self._work = path / work
        self._command, self._force, self._inputs = work, force, inputs
        # Only the first format of the manifest fills "written". The output folder now keeps that list.
        self._manifest: dict[str, Any] = {"written": {}, "setup": "", "models": []}

    @contextmanager
    def locked(self) -> Iterator[SweepFolder]:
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
        models = [[*model, key] for model, key in sorted(keys.items())]
        self._manifest |= {"setup": setup, "models": models}
        _write_json(self._work / "manifest.json", self._manifest)

    def check(self, names: Collection[str]) -> None:
        """Fail now, before any training, if writing these files would cost the user one."""
        self._output().check(names)

    def written(self) -> set[str]:
        """The names of the files that a sweep wrote here."""
        return {*self._manifest["written"], *written_files(self.path)}

    def publish(self, files: Mapping[str, bytes]) -> None:
        """Make `files` the sweep's whole content outside `sweep/`."""
        self._output().publish(files)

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

    def _output(self) -> OutputFolder:
        # A sweep inside its study's folder is read with that study, and must still replace its own files.
        inputs = set(self._inputs) - {str((self.path / name).resolve()) for name in self.written()}
        return OutputFolder(
            self.path, self._command, force=self._force, inputs=inputs, also_written=self._manifest["written"]
        )
