"""Exact best-match search: shards of the memory run as jobs, and their rankings are merged in order."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from tmcore import progress
from tmcore.compiled import needs_compiling
from tmcore.errors import InputError
from tmcore.metrics.options import MetricOptions
from tmcore.metrics.word_breaks import tokenizer_for
from tmcore.parallel import run_jobs, worker_count
from tmcore.retrieval.counting import CountingSearcher
from tmcore.retrieval.matchers import Matcher, make_matcher
from tmcore.retrieval.matches import Matches
from tmcore.retrieval.sketching import SketchSearcher, suits_sketch

MAX_ENTRIES_PER_SHARD = 40_000
MIN_ENTRIES_PER_SHARD = 200


def best_matches(
    queries: Sequence[str], entries: Sequence[str], metric: str = "chrf", **options: Any
) -> Matches:
    """For each query, the entry that scores highest against it. Options are those of `top_matches`."""
    return top_matches(queries, entries, metric, k=1, **options).best


def top_matches(
    queries: Sequence[str],
    entries: Sequence[str],
    metric: str = "chrf",
    *,
    k: int = 5,
    threshold: float | None = None,
    lang: str | None = None,
    threads: int | None = None,
    **metric_options: Any,
) -> Matches:
    """For each query, the `k` best distinct entries, best first, as [query, rank] arrays."""
    queries, entries = _sentences("queries", queries), _sentences("entries", entries)
    options = MetricOptions(**metric_options)
    tokenize = options.tokenize or tokenizer_for(lang, queries if lang else [])
    return search(queries, entries, make_matcher(metric, threshold, options, tokenize), k, threads=threads)


def _sentences(what: str, given: Sequence[str]) -> list[str]:
    sentences = list(given)
    if isinstance(given, str) or not all(issubclass(kind, str) for kind in set(map(type, sentences))):
        raise InputError(f"The {what} must be a list of strings, one a sentence.")
    return sentences


def search(
    queries: Sequence[str],
    entries: Sequence[str],
    matcher: Matcher,
    k: int = 1,
    *,
    distinct: np.ndarray | None = None,
    task: str = "Searching",
    threads: int | None = None,
) -> Matches:
    """Rank the entries at the rising positions `distinct`; by default, the first occurrence of each."""
    if k < 1:
        raise InputError("Ask for at least one match.")
    found = Matches.none(len(queries), k)
    if not queries or not entries:
        return found
    kind = SketchSearcher if suits_sketch(matcher) else CountingSearcher
    if distinct is None:  # a repeat never beats its original, so it matters only to the ranks after the first
        distinct = np.arange(len(entries)) if k == 1 else first_occurrences(entries)
    if needs_compiling(kind.kernel):
        task = f"Compiling the search, once. {task}"
    progress.report(task, 0, 1)
    searcher = kind(queries, matcher, k)
    workers = threads or worker_count()
    rounds = -(-len(distinct) // (workers * MAX_ENTRIES_PER_SHARD))
    size = max(MIN_ENTRIES_PER_SHARD, -(-len(distinct) // (workers * rounds)))
    starts = range(0, len(distinct), size)

    def shards() -> Iterator[tuple[Sequence[str], np.ndarray]]:
        for start in starts:  # `found` is read as each shard starts, so later shards screen harder
            if len(distinct) == len(entries):
                yield entries[start : start + size], found.score[:, -1]
            else:
                yield [entries[i] for i in distinct[start : start + size].tolist()], found.score[:, -1]

    for start, ranking in zip(starts, run_jobs(searcher.rank, shards(), workers), strict=True):
        found = found.followed_by(ranking, start)
        progress.report(task, min(start + size, len(distinct)), len(distinct))
    return Matches(found.score, np.where(found.index < 0, -1, distinct[found.index]))


def first_occurrences(*columns: Sequence[str]) -> np.ndarray:
    """The positions of the rows that repeat no earlier row."""
    hashes = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        hashes = hashes * 31 + np.fromiter(map(hash, column), np.int64, len(column))
    groups = pa.array(hashes).dictionary_encode().indices.to_numpy()  # numbered as they first appear
    is_first = np.diff(np.maximum.accumulate(groups), prepend=-1) > 0
    repeats = np.flatnonzero(~is_first)
    originals = np.flatnonzero(is_first)[groups[repeats]]
    for column in columns:  # equal hashes do not prove equal text
        pairs = zip(repeats.tolist(), originals.tolist(), strict=True)
        is_first[[repeat for repeat, original in pairs if column[repeat] != column[original]]] = True
    return np.flatnonzero(is_first)
