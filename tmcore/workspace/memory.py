"""The studies that are held in memory. The others load again when they are next shown."""

import threading
from collections import OrderedDict
from dataclasses import dataclass, field
from pathlib import Path

from tmcore.annotations import Annotations
from tmcore.cache import Results
from tmcore.study import Settings, Study
from tmcore.workspace.recipe import Loaded

MAX_STUDIES = 8
MAX_LINES = 3_000_000  # of all of them together, unless one alone has more


@dataclass
class Opened:
    """One study's files as they were when it was loaded."""

    revision: str
    loaded: Loaded
    results: Results
    saved_settings: Settings = field(default_factory=Settings)
    saved_annotations: Annotations = field(default_factory=Annotations)
    warnings: list[str] = field(default_factory=list)
    study: Study | None = None
    notes_content: bytes | None = None  # of the file that `study.annotations` was read from

    @property
    def lines(self) -> int:
        if not (corpus := self.loaded.corpus):
            return 0
        return sum(map(len, corpus.splits.values())) + len(corpus.test) * len(corpus.systems)


class Memory:
    """One serves all the workspaces of a dashboard, so that guests cannot multiply it."""

    def __init__(self, uses_disk_cache: bool = True) -> None:
        self.uses_disk_cache = uses_disk_cache
        self._held: OrderedDict[Path, Opened] = OrderedDict()
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._held)

    def find(self, folder: Path) -> Opened | None:
        with self._lock:
            if folder in self._held:
                self._held.move_to_end(folder)
            return self._held.get(folder)

    def hold(self, folder: Path, opened: Opened) -> None:
        with self._lock:
            self._held[folder] = opened
            self._held.move_to_end(folder)
            while len(self._held) > 1 and self._is_too_full():
                self._held.popitem(last=False)

    def drop(self, folder: Path) -> None:
        with self._lock:
            self._held.pop(folder, None)

    def _is_too_full(self) -> bool:
        return len(self._held) > MAX_STUDIES or sum(each.lines for each in self._held.values()) > MAX_LINES
