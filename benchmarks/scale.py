"""A memory as large as the paper's largest, and how time grows on the way there."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.search import fastchrf_seconds
from benchmarks.spliced import splice, write_study
from benchmarks.timing import Row, timed, timed_command, timed_with_memory
from tmcore.corpus import load_corpus
from tmcore.retrieval.search import best_matches


def measure(data: Path) -> Iterator[Row]:
    best_matches(["warm up"], ["warm up"])
    with tempfile.TemporaryDirectory() as scratch:
        folder, shown = write_study(data, Path(scratch), 1_300_000, 3000, 2), "spliced, 3,000 × 1,300,000"
        seconds, megabytes = timed_with_memory("run", folder)
        yield Row(
            "run, uncached", shown, seconds, target="60 s, 2 GB", interface="command", megabytes=megabytes
        )
        yield Row(
            "run, cached", shown, timed_command("run", folder, repeats=3), target="1.5 s", interface="command"
        )
        splits = load_corpus(folder).splits
    queries, entries = splice(splits["test"], 30_000, 4).source, splits["train"].source
    for asked, offered, target in (
        (3000, 130_000, "3,000×"),
        (3000, 1_300_000, "20 s"),
        (30_000, 130_000, "3,000×"),
    ):
        sides = queries[:asked], entries[:offered]
        seconds, shown = timed(partial(best_matches, *sides)), f"spliced, {asked:,} × {offered:,}"
        yield Row("chrF search", shown, seconds, "fastchrf", fastchrf_seconds(*sides), target)
