"""What every benchmark shares: a row of results, and ways to time."""

import re
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Row:
    feature: str
    input: str
    seconds: float
    peer: str = ""
    peer_seconds: float | None = None
    target: str = ""
    interface: str = "Python"
    megabytes: float | None = None  # peak memory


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


def _peak_kilobytes(pid: int) -> dict[int, int]:
    """Of a process and of each of its children. getrusage would count ours from before the fork."""
    try:
        peaks = {pid: sum(map(int, re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())))}
        children = [
            each for path in Path(f"/proc/{pid}").glob("task/*/children") for each in path.read_text().split()
        ]
    except OSError:  # it has just ended
        return {}
    for child in children:
        peaks |= _peak_kilobytes(int(child))
    return peaks


def timed_with_memory(*arguments: object) -> tuple[float, float]:
    """Wall time and peak resident megabytes of `tmlens ARGUMENTS` with its workers, on Linux."""
    command = [sys.executable, "-m", "tmcore", *map(str, arguments)]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    peaks: dict[int, int] = {}
    while process.poll() is None:
        peaks |= {pid: max(peak, peaks.get(pid, 0)) for pid, peak in _peak_kilobytes(process.pid).items()}
        time.sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start, sum(peaks.values()) / 1024
