"""Whole commands, start-up included."""

import os
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

from benchmarks.search import fastchrf_seconds
from benchmarks.spliced import write_study
from benchmarks.timing import Row, timed_command, timed_with_memory
from tmcore.corpus import load_corpus
from tmcore.locations import SAMPLE_FOLDER

row = partial(Row, interface="command")


def measure(data: Path) -> Iterator[Row]:
    yield row("--help", "", timed_command("--help", repeats=5), target="0.3 s")
    sample = "run", SAMPLE_FOLDER / "matched", "--no-cache"
    with tempfile.TemporaryDirectory() as empty, patch.dict(os.environ, NUMBA_CACHE_DIR=empty):
        yield row("run, first ever, with compilation", "sample", timed_command(*sample), target="15 s")
    yield row("run, uncached", "sample", timed_command(*sample, repeats=3))

    de_hsb = data / "de-hsb", "-s", "de", "-t", "hsb"
    splits = load_corpus(data / "de-hsb", "de", "hsb").splits
    seconds, megabytes = min(timed_with_memory("run", *de_hsb, "--no-cache") for _ in range(3))
    peer = fastchrf_seconds(splits["test"].source, splits["train"].source)
    yield row(
        "run, uncached", "de-hsb", seconds, "one fastchrf search", peer, "200×, 1 GB", megabytes=megabytes
    )
    yield row("match, one sentence", "de-hsb", timed_command("match", *de_hsb, "-q", "Guten Tag!", repeats=2))

    with tempfile.TemporaryDirectory() as scratch:
        studies = {
            "de-hsb": de_hsb,
            "es-tar": [data / "es-tar"],
            "de-rm": [data / "de-rm"],
            "en-ja": [data / "en-ja", "-s", "en", "-t", "ja"],
            "55 systems": [write_study(data, Path(scratch, "many"), 20_000, 3000, 55)],
            "30,000 test sentences": [write_study(data, Path(scratch, "long"), 20_000, 30_000, 5)],
        }
        for name, study in studies.items():
            seconds, megabytes = timed_with_memory("run", *study)
            if name != "de-hsb":
                yield row("run, uncached", name, seconds, megabytes=megabytes)
            yield row("run, cached", name, timed_command("run", *study, repeats=3), target="1.5 s")
        for command, *options in (
            ("save", "--out", Path(scratch, "a.tmlens")),
            ("export", "--out", Path(scratch, "export")),
            ("enrich", "--scheme", "18", "--out", Path(scratch, "enriched")),
            ("sweep", "--preset", "tiny", "--out", Path(scratch, "sweep")),
        ):
            yield row(
                " ".join([command, *map(str, options[:-2])]),
                "es-tar",
                timed_command(command, data / "es-tar", *options),
            )
