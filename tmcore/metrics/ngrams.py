"""Numbers the n-grams of a text, and counts those that aligned segments share."""

from typing import NamedTuple

import numpy as np

from tmcore.compiled import compiled
from tmcore.metrics.symbols import Symbols

HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Ngrams(NamedTuple):
    """A trie: n-gram number g extends its parent by one symbol. Number 0 is the root, and means none."""

    at: np.ndarray  # [order, position]: the n-gram that starts there
    keys: np.ndarray  # [n-gram]: parent << 32 | symbol


def number_ngrams(text: Symbols, orders: int) -> Ngrams:
    positions = len(text.values)
    at = np.zeros((orders, positions), np.uint32)
    keys = np.zeros(orders * positions + 1, np.uint64)
    bits = (2 * positions + 1).bit_length()
    count = _number(text.values, text.offsets, np.empty(1 << bits, np.uint32), np.uint64(64 - bits), at, keys)
    return Ngrams(at, keys[:count])


@compiled
def _number(
    values: np.ndarray, offsets: np.ndarray, table: np.ndarray, shift: int, at: np.ndarray, keys: np.ndarray
) -> int:
    count = 1
    for order in range(len(at)):
        for stale in range(len(table)):
            table[stale] = 0
        for segment in range(len(offsets) - 1):
            for position in range(offsets[segment], offsets[segment + 1] - order):
                parent = np.uint64(at[order - 1, position] if order else 0)
                key = parent << np.uint64(32) | np.uint64(values[position + order])
                slot = np.int64(key * HASH_MULTIPLIER >> shift)
                while table[slot] and keys[table[slot]] != key:
                    slot = (slot + 1) & (len(table) - 1)
                if not table[slot]:
                    table[slot], keys[count] = count, key
                    count += 1
                at[order, position] = table[slot]
    return count


def ngram_totals(lengths: np.ndarray, orders: int) -> np.ndarray:
    """[..., order]: how many n-grams segments of these lengths have."""
    return np.maximum(lengths[..., None] - np.arange(orders), 0)


def clipped_matches(text: Symbols, orders: int, hypotheses: np.ndarray, references: np.ndarray) -> np.ndarray:
    """[pair, order]: n-grams of segment `hypotheses[pair]` found in segments `references[pair, :]`.

    Each counts at most as often as it occurs in any one of those references.
    """
    ngrams = number_ngrams(text, orders)
    matches = np.zeros((len(hypotheses), orders), np.int64)
    tallies = np.zeros((2, len(ngrams.keys)), np.int32)
    _clip(ngrams.at, text.offsets, hypotheses, references, tallies[0], tallies[1], matches)
    return matches


@compiled
def _clip(
    at: np.ndarray,
    offsets: np.ndarray,
    hypotheses: np.ndarray,
    references: np.ndarray,
    tally: np.ndarray,
    allowed: np.ndarray,
    matches: np.ndarray,
) -> None:
    for pair in range(len(hypotheses)):
        for order in range(len(at)):
            for reference in references[pair]:
                for position in range(offsets[reference], offsets[reference + 1] - order):
                    ngram = at[order, position]
                    tally[ngram] += 1
                    allowed[ngram] = max(allowed[ngram], tally[ngram])
                for position in range(offsets[reference], offsets[reference + 1] - order):
                    tally[at[order, position]] = 0
            for position in range(offsets[hypotheses[pair]], offsets[hypotheses[pair] + 1] - order):
                found = allowed[at[order, position]] > 0
                allowed[at[order, position]] -= found
                matches[pair, order] += found
            for reference in references[pair]:
                for position in range(offsets[reference], offsets[reference + 1] - order):
                    allowed[at[order, position]] = 0
