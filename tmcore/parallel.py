"""Independent jobs run on local threads or, inside `cluster`, on Dask workers."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any, TypeVar

from tmcore.errors import InputError, import_extra

T = TypeVar("T")

_cluster: ContextVar[tuple[Executor, int] | None] = ContextVar("cluster", default=None)


@contextmanager
def cluster(address: str | None) -> Iterator[None]:
    """Send the jobs started inside this block to the Dask scheduler at `address`, if one is given."""
    if address is None:
        yield
        return
    distributed = import_extra("distributed", "cluster")
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
    with client:
        token = _cluster.set((client.get_executor(pure=False), max(1, sum(client.nthreads().values()))))
        try:
            yield
        finally:
            _cluster.reset(token)


def worker_count() -> int:
    """How many jobs can run at once."""
    if remote := _cluster.get():
        return remote[1]
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_jobs(
    function: Callable[..., T], jobs: Iterable[tuple[Any, ...]], workers: int | None = None
) -> Iterator[T]:
    """Yield `function(*job)` in job order.

    Jobs are drawn only as results are taken, which bounds memory and lets a job use earlier results.
    """
    workers = workers or worker_count()
    remote = _cluster.get()
    running: deque[Future[T]] = deque()
    with nullcontext(remote[0]) if remote else ThreadPoolExecutor(workers) as executor:
        try:
            for job in jobs:
                running.append(executor.submit(function, *job))
                if len(running) > workers:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            for future in running:
                future.cancel()
