"""Numbers the n-grams of a text, and counts those that aligned segments share."""

from typing import NamedTuple

import numpy as np
from numba import int64, uint64

from tmcore.compiled import compiled, inlined, kernel
from tmcore.metrics.symbols import Symbols

HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SLOTS_PER_NGRAM = 4
_ROOT = 2**32 - 1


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


class _Trie(NamedTuple):
    """The n-grams of one sentence's references, in a hash table. An n-gram's number is its slot + 1."""

    keys: np.ndarray  # [slot]: parent << 32 | symbol, or 0 where the slot is empty
    allowed: np.ndarray  # [slot]: the most times that any one reference has the n-gram
    tally: np.ndarray  # [slot]
    nodes: np.ndarray  # [walker]: an n-gram of the segment that is being read
    positions: np.ndarray  # [walker]: the symbol that follows it


def clipped_matches(text: Symbols, orders: int, hypotheses: np.ndarray, references: np.ndarray) -> np.ndarray:
    """[output, sentence, order]: the n-grams of `hypotheses[output, sentence]` in its references.

    Those are `references[:, sentence]`, and both arrays name segments of `text`. An n-gram counts at most as
    often as any one reference has it.
    """
    matches = np.zeros((*hypotheses.shape, orders), np.int64)
    # Few keys for so many slots, so that a search seldom meets another key.
    needed = _SLOTS_PER_NGRAM * orders * text.lengths[references].sum(axis=0) + 1
    slot_bits = np.frexp(needed)[1].astype(np.int64)
    slots, walkers = 1 << int(slot_bits.max()), int(text.lengths.max())
    trie = _Trie(
        np.zeros(slots, np.uint64),
        *np.zeros((2, slots), np.uint32),
        *np.zeros((2, walkers), np.uint64),
    )
    _match_sentences(text, hypotheses, references, slot_bits, trie, matches)
    return matches


@inlined
def _slot_for(trie: _Trie, key: int, bits: int) -> int:
    """The slot that holds `key`, or else the empty one where it belongs."""
    slot = key * HASH_MULTIPLIER >> uint64(64 - bits)
    while min(trie.keys[slot], trie.keys[slot] ^ key):  # neither empty nor the key, in a single branch
        slot = slot + uint64(1) & uint64((1 << bits) - 1)
    return slot


@inlined
def _start_walkers(trie: _Trie, start: int, end: int) -> int:
    for walker in range(end - start):
        trie.nodes[walker], trie.positions[walker] = _ROOT, start + walker
    return end - start


@inlined
def _add_reference(trie: _Trie, symbols: np.ndarray, start: int, end: int, orders: int, bits: int) -> None:
    length = _start_walkers(trie, start, end)
    for order in range(orders):
        for walker in range(length - order):
            key = trie.nodes[walker] << uint64(32) | uint64(symbols[uint64(start + walker + order)])
            slot = _slot_for(trie, key, bits)
            trie.keys[slot], trie.nodes[walker] = key, slot + uint64(1)
            trie.tally[slot] += 1
            trie.allowed[slot] = max(trie.allowed[slot], trie.tally[slot])
        for walker in range(length - order):
            trie.tally[trie.nodes[walker] - uint64(1)] = 0


@inlined
def _match(trie: _Trie, symbols: np.ndarray, start: int, end: int, bits: int, matches: np.ndarray) -> None:
    """A walker starts at each symbol, and goes on while the references hold its n-gram."""
    walkers = _start_walkers(trie, start, end)
    for order in range(len(matches)):
        kept, found = uint64(0), 0
        for walker in range(walkers):
            position = trie.positions[walker]
            slot = _slot_for(trie, trie.nodes[walker] << uint64(32) | uint64(symbols[position]), bits)
            is_held = trie.allowed[slot] > 0
            found += trie.tally[slot] < trie.allowed[slot]
            trie.tally[slot] += is_held
            trie.nodes[kept], trie.positions[kept] = slot + uint64(1), position + uint64(1)
            kept += uint64(is_held)
        matches[order], walkers = found, int64(kept)
        for walker in range(walkers):
            trie.tally[trie.nodes[walker] - uint64(1)] = 0
        walkers -= walkers > 0 and trie.positions[walkers - 1] == uint64(end)


@kernel
def _match_sentences(
    text: Symbols,
    hypotheses: np.ndarray,
    references: np.ndarray,
    slot_bits: np.ndarray,
    trie: _Trie,
    matches: np.ndarray,
) -> None:
    symbols, offsets = text
    for sentence, bits in enumerate(slot_bits):
        for segment in references[:, sentence]:
            _add_reference(trie, symbols, offsets[segment], offsets[segment + 1], matches.shape[2], bits)
        for output, segment in enumerate(hypotheses[:, sentence]):
            _match(trie, symbols, offsets[segment], offsets[segment + 1], bits, matches[output, sentence])
        for slot in range(1 << bits):
            trie.keys[slot], trie.allowed[slot] = 0, 0
