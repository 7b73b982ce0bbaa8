"""Longest common subsequences, by the bit-parallel method. They bound edit similarity."""

import numpy as np
from numba import njit, uint64

from tmcore.metrics.symbols import Symbols


@njit(nogil=True, cache=True)
def subsequence_lengths(
    queries: Symbols, entries: Symbols, query: np.ndarray, entry: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    """A length for each pair of `query` and `entry`. Pairs of one entry should be neighbours.

    `rows` is scratch space with a zero for every symbol, and is left so.
    """
    lengths, pair = np.zeros(len(query), np.int64), 0
    while pair < len(query):
        current = entry[pair]
        symbols = entries.values[entries.offsets[current] : entries.offsets[current + 1]]
        places = _places(symbols, rows)
        unmatched = np.empty(places.shape[1], np.uint64)
        while pair < len(query) and entry[pair] == current:
            for word in range(len(unmatched)):
                unmatched[word] = ~uint64(0)
            length = uint64(0)
            for position in range(queries.offsets[query[pair]], queries.offsets[query[pair] + 1]):
                row, carry = rows[queries.values[uint64(position)]], uint64(0)
                for word in range(len(unmatched)):
                    free = unmatched[word]
                    found = free & places[row, word]
                    total = free + found + carry
                    carry = (found | free & ~total) >> uint64(63)
                    unmatched[word] = total | free - found
                length += carry  # the sum overflows just when the subsequence grows
            lengths[pair] = length
            pair += 1
        for symbol in symbols:
            rows[symbol] = 0
    return lengths


@njit(nogil=True, cache=True)
def _places(symbols: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """[row, 64 positions]: where each symbol stands. Numbers the symbols in `rows`; row 0 is empty."""
    count = 0
    for symbol in symbols:
        if not rows[symbol]:
            count += 1
            rows[symbol] = count
    places = np.zeros((count + 1, (len(symbols) + 63) // 64), np.uint64)
    for position, symbol in enumerate(symbols):
        places[rows[symbol], position >> 6] |= uint64(1) << uint64(position & 63)
    return places
