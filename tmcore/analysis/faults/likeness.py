"""Which test lines each output line resembles, by the rare character n-grams that they share.

Common n-grams say nothing about which line is meant. Leaving them out makes this far quicker than a search
by chrF, and lets a single name or number place the line of a poor system.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tmcore.compiled import compiled
from tmcore.metrics.ngrams import HASH_MULTIPLIER
from tmcore.metrics.symbols import Symbols, characters, offsets_of

_BITS_PER_NGRAM = 17  # four Latin letters, or two Chinese characters
_MAX_LINES_PER_NGRAM = 30
_CANDIDATES = 4  # besides the output's own line


class Candidates(NamedTuple):
    """[output line, candidate]. The first candidate is always the test line of the same number."""

    line: np.ndarray
    share: np.ndarray  # of the output line's likeness to all test lines, from 0 to 1


class LineIndex:
    """The test lines that hold each rare n-gram."""

    def __init__(self, sources: Sequence[str], references: Sequence[str]) -> None:
        # The source counts too, because a poor system copies its names.
        text = _characters([f"{source} {ref}" for source, ref in zip(sources, references, strict=True)])
        self.size = len(references)
        self.order = _telling_order(text.values)
        self.bits = (2 * len(text.values) + 1).bit_length()
        lines = np.repeat(np.arange(self.size), text.lengths)
        ngrams, lines = np.divmod(np.unique(self._hashes(text) * self.size + lines), self.size)
        counts = np.bincount(ngrams, minlength=1 << self.bits)
        counts[0] = 0
        counts[counts > _MAX_LINES_PER_NGRAM] = 0
        is_rare = counts[ngrams] > 0
        self.starts, self.lines = offsets_of(counts).astype(np.int32), lines[is_rare].astype(np.int32)
        self.weights = np.log((self.size + 1) / np.arange(_MAX_LINES_PER_NGRAM + 1).clip(1)) ** 2
        totals = np.bincount(self.lines, self.weights[counts[ngrams[is_rare]]], self.size)
        self.scales = 1 / np.sqrt(totals + np.median(totals) / 4 + 1)  # padded, or short lines would win

    def _hashes(self, text: Symbols) -> np.ndarray:
        """The hash of the n-gram that starts at each position, or 0 where the line ends too soon."""
        hashes = np.zeros(len(text.values), np.int64)
        _hash_ngrams(text.values, text.offsets, self.order, np.uint64(64 - self.bits), hashes)
        return hashes

    def candidates(self, output: Sequence[str]) -> Candidates:
        text = _characters(output)
        shape = (self.size, 1 + _CANDIDATES)
        found = Candidates(np.zeros(shape, np.int64), np.zeros(shape))
        _rank(self._hashes(text), text.offsets, self.starts, self.lines, self.weights, self.scales, *found)
        return found


def _characters(lines: Sequence[str]) -> Symbols:
    return characters([line.lower() for line in lines])


def _telling_order(codes: np.ndarray) -> int:
    """How many characters of this script it takes to make a rare n-gram."""
    counts = np.bincount(codes)
    shares = counts[counts > 0] / len(codes)
    bits_per_character = -np.sum(shares * np.log2(shares))
    return round(_BITS_PER_NGRAM / max(3, bits_per_character))


@compiled
def _hash_ngrams(codes: np.ndarray, offsets: np.ndarray, order: int, shift: int, hashes: np.ndarray) -> None:
    for line in range(len(offsets) - 1):
        for position in range(offsets[line], offsets[line + 1] - order + 1):
            value = np.uint64(0)
            for step in range(order):
                value = (value + np.uint64(codes[position + step])) * HASH_MULTIPLIER
            hashes[position] = value >> shift


@compiled
def _rank(
    hashes: np.ndarray,
    offsets: np.ndarray,
    starts: np.ndarray,
    holders: np.ndarray,
    weights: np.ndarray,
    scales: np.ndarray,
    best_lines: np.ndarray,
    shares: np.ndarray,
) -> None:
    overlap, touched = np.zeros(len(scales)), np.zeros(len(scales) + 1, np.int64)
    last_seen_in = np.zeros(len(holders) + 1, np.int32)
    for line in range(len(scales)):
        count = 0
        for position in range(offsets[line], offsets[line + 1]):
            start, stop = starts[hashes[position]], starts[hashes[position] + 1]
            if start == stop or last_seen_in[start] == line + 1:
                continue
            last_seen_in[start] = line + 1
            for holder in range(start, stop):
                other = holders[holder]
                touched[count] = other
                count += overlap[other] == 0
                overlap[other] += weights[stop - start]
        total = 1e-300
        best_lines[line, 0] = line
        for at in range(count):
            other = touched[at]
            likeness = (overlap[other] * scales[other]) ** 4  # so that the closest few lines take it all
            total += likeness
            overlap[other] = 0
            if other == line:
                shares[line, 0] = likeness
            elif likeness > shares[line, _CANDIDATES]:
                rank = _CANDIDATES
                while rank > 1 and likeness > shares[line, rank - 1]:
                    shares[line, rank], best_lines[line, rank] = (
                        shares[line, rank - 1],
                        best_lines[line, rank - 1],
                    )
                    rank -= 1
                shares[line, rank], best_lines[line, rank] = likeness, other
        for rank in range(1 + _CANDIDATES):
            shares[line, rank] /= total
