"""Exact best-match search: shards of the memory run as jobs, and their rankings are merged in order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tmcore import progress
from tmcore.errors import InputError
from tmcore.languages import is_unspaced
from tmcore.metrics.options import MetricOptions
from tmcore.metrics.overlap import tokenizer_for
from tmcore.metrics.symbols import Symbols, Vocabulary
from tmcore.parallel import run_jobs, worker_count
from tmcore.retrieval.index import QueryIndex, build_index
from tmcore.retrieval.matchers import Matcher, make_matcher
from tmcore.retrieval.scan import MAX_QUERY_SYMBOLS, keep_best, make_workspace, scan

MAX_QUERIES_PER_BLOCK = 4096
MAX_SYMBOLS_PER_BLOCK = 500_000
MAX_ENTRIES_PER_SHARD = 20_000
MIN_ENTRIES_PER_SHARD = 500
_SCREEN_MARGIN = 1e-4  # far above float32's rounding error
_LOWEST_FLOOR = 1e-30


@dataclass(frozen=True)
class Matches:
    """Scores from 0 to 100, and the entries' positions. No match is index -1 with score 0."""

    score: np.ndarray
    index: np.ndarray

    @classmethod
    def none(cls, queries: int, k: int) -> "Matches":
        return cls(np.zeros((queries, k)), np.full((queries, k), -1))

    @property
    def best(self) -> "Matches":
        """The first column of a ranking."""
        return Matches(self.score[:, 0], self.index[:, 0])

    def followed_by(self, later: "Matches", offset: int) -> "Matches":
        """The ranking over these entries and those of `later`, which start at position `offset`."""
        score = np.hstack([self.score, later.score])
        index = np.hstack([self.index, np.where(later.index < 0, -1, later.index + offset)])
        order = np.argsort(-score, axis=1, kind="stable")[:, : self.score.shape[1]]
        return Matches(np.take_along_axis(score, order, 1), np.take_along_axis(index, order, 1))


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
    tokenize = options.tokenize or tokenizer_for(lang, lang is not None and is_unspaced(queries))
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
    """Rank the entries at the positions `distinct`; by default, the first occurrence of each."""
    if k < 1:
        raise InputError("Ask for at least one match.")
    found = Matches.none(len(queries), k)
    if not queries or not entries:
        return found
    if distinct is None:
        distinct = first_occurrences(entries)
    if not scan.signatures and not any(Path(scan.stats.cache_path).glob("scan.*")):
        task = f"Compiling the search, once. {task}"
    progress.report(task, 0, 1)
    searcher = _Searcher(queries, matcher, k)
    workers = threads or worker_count()
    rounds = -(-len(distinct) // (workers * MAX_ENTRIES_PER_SHARD))
    size = max(MIN_ENTRIES_PER_SHARD, -(-len(distinct) // (workers * rounds)))
    starts = range(0, len(distinct), size)

    def shards() -> Iterator[tuple[list[str], np.ndarray]]:
        for start in starts:  # `found` is read as each shard starts, so later shards screen harder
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
    _, firsts, groups = np.unique(hashes, return_index=True, return_inverse=True)
    first = firsts[groups]
    is_first = first == np.arange(len(first))
    repeats = np.flatnonzero(~is_first)
    for column in columns:  # equal hashes do not prove equal text
        is_first[
            [
                i
                for i, j in zip(repeats.tolist(), first[repeats].tolist(), strict=True)
                if column[i] != column[j]
            ]
        ] = True
    return np.flatnonzero(is_first)


def _blocks(lengths: np.ndarray) -> Iterator[np.ndarray]:
    """Groups of queries whose index stays in the processor's cache."""
    if lengths.max() > MAX_QUERY_SYMBOLS:
        raise InputError(f"Sentence {lengths.argmax() + 1} is longer than {MAX_QUERY_SYMBOLS:,} characters.")
    count = int(np.ceil(max(len(lengths) / MAX_QUERIES_PER_BLOCK, lengths.sum() / MAX_SYMBOLS_PER_BLOCK)))
    yield from np.array_split(np.arange(len(lengths)), count)


class _Searcher:
    """The indexed queries, ready for any shard."""

    def __init__(self, queries: Sequence[str], matcher: Matcher, k: int) -> None:
        self.queries, self.matcher, self.k = queries, matcher, k
        self.vocabulary = Vocabulary()
        streams = matcher.encode(queries, self.vocabulary)
        self.blocks = []
        for members in _blocks(streams[0].lengths):
            block = [stream.take(members) for stream in streams]
            self.blocks.append((members, block, build_index(block, matcher.orders)))

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        # A cluster worker builds the index sooner than it could receive it.
        return _Searcher, (self.queries, self.matcher, self.k)

    def rank(self, shard: Sequence[str], to_beat: np.ndarray) -> Matches:
        entries = self.matcher.encode(shard, self.vocabulary)
        found = Matches.none(len(self.queries), self.k)
        for members, queries, index in self.blocks:
            ranking = self._rank_block(queries, index, entries, to_beat[members])
            found.score[members], found.index[members] = ranking.score, ranking.index
        return found

    def _rank_block(
        self, queries: list[Symbols], index: QueryIndex, entries: list[Symbols], to_beat: np.ndarray
    ) -> Matches:
        symbols = np.concatenate([stream.values for stream in entries])
        firsts = np.cumsum([0] + [len(stream.values) for stream in entries[:-1]])
        offsets = np.stack([stream.offsets for stream in entries]) + firsts[:, None]
        work = make_workspace(index, int(np.diff(offsets).max()))
        best = Matches.none(len(to_beat), self.k)
        floors = np.ones(index.lengths.shape[1], np.float32)
        to_beat = np.maximum(to_beat, max(self.matcher.threshold, _LOWEST_FLOOR))
        score, entry = self.matcher.scorer(queries, entries), 0
        while entry < offsets.shape[1] - 1:
            floors[: len(to_beat)] = np.maximum(to_beat, best.score[:, -1]) * ((1 - _SCREEN_MARGIN) / 100)
            entry, count = scan(index, work, symbols, offsets, entry, floors, *self.matcher.screen)
            if count:
                lanes, positions = work.found[:count, 0].copy(), work.found[:count, 1].copy()
                scores = score(lanes, positions, work.found[:count, 2:], floors)
                scores[scores < self.matcher.threshold] = 0
                keep_best(lanes, positions, scores, best.index, best.score)
        return best
