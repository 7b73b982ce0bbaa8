"""Groups of sentences that are nearly the same."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from tmcore import progress
from tmcore.metrics.overlap import ChrF
from tmcore.metrics.symbols import characters
from tmcore.parallel import run_jobs
from tmcore.retrieval.matchers import OverlapMatcher
from tmcore.retrieval.sketch import useful_lengths
from tmcore.retrieval.sketching import SketchSearcher

QUERIES_PER_JOB = 2048
FIRST_MATCHES, MORE_MATCHES = 4, 16  # a query whose ranking fills up is asked again, for 16 times as many


def near_duplicate_groups(sentences: Sequence[str], threshold: float = 90) -> np.ndarray:
    """A group number for each sentence.

    Two sentences are linked if either has a plain chrF of at least `threshold` against the other, and a
    group is all that links join. Equal sentences always share a group, also empty ones.
    """
    distinct = list(dict.fromkeys(sentences))
    lengths = characters(distinct).lengths
    by_length = np.argsort(lengths, kind="stable")
    lengths, texts = lengths[by_length], [distinct[i] for i in by_length.tolist()]
    matcher = OverlapMatcher(ChrF(), float(threshold))
    starts = range(0, len(texts), QUERIES_PER_JOB)

    def jobs() -> Iterator[tuple[list[str], int, list[str], int, OverlapMatcher]]:
        for start in starts:
            asked = slice(start, start + QUERIES_PER_JOB)
            first, end = np.searchsorted(lengths, _length_limits(lengths[asked], threshold)).tolist()
            yield texts[asked], start, texts[first:end], first, matcher

    links = [np.empty((2, 0), np.int64)]
    for found in run_jobs(_links, jobs()):
        links.append(found)
        progress.report("Finding near-duplicates", len(links) - 1, len(starts))
    pairs = np.hstack(links)
    graph = coo_array((np.ones(pairs.shape[1], bool), tuple(pairs)), shape=(len(texts), len(texts)))
    group_of = dict(zip(texts, connected_components(graph, directed=False)[1].tolist(), strict=True))
    return np.array([group_of[sentence] for sentence in sentences], np.int64)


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
