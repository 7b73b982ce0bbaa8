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


def _added_seconds(path: Path, source: str, target: str) -> float:
    study = Study.load(path, source, target, cache=False)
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
    paths = {
        "es-tar": data / "es-tar",
        "de-rm": data / "de-rm",
        "fr-bam": data / "mafand" / "benchmark.toml",
        "zul-en": data / "mafand" / "benchmark.toml",
    }
    for name, path in paths.items():
        source, target = name.split("-")
        added = min(_added_seconds(path, source, target) for _ in range(_REPEATS))
        whole = timed_command("run", path, "-s", source, "-t", target, "--no-cache", repeats=_REPEATS)
        yield Row(
            "floors, checks of outputs and standing", name, added, "the rest of the run", whole - added, "4×"
        )
