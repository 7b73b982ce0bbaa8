"""Searches by plain chrF with the kernels in `sketch`, which are several times quicker than counting."""

from collections.abc import Sequence

import numpy as np

from tmcore.metrics.overlap import ChrF
from tmcore.metrics.symbols import Symbols, Vocabulary
from tmcore.retrieval.bitcount import CHAINED_ROWS, PLAIN_ROWS, SUM_PLANES
from tmcore.retrieval.counting import CountingSearcher, check_query_lengths
from tmcore.retrieval.index import LANES_PER_VECTOR as LANES
from tmcore.retrieval.index import aligned_zeros
from tmcore.retrieval.matchers import Matcher, OverlapMatcher
from tmcore.retrieval.matches import Matches, floors_for
from tmcore.retrieval.pair_matches import MAX_ORDER, WINDOW_STEP
from tmcore.retrieval.sketch import GAP, ORDERS, REPEAT_ROWS, Task, Workspace, rank_queries

BLOCKS_AT_ONCE = 4
# A tile of entries is hashed once for all blocks. With several, a large one spares reloading their sketches.
POSITIONS_PER_TILE, POSITIONS_PER_SHARED_TILE, SEGMENTS_PER_TILE = 4000, 100_000, 10_000
CANDIDATES = 64  # for each query: scoring waits until this many are known, so that the best go first
_ROWS_PER_SYMBOL = 256  # of a typical query. Fewer rows collide more, and more outgrow the processor's cache
_MAX_ROW_BITS = 17
# Exact scoring may take about as long as counting would: so many steps for each symbol.
STEPS_PER_ENTRY_SYMBOL, STEPS_PER_QUERY_SYMBOL = 12, 60


def suits_sketch(matcher: Matcher) -> bool:
    is_chrf = isinstance(matcher, OverlapMatcher) and isinstance(matcher.metric, ChrF)
    return is_chrf and matcher.orders == (ORDERS,)


class SketchSearcher:
    """The encoded queries, ready for any shard."""

    kernel = staticmethod(rank_queries)

    def __init__(self, queries: Sequence[str], matcher: Matcher, k: int) -> None:
        self.queries, self.matcher, self.k = queries, matcher, k
        symbols = self._encode(queries)
        check_query_lengths(symbols.lengths)
        self.by_length = np.argsort(symbols.lengths, kind="stable")
        self.symbols = symbols.take(self.by_length)

    def _encode(self, segments: Sequence[str]) -> Symbols:
        return self.matcher.encode(segments, Vocabulary())[0]

    def rank(self, shard: Sequence[str], to_beat: np.ndarray) -> Matches:
        entries, count, threshold = self._encode(shard), len(self.queries), self.matcher.threshold
        work, best = _workspace(self.symbols, entries), Matches.none(count, self.k)
        floors = aligned_zeros(work.query_means.shape, np.float32)
        floors[:count] = floors_for(to_beat[self.by_length], threshold)
        steps = STEPS_PER_ENTRY_SYMBOL * len(entries.values) * (1 + count // LANES)
        steps += STEPS_PER_QUERY_SYMBOL * len(self.symbols.values) * self.k
        budget, beta = np.array([steps]), self.matcher.screen[1]
        task = Task(self.symbols, entries, beta, float(threshold), best.score, best.index, floors, budget)
        for first in range(0, count, len(work.waiting)):
            rank_queries(task, work, first, min(first + len(work.waiting), count))
            if budget[0] <= 0:  # the bound tells too few pairs apart, as in very long or very similar lines
                return CountingSearcher(self.queries, self.matcher, self.k).rank(shard, to_beat)
        as_given = np.argsort(self.by_length)
        return Matches(best.score[as_given], best.index[as_given])


def _workspace(queries: Symbols, entries: Symbols) -> Workspace:
    longest_query = int(queries.lengths.max())
    longest = max(longest_query, int(entries.lengths.max()))
    blocks = -(-len(queries.lengths) // LANES)
    positions = max(POSITIONS_PER_TILE if blocks == 1 else POSITIONS_PER_SHARED_TILE, longest + GAP)
    lanes = min(blocks, BLOCKS_AT_ONCE) * LANES
    low_bits = min(int(_ROWS_PER_SYMBOL * (queries.lengths.mean() + 1)).bit_length(), _MAX_ROW_BITS)
    high_bits = low_bits - 2
    rows = 2**low_bits + 2**high_bits + REPEAT_ROWS + 1
    symbols = max(int(side.values.max(initial=0)) for side in (queries, entries)) + 1
    letters = min(longest_query, int(np.count_nonzero(np.bincount(queries.values)))) + 1
    return Workspace(
        sketches=aligned_zeros((lanes // LANES, rows, LANES // 64), np.uint64),
        low_bits=low_bits,
        high_bits=high_bits,
        symbols=np.zeros(positions, np.uint32),
        hashes=np.empty(positions, np.uint32),
        rows=np.empty((PLAIN_ROWS + CHAINED_ROWS, positions), np.uint32),
        starts=np.zeros(SEGMENTS_PER_TILE + 1, np.int64),
        first_rows=np.empty(longest, np.uint32),
        repeats=np.zeros(rows, np.uint8),
        query_means=aligned_zeros((blocks * LANES,), np.float32),
        query_orders=aligned_zeros((blocks * LANES,), np.float32),
        planes=aligned_zeros((SUM_PLANES, LANES // 64), np.uint64),
        low_bytes=aligned_zeros((LANES,), np.uint8),
        high_bytes=aligned_zeros((LANES,), np.uint8),
        sums=aligned_zeros((LANES,), np.int32),
        passed=aligned_zeros((LANES,), np.uint8),
        waiting=np.zeros(lanes, np.int32),
        bounds=np.empty((lanes, CANDIDATES), np.float32),
        candidates=np.empty((lanes, CANDIDATES), np.int32),
        letter_of=np.zeros(symbols, np.uint16),
        places=np.empty((-(-longest_query // WINDOW_STEP), letters), np.uint64),
        letters=np.empty(longest, np.uint16),
        unmatched=np.empty(longest, np.uint8),
        matches=np.empty(MAX_ORDER, np.int64),
    )
