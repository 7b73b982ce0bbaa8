"""Computes the other pages' first views while the visitor reads this one."""

import threading

from tmcore.analysis.remembering import remembered
from tmcore.catalogue import entries
from tmcore.metrics.options import NGRAM_METRICS
from tmcore.study import Study

# Beyond these it would take long, and work that nobody asked for has no progress bar and no cancel.
_MAX_MEMORY_PAIRS, _MAX_OUTPUT_LINES = 200_000, 60_000
_DELAY_SECONDS = 1.5  # the open page comes first


def _compute(study: Study) -> None:
    for metric in NGRAM_METRICS:
        for entry in entries(study, metric):
            # A page computes a table of sentences in milliseconds, and there is one for each system.
            if entry.analysis.prefetch and not entry.analysis.per_sentence:
                entry.result()


@remembered
def prefetch(study: Study) -> None:
    pairs = sum(map(len, study.memories.splits.values()))
    if pairs <= _MAX_MEMORY_PAIRS and len(study.names) * len(study.corpus.test) <= _MAX_OUTPUT_LINES:
        timer = threading.Timer(_DELAY_SECONDS, _compute, [study])
        timer.daemon = True
        timer.start()
