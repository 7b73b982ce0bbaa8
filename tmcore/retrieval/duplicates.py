"""Sentences that are nearly the same."""

from collections.abc import Iterator, Sequence

import numpy as np

from tmcore import progress
from tmcore.metrics.overlap import ChrF
from tmcore.metrics.symbols import characters
from tmcore.parallel import run_jobs
from tmcore.retrieval.matchers import OverlapMatcher
from tmcore.retrieval.sketch import useful_lengths
from tmcore.retrieval.sketching import SketchSearcher

QUERIES_PER_JOB = 2048
FIRST_MATCHES, MORE_MATCHES = 4, 16  # a query whose ranking fills up is asked again, for 16 times as many


def near_duplicate_links(queries: Sequence[str], entries: Sequence[str], threshold: float = 90) -> np.ndarray:
    """[2, link]: the positions of every query and entry whose plain chrF is at least `threshold`.

    The query is the reference. Only entries of a length that can reach the threshold are searched.
    """
    if not queries or not entries:
        return np.empty((2, 0), np.int64)
    query_order, query_lengths, asked = _by_length(queries)
    entry_order, entry_lengths, offered = _by_length(entries)
    matcher = OverlapMatcher(ChrF(), float(threshold))
    starts = range(0, len(asked), QUERIES_PER_JOB)

    def jobs() -> Iterator[tuple[list[str], int, list[str], int, OverlapMatcher]]:
        for start in starts:
            some = slice(start, start + QUERIES_PER_JOB)
            first, end = np.searchsorted(
                entry_lengths, _length_limits(query_lengths[some], threshold)
            ).tolist()
            if first < end:
                yield asked[some], start, offered[first:end], first, matcher

    links = [np.empty((2, 0), np.int64)]
    for found in run_jobs(_links, jobs()):
        progress.report("Finding near-duplicates", len(links) - 1, len(starts))
        links.append(found)
    progress.report("Finding near-duplicates", len(starts), len(starts))
    query, entry = np.hstack(links)
    return np.stack([query_order[query], entry_order[entry]])


def _by_length(sentences: Sequence[str]) -> tuple[np.ndarray, np.ndarray, list[str]]:
    """The positions, lengths and texts of the sentences, from the shortest on."""
    lengths = characters(sentences).lengths
    order = np.argsort(lengths, kind="stable")
    return order, lengths[order], [sentences[i] for i in order.tolist()]


def _length_limits(query_lengths: np.ndarray, threshold: float) -> tuple[float, float]:
    """Bounds on the lengths of the entries that can reach the threshold against these sorted queries."""
    shortest, _ = useful_lengths(query_lengths[0], threshold / 100, float(ChrF.beta))
    _, longest = useful_lengths(query_lengths[-1], threshold / 100, float(ChrF.beta))
    return shortest - 1, longest + 1


def _links(
    queries: list[str], first_query: int, entries: list[str], first_entry: int, matcher: OverlapMatcher
) -> np.ndarray:
    """[2, link]: every query and entry that reach the matcher's threshold."""
    links, asked, k = [], np.arange(len(queries)), FIRST_MATCHES
    while len(asked):
        searcher = SketchSearcher([queries[i] for i in asked.tolist()], matcher, k)
        found = searcher.rank(entries, np.zeros(len(asked))).index
        is_full = found[:, -1] >= 0
        query, rank = np.nonzero((found >= 0) & ~is_full[:, None])
        links.append(np.stack([first_query + asked[query], first_entry + found[query, rank]]))
        asked, k = asked[is_full], min(k * MORE_MATCHES, len(entries) + 1)
    return np.hstack(links)
