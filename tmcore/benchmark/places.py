"""Where directions are worked on: this process and one more for each further core, or a cluster's workers."""

import gc
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from importlib import import_module
from queue import LifoQueue
from threading import Lock
from typing import Any, Protocol

from tmcore.parallel import is_on_cluster, run_jobs

_IDLE_SECONDS = 30  # then a process ends by itself, as it must if its parent was killed


class ProcessDied(Exception):
    """The system ended the process, as it does when memory runs out."""


class Place(Protocol):
    def run[T](self, function: Callable[..., T], *arguments: Any) -> T: ...


class _Here:
    def run[T](self, function: Callable[..., T], *arguments: Any) -> T:
        return function(*arguments)


class _Cluster:
    def run[T](self, function: Callable[..., T], *arguments: Any) -> T:
        (result,) = run_jobs(function, [arguments])
        return result


def _prepare() -> None:
    gc.set_threshold(100_000)  # as the command does
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl+C, its parent ends it without a traceback


def _import(module: str) -> None:
    import_module(module)


class _Process:
    """Much of a direction's work holds the interpreter lock, so threads would not do.

    loky starts the process, because multiprocessing would run the user's script a second time.
    """

    def __init__(self, module: str) -> None:
        self._module = module
        self._start()

    def _start(self) -> None:
        from loky import ProcessPoolExecutor

        self.executor = ProcessPoolExecutor(1, timeout=_IDLE_SECONDS, initializer=_prepare)
        self.ready = self.executor.submit(_import, self._module)

    def run[T](self, function: Callable[..., T], *arguments: Any) -> T:
        try:
            return self.executor.submit(function, *arguments).result()
        except BrokenExecutor as error:
            self._start()
            raise ProcessDied from error


class Places:
    """Lends each place to one thread at a time.

    A process is lent only after `start`, and once it has imported `module`, so that quick work never
    waits for one.
    """

    def __init__(self, count: int, module: str) -> None:
        self._module, self._processes, self._lock = module, list[_Process](), Lock()
        self._to_start = 0 if is_on_cluster() else count - 1
        self._free: LifoQueue[Place] = LifoQueue()
        for _ in range(count - self._to_start):
            self._free.put(_Cluster() if is_on_cluster() else _Here())

    def start(self) -> None:
        from loky import cpu_count  # it knows a container's share of the cores

        with self._lock:
            for _ in range(min(self._to_start, cpu_count() - 1)):
                self._add_process()
            self._to_start = 0

    def _add_process(self) -> None:
        process = _Process(self._module)
        self._processes.append(process)
        process.ready.add_done_callback(lambda ready: None if ready.exception() else self._free.put(process))

    @contextmanager
    def borrowed(self) -> Iterator[Place]:
        place = self._free.get()
        try:
            yield place
        finally:
            self._free.put(place)

    def close(self) -> None:
        with self._lock:
            self._to_start = 0
            for process in self._processes:
                process.executor.shutdown(kill_workers=True)
