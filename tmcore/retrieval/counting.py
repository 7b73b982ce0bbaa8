"""Searches by counting every pair's matches exactly. This serves any matcher and any text."""

from collections.abc import Iterator, Sequence

import numpy as np

from tmcore.errors import InputError
from tmcore.metrics.symbols import Symbols, Vocabulary
from tmcore.retrieval.index import QueryIndex, build_index
from tmcore.retrieval.matchers import Matcher
from tmcore.retrieval.matches import Matches, floors_for
from tmcore.retrieval.scan import MAX_QUERY_SYMBOLS, keep_best, make_workspace, scan

MAX_QUERIES_PER_BLOCK = 4096
MAX_SYMBOLS_PER_BLOCK = 500_000


def check_query_lengths(lengths: np.ndarray) -> None:
    if lengths.max() > MAX_QUERY_SYMBOLS:
        raise InputError(f"Sentence {lengths.argmax() + 1} is longer than {MAX_QUERY_SYMBOLS:,} characters.")


def _blocks(lengths: np.ndarray) -> Iterator[np.ndarray]:
    """Groups of queries whose index stays in the processor's cache.

    Each is sorted by length, since neighbours' edit distances are found together, at the pace of the longest.
    """
    check_query_lengths(lengths)
    count = int(np.ceil(max(len(lengths) / MAX_QUERIES_PER_BLOCK, lengths.sum() / MAX_SYMBOLS_PER_BLOCK)))
    for block in np.array_split(np.arange(len(lengths)), count):
        yield block[np.argsort(lengths[block], kind="stable")]


class CountingSearcher:
    """The indexed queries, ready for any shard."""

    kernel = staticmethod(scan)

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
        return CountingSearcher, (self.queries, self.matcher, self.k)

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
        score, entry = self.matcher.scorer(queries, entries), 0
        while entry < offsets.shape[1] - 1:
            to_beat = np.maximum(to_beat, best.score[:, -1])
            floors[: len(to_beat)] = floors_for(to_beat, self.matcher.threshold)
            entry, count = scan(index, work, symbols, offsets, entry, floors, *self.matcher.screen)
            if count:
                lanes, positions = work.found[:count, 0].copy(), work.found[:count, 1].copy()
                scores = score(lanes, positions, work.found[:count, 2:])
                scores[scores < self.matcher.threshold] = 0
                keep_best(lanes, positions, scores, best.index, best.score)
        return best
