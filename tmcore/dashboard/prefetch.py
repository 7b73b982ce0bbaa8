"""Computes the other pages' first views while the visitor reads this one."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from tmcore.analysis.evaluation import remembered
from tmcore.analysis.slices import groupings
from tmcore.errors import InputError
from tmcore.metrics.options import NGRAM_METRICS
from tmcore.study import Study

# Beyond these it would take long, and work that nobody asked for has no progress bar and no cancel.
_MAX_MEMORY_PAIRS, _MAX_OUTPUT_LINES = 200_000, 60_000
_DELAY_SECONDS = 1.5  # the open page comes first


def _compute(study: Study) -> None:
    tables: list[Callable[[], object]] = [study.verdict, study.signs, study.size_curve, study.coverage]
    tables += [study.unseen_words, study.word_accuracy, lambda: study.hybrid(study.best_tm())]
    tables += [partial(study.differences, memory=split) for split in study.memories.splits]
    for metric in NGRAM_METRICS:
        tables += [partial(study.intervals, metric), partial(study.comparisons, metric)]
        tables += [partial(study.slices, by, metric) for by in groupings(study)[:3]]
    for table in tables:
        with suppress(InputError):  # this study lacks a split or a system for it
            table()


@remembered
def prefetch(study: Study) -> None:
    pairs = sum(map(len, study.memories.splits.values()))
    if pairs <= _MAX_MEMORY_PAIRS and len(study.names) * len(study.corpus.test) <= _MAX_OUTPUT_LINES:
        timer = threading.Timer(_DELAY_SECONDS, _compute, [study])
        timer.daemon = True
        timer.start()
