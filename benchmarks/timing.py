"""What every benchmark shares: a row of results, and ways to time."""

import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    feature: str
    input: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    target: str = ""
    interface: str = "Python"


def timed(work: Callable[[], object], repeats: int = 1) -> float:
    """The best wall time of a few runs, since noise only ever adds."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def timed_command(*arguments: object, repeats: int = 1) -> float:
    """The wall time of `tmlens ARGUMENTS`, start-up included."""
    command = [sys.executable, "-m", "tmcore", *map(str, arguments)]
    return timed(lambda: subprocess.run(command, check=True, capture_output=True), repeats)
