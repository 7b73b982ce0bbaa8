"""An index of the n-grams in a block of queries. Each query is a lane in every row."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit

from tmcore.metrics.ngrams import HASH_MULTIPLIER, number_ngrams
from tmcore.metrics.symbols import Symbols

LANE_MULTIPLE = 64  # whole vector registers, so no loop has a scalar tail
_LANE_BYTES_PER_POSTING = 96  # adding this much of a dense row costs about as much as one posting
_SLOTS_PER_NODE = 3


class QueryIndex(NamedTuple):
    """A trie whose nodes say how often each query holds their n-gram.

    Node 0 means none. Frequent n-grams take the next numbers and have a row of `dense`; the rest have postings.
    """

    slots: np.ndarray  # [slot, 2]: parent << 32 | symbol, and the child node; open addressing
    shift: np.uint64  # from hash to slot
    roots: np.ndarray  # [stream]
    orders: np.ndarray  # [stream]
    dense: np.ndarray  # [node, lane]: counts, in the narrowest type that holds the longest query
    starts: np.ndarray  # [node + 1]: where each node's postings begin
    postings: np.ndarray  # [posting, 2]: lane, count
    lengths: np.ndarray  # [stream, lane], float32
    recall_weights: np.ndarray  # [order of any stream, lane]: 1 / number of n-grams, or 0


def build_index(streams: Sequence[Symbols], orders: Sequence[int]) -> QueryIndex:
    queries = len(streams[0].lengths)
    lanes = -(-queries // LANE_MULTIPLE) * LANE_MULTIPLE
    lengths = np.zeros((len(streams), lanes), np.float32)
    lengths[:, :queries] = [stream.lengths for stream in streams]
    counter = np.min_scalar_type(int(lengths.max()))

    # The streams' tries share one numbering; each keeps its own root.
    tries = [number_ngrams(stream, order) for stream, order in zip(streams, orders, strict=True)]
    sizes = [len(trie.keys) for trie in tries]
    firsts = np.cumsum([1, *sizes])
    spread = np.zeros(firsts[-1], np.uint32)
    last_lane = np.full(firsts[-1], -1, np.int32)
    for trie, stream, first in zip(tries, streams, firsts, strict=False):
        _count_queries(trie.at, stream.offsets, spread[first:], last_lane[first:])

    is_dense = spread > lanes * counter.itemsize // _LANE_BYTES_PER_POSTING
    is_dense[0] = True
    old_numbers = np.concatenate([np.flatnonzero(is_dense), np.flatnonzero(~is_dense)])
    node = np.empty(len(spread), np.uint32)
    node[old_numbers] = np.arange(len(spread), dtype=np.uint32)
    starts = np.zeros(len(spread) + 1, np.uint32)
    np.cumsum((spread * ~is_dense)[old_numbers], out=starts[1:])

    dense = np.zeros((is_dense.sum(), lanes), counter)
    postings = np.zeros((starts[-1] + 1, 2), np.promote_types(counter, np.uint16))
    bits = (_SLOTS_PER_NODE * len(spread)).bit_length()
    slots, shift = np.zeros((1 << bits, 2), np.uint64), np.uint64(64 - bits)
    ends = starts.copy()
    for trie, stream, first in zip(tries, streams, firsts, strict=False):
        _fill_counts(trie.at, stream.offsets, node[first:], starts, ends, dense, postings)
        _fill_slots(trie.keys, node[first:], shift, slots)

    totals = np.vstack([row - np.arange(n, dtype=np.float32)[:, None] for row, n in zip(lengths, orders, strict=True)])
    weights = (totals > 0) / np.maximum(totals, 1)
    return QueryIndex(slots, shift, node[firsts[:-1]], np.array(orders), dense, starts, postings, lengths, weights)


@njit(nogil=True, cache=True)
def _count_queries(at: np.ndarray, offsets: np.ndarray, spread: np.ndarray, last_lane: np.ndarray) -> None:
    """In how many queries each n-gram occurs."""
    for order in range(len(at)):
        for lane in range(len(offsets) - 1):
            for position in range(offsets[lane], offsets[lane + 1] - order):
                ngram = at[order, position]
                spread[ngram] += last_lane[ngram] != lane
                last_lane[ngram] = lane


@njit(nogil=True, cache=True)
def _fill_counts(
    at: np.ndarray,
    offsets: np.ndarray,
    nodes: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    dense: np.ndarray,
    postings: np.ndarray,
) -> None:
    for order in range(len(at)):
        for lane in range(len(offsets) - 1):
            for position in range(offsets[lane], offsets[lane + 1] - order):
                node = nodes[at[order, position]]
                if node < len(dense):
                    dense[node, lane] += 1
                    continue
                if ends[node] == starts[node] or postings[ends[node] - 1, 0] != lane:
                    postings[ends[node], 0] = lane
                    ends[node] += 1
                postings[ends[node] - 1, 1] += 1


@njit(nogil=True, cache=True)
def _fill_slots(keys: np.ndarray, nodes: np.ndarray, shift: int, slots: np.ndarray) -> None:
    half = np.uint64(32)
    for ngram in range(1, len(keys)):
        key = np.uint64(nodes[keys[ngram] >> half]) << half | np.uint64(np.uint32(keys[ngram]))
        slot = np.int64(key * HASH_MULTIPLIER >> shift)
        while slots[slot, 0]:
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot, 0], slots[slot, 1] = key, nodes[ngram]
