"""Exact search beside fastchrf and RapidFuzz, on all cores, indexing included and compilation excluded."""

import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import fastchrf
import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from benchmarks.timing import Row, timed
from tmcore.corpus import load_corpus
from tmcore.languages import WORD
from tmcore.retrieval.search import best_matches

CORPORA = [
    ("de-hsb", "de", "hsb", "3,000×"),
    ("de-hsb", "hsb", "de", "3,000×"),
    ("es-tar", "es", "tar", "3,000×"),
    ("multi30k", "de", "en", "3,000×"),
    ("multi30k", "en", "fr", "3,000×"),
    ("en-ja", "en", "ja", "3,000×"),
    ("en-ja", "ja", "en", "3,000×"),
    ("de-rm", "de", "rm", ""),
]
_SAMPLED = 300


def fastchrf_seconds(queries: list[str], entries: list[str]) -> float:
    """Extrapolated from a random sample of the pairs."""
    some = [random.Random(0).sample(lines, min(_SAMPLED, len(lines))) for lines in (entries, queries)]
    seconds = timed(lambda: fastchrf.pairwise_chrf([some[0]], [some[1]]), repeats=2)
    return seconds * len(queries) * len(entries) / (len(some[0]) * len(some[1]))


def _plain_cdist(queries: list[str], entries: list[str], threshold: float) -> np.ndarray:
    asked, offered = ([WORD.findall(line.lower()) for line in lines] for lines in (queries, entries))
    scorer = Levenshtein.normalized_similarity
    return cdist(asked, offered, scorer=scorer, score_cutoff=threshold / 100, workers=-1).argmax(axis=1)


def measure(data: Path) -> Iterator[Row]:
    for metric in "chrf", "bleu", "edit":
        best_matches(["warm up"], ["warm up"], metric)
    for name, source, target, goal in CORPORA:
        corpus = load_corpus(data / name, source, target)
        queries, entries = corpus.test.source, next(iter(corpus.splits.values())).source
        shown = f"{name} ({source}), {len(queries):,} × {len(entries):,}"
        search = partial(best_matches, queries, entries, lang=source)
        chrf = timed(search, 5)
        yield Row("chrF search", shown, chrf, "fastchrf", fastchrf_seconds(queries, entries), goal)
        if source in ("de", "ja") and name != "multi30k":
            bleu = timed(partial(search, "bleu"), 5)
            yield Row("BLEU search", shown, bleu, "our chrF search", chrf, "1×" if name == "de-hsb" else "")
            for threshold in 80, 0:
                ours = timed(partial(search, "edit", threshold=threshold), 3)
                peer = timed(partial(_plain_cdist, queries, entries, threshold))
                yield Row(f"edit search, threshold {threshold}", shown, ours, "cdist", peer, "2×")
