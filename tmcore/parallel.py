"""Independent jobs run on local threads or, inside `cluster`, on Dask workers."""

import logging
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from itertools import starmap
from typing import Any

from tmcore import progress
from tmcore.errors import InputError, import_extra

CONNECT_SECONDS = 10
WORKER_WAIT_SECONDS = 60
_CHECK_EVERY_SECONDS = 2

_cluster: ContextVar[_Cluster | None] = ContextVar("cluster", default=None)
_thread_limit: ContextVar[int | None] = ContextVar("thread_limit", default=None)


class _Cluster:
    """A Dask client whose waits end in a message when the cluster cannot answer."""

    def __init__(self, client: Any, address: str) -> None:
        self.client, self.address = client, address
        self.executor: Executor = client.get_executor(pure=False)
        self.threads = self.wait_for_workers()

    def wait_for_workers(self) -> int:
        """Return the number of the workers' threads, as soon as there are any."""
        if not self.client.nthreads():
            task = f"Waiting up to {WORKER_WAIT_SECONDS} s for a worker to join {self.address}"
            progress.report(task, 0, 1)
            try:
                self.client.wait_for_workers(1, timeout=WORKER_WAIT_SECONDS)
            except TimeoutError:
                advice = f"Start some with: dask worker {self.address}"
                raise InputError(f"The Dask scheduler at {self.address} has no workers. {advice}") from None
            progress.report(task, 1, 1)
        return sum(self.client.nthreads().values())

    def result[T](self, future: Future[T]) -> T:
        while not wait([future], _CHECK_EVERY_SECONDS).done:
            self.wait_for_workers()
        return future.result()


@contextmanager
def cluster(address: str | None) -> Iterator[None]:
    """Send the jobs started inside this block to the Dask scheduler at `address`, if one is given."""
    if address is None:
        yield
        return
    distributed = import_extra("distributed", "cluster")
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
    with _without_log("distributed.client"), client:
        try:
            with having(_cluster, _Cluster(client, address)):
                yield
        except distributed.KilledWorker as error:
            raise InputError("Every Dask worker that took one job died. It may need more memory.") from error
        except Exception as error:
            if client.status == "running" and not isinstance(error, distributed.comm.CommClosedError):
                raise
            raise InputError(f"Lost the Dask scheduler at {address}. Start it and run again.") from error


@contextmanager
def _without_log(name: str) -> Iterator[None]:
    """Dask logs a traceback for each failure that it also raises."""
    logger = logging.getLogger(name)
    was_disabled, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = was_disabled


@contextmanager
def having[T](variable: ContextVar[T], value: T) -> Iterator[None]:
    """Give a context variable this value inside the block."""
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


def limited_to(threads: int) -> AbstractContextManager[None]:
    """Use at most this many threads inside the block, as one of several jobs that share the cores."""
    return having(_thread_limit, threads)


def is_on_cluster() -> bool:
    return _cluster.get() is not None


def worker_count() -> int:
    """How many jobs can run at once."""
    if remote := _cluster.get():
        return remote.threads
    return _thread_limit.get() or os.process_cpu_count() or 1


def run_jobs[T](
    function: Callable[..., T], jobs: Iterable[tuple[Any, ...]], workers: int | None = None
) -> Iterator[T]:
    """Yield `function(*job)` in job order.

    Jobs are drawn only as results are taken, which bounds memory and lets a job use earlier results.
    """
    workers = workers or worker_count()
    remote = _cluster.get()
    if workers == 1 and not remote:
        yield from starmap(function, jobs)
        return
    result = remote.result if remote else Future.result
    running: deque[Future[T]] = deque()
    with nullcontext(remote.executor) if remote else ThreadPoolExecutor(workers) as executor:
        try:
            for job in jobs:
                running.append(executor.submit(function, *job))
                if len(running) > workers:
                    yield result(running.popleft())
            while running:
                yield result(running.popleft())
        finally:
            for future in running:
                future.cancel()
