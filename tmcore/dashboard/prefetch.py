"""Computes the other pages' first views while the visitor reads this one."""

import threading

from tmcore.analysis.remembering import remembered
from tmcore.analysis.sentence_list import SentenceList
from tmcore.analysis.view import DEFAULT_METRIC, View
from tmcore.catalogue import entries
from tmcore.metrics.options import NGRAM_METRICS
from tmcore.study import Study

# Beyond these it would take long, and work that nobody asked for has no progress bar and no cancel.
_MAX_MEMORY_PAIRS, _MAX_OUTPUT_LINES = 200_000, 60_000
_DELAY_SECONDS = 1.5  # the open page comes first


def _compute(study: Study) -> None:
    for metric in NGRAM_METRICS:
        for entry in entries(study, metric):
            if entry.analysis.prefetch:
                result = entry.result()
                if metric == DEFAULT_METRIC:
                    result.figure()  # plotly loads the code for each kind of mark on first use
    view = View.resolve(study)
    SentenceList(view, (view.system,) if study.systems else ()).prepare_search()


@remembered
def prefetch(study: Study) -> None:
    pairs = sum(map(len, study.memories.splits.values()))
    if pairs <= _MAX_MEMORY_PAIRS and len(study.names) * len(study.corpus.test) <= _MAX_OUTPUT_LINES:
        timer = threading.Timer(_DELAY_SECONDS, _compute, [study])
        timer.daemon = True
        timer.start()
