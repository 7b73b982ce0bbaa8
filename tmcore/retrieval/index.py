"""An index of the n-grams in a block of queries. Each query is a lane.

The k-th occurrence of an n-gram is a feature of its own, so the clipped match count of two segments is
simply the number of features that they share.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tmcore.compiled import compiled
from tmcore.metrics.ngrams import HASH_MULTIPLIER, number_ngrams
from tmcore.metrics.symbols import Symbols

LANES_PER_VECTOR = 512
INLINE_LANES = 4  # a feature of at most this many queries lists them; any other has a row of bits
_SLOTS_PER_NODE = 2.5


class QueryIndex(NamedTuple):
    """A trie of n-grams. A node's number is that of its first feature, and its other features follow."""

    slots: np.ndarray  # [slot, 2]: parent << 32 | symbol, and features << 32 | node; open addressing
    shift: np.uint64  # from hash to slot
    roots: np.ndarray  # [stream]
    orders: np.ndarray  # [stream]
    holders: np.ndarray  # [feature]: four 16-bit lanes, or minus a row of `bits`; feature 0 is none
    bits: np.ndarray  # [row, 64 lanes]; row 0 is empty
    lengths: np.ndarray  # [stream, lane], float32
    recall_weights: np.ndarray  # [order of any stream, lane]: 1 / number of n-grams, or 0


def aligned_zeros(shape: tuple[int, ...], dtype: type) -> np.ndarray:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    memory = np.zeros(size + 64, np.uint8)
    return memory[-memory.ctypes.data % 64 :][:size].view(dtype).reshape(shape)


def build_index(streams: Sequence[Symbols], orders: Sequence[int]) -> QueryIndex:
    queries = len(streams[0].lengths)
    lanes = -(-queries // 64) * 64
    lengths = aligned_zeros((len(streams), lanes), np.float32)
    lengths[:, :queries] = [stream.lengths for stream in streams]
    weights = aligned_zeros((sum(orders), lanes), np.float32)
    totals = np.vstack([row - np.arange(n)[:, None] for row, n in zip(lengths, orders, strict=True)])
    weights[:] = (totals > 0) / np.maximum(totals, 1)

    tries = [number_ngrams(stream, order) for stream, order in zip(streams, orders, strict=True)]
    slot_bits = int(_SLOTS_PER_NODE * sum(len(trie.keys) for trie in tries)).bit_length()
    slots, shift = np.zeros((1 << slot_bits, 2), np.uint64), np.uint64(64 - slot_bits)
    roots, features, feature_count = [], [], 1
    for trie, stream in zip(tries, streams, strict=True):
        occurrence = np.zeros_like(trie.at)
        most, tally = np.ones(len(trie.keys), np.uint32), np.zeros(len(trie.keys), np.uint32)
        _number_occurrences(trie.at, stream.offsets, tally, occurrence, most)
        nodes = feature_count + np.cumsum(most, dtype=np.uint32) - most
        _fill_slots(trie.keys, nodes, most, shift, slots)
        roots.append(nodes[0])
        features.append(nodes[trie.at] + occurrence)
        feature_count += int(most.sum())

    spread = np.bincount(np.concatenate([f.ravel() for f in features]), minlength=feature_count)
    frequent = np.flatnonzero(spread > INLINE_LANES)
    spare_lanes = lanes + np.arange(INLINE_LANES, dtype=np.uint16)
    holders = np.full(feature_count, spare_lanes.view(np.int64)[0])
    holders[frequent], holders[0] = -1 - np.arange(len(frequent)), 0
    words = -(-lanes // LANES_PER_VECTOR) * LANES_PER_VECTOR // 64
    bits = aligned_zeros((len(frequent) + 1, words), np.uint64)
    for feature, stream in zip(features, streams, strict=True):
        _fill_holders(feature, stream.offsets, holders, bits)
    return QueryIndex(slots, shift, np.array(roots), np.array(orders), holders, bits, lengths, weights)


@compiled
def _number_occurrences(
    at: np.ndarray, offsets: np.ndarray, tally: np.ndarray, occurrence: np.ndarray, most: np.ndarray
) -> None:
    for order in range(len(at)):
        for lane in range(len(offsets) - 1):
            for position in range(offsets[lane], offsets[lane + 1] - order):
                ngram = at[order, position]
                occurrence[order, position] = tally[ngram]
                tally[ngram] += 1
                most[ngram] = max(most[ngram], tally[ngram])
            for position in range(offsets[lane], offsets[lane + 1] - order):
                tally[at[order, position]] = 0


@compiled
def _fill_slots(keys: np.ndarray, nodes: np.ndarray, most: np.ndarray, shift: int, slots: np.ndarray) -> None:
    half = np.uint64(32)
    for ngram in range(1, len(keys)):
        key = np.uint64(nodes[keys[ngram] >> half]) << half | np.uint64(np.uint32(keys[ngram]))
        slot = np.int64(key * HASH_MULTIPLIER >> shift)
        while slots[slot, 0]:
            slot = (slot + 1) & (len(slots) - 1)
        slots[slot, 0], slots[slot, 1] = key, np.uint64(most[ngram]) << half | np.uint64(nodes[ngram])


@compiled
def _fill_holders(features: np.ndarray, offsets: np.ndarray, holders: np.ndarray, bits: np.ndarray) -> None:
    for order in range(len(features)):
        for lane in range(len(offsets) - 1):
            for position in range(offsets[lane], offsets[lane + 1] - order):
                feature = features[order, position]
                if holders[feature] < 0:
                    bits[-holders[feature], lane >> 6] |= np.uint64(1) << np.uint64(lane & 63)
                else:
                    holders[feature] = holders[feature] << 16 | lane
