"""What the floors, the checks of outputs and the standing add to an uncached run."""

import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Row, timed_command
from tmcore import Study
from tmcore.analysis.faults import inspection
from tmcore.analysis.headline import headline
from tmcore.analysis.verdict import verdict_without_leaks
from tmcore.analysis.view import View
from tmcore.metrics.options import NGRAM_METRICS

_REPEATS = 3


def _added_seconds(folder: Path) -> float:
    study = Study.load(folder, cache=False)
    study.scores()
    study.verdict()
    study.leaks()
    start = time.perf_counter()
    inspection.differing_conventions(study)  # which needs the flags and the slips
    seconds = time.perf_counter() - start
    study.checks()
    for metric in NGRAM_METRICS:
        study.comparisons(metric)
    start = time.perf_counter()
    study.floors()
    headline(View.resolve(study))
    verdict_without_leaks(study)
    return seconds + time.perf_counter() - start


def measure(data: Path) -> Iterator[Row]:
    for name in "es-tar", "es-hch", "de-rm":
        added = min(_added_seconds(data / name) for _ in range(_REPEATS))
        rest = timed_command("run", data / name, "--no-cache", repeats=_REPEATS) - added
        yield Row("floors, checks of outputs and standing", name, added, "the rest of the run", rest, "4×")
