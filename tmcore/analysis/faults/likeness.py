"""Which test lines each output line resembles, by the rare character n-grams that they share.

Common n-grams say nothing about which line is meant. Leaving them out makes this far quicker than a search
by chrF, and lets a single name or number place the line of a poor system.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tmcore.compiled import kernel
from tmcore.metrics.ngrams import HASH_MULTIPLIER
from tmcore.metrics.symbols import Symbols, characters, offsets_of

SURE = 0.8  # a test line with this share of an output line's likeness stands out

_MIN_BITS_PER_NGRAM = 17  # four Latin letters, or two Chinese characters
_MAX_LINES_PER_NGRAM = 20
_CANDIDATES = 4  # besides the output's own line
_STRIDE = 4  # fewer lines than this cannot show a slip


class Candidates(NamedTuple):
    """[output line, candidate]. The first candidate is always the test line of the same number."""

    line: np.ndarray
    share: np.ndarray  # of the output line's likeness to all test lines, from 0 to 1


class _Index(NamedTuple):
    """The test lines that hold the n-gram with hash h are `lines[starts[h]:starts[h + 1]]`."""

    starts: np.ndarray
    lines: np.ndarray
    weights: np.ndarray  # of an n-gram, by the number of lines that hold it
    scales: np.ndarray  # of each test line, so that long ones do not win by their length


class LineIndex:
    """The test lines that hold each rare n-gram."""

    def __init__(self, sources: Sequence[str], references: Sequence[str]) -> None:
        # The source counts too, because a poor system copies its names.
        text = _characters([f"{source} {ref}" for source, ref in zip(sources, references, strict=True)])
        self.size, self.order = len(references), _telling_order(text.values)
        self.bits = (len(text.values) + 1).bit_length()
        held = np.sort(self._hashes(text) * self.size + np.repeat(np.arange(self.size), text.lengths))
        ngrams, lines = np.divmod(held[np.diff(held, prepend=-1) > 0], self.size)
        counts = np.bincount(ngrams, minlength=1 << self.bits)
        counts[0] = 0
        counts[counts > _MAX_LINES_PER_NGRAM] = 0
        holders = counts[ngrams]
        lines, holders = lines[holders > 0].astype(np.int32), holders[holders > 0]
        weights = np.log((self.size + 1) / np.arange(_MAX_LINES_PER_NGRAM + 1).clip(1)) ** 2
        totals = np.bincount(lines, weights[holders], self.size)
        scales = 1 / np.sqrt(totals + np.median(totals) / 4 + 1)  # padded, or short lines would win
        self.index = _Index(offsets_of(counts).astype(np.int32), lines, weights, scales)

    def _hashes(self, text: Symbols) -> np.ndarray:
        """The hash of the n-gram that starts at each position, or 0 where the line ends too soon."""
        hashes = np.zeros(len(text.values), np.int64)
        _hash_ngrams(text.values, text.offsets, self.order, np.uint64(64 - self.bits), hashes)
        return hashes

    def candidates(self, output: Sequence[str]) -> Candidates:
        """Search every few lines first. Those between two lines that are surely in place need no search."""
        text, rows = _characters(output), np.arange(self.size)
        hashed = Symbols(self._hashes(text), text.offsets)
        found = Candidates(np.tile(rows[:, None], 1 + _CANDIDATES), np.zeros((self.size, 1 + _CANDIDATES)))
        self._search(hashed, rows[::_STRIDE], found)
        in_place = np.append(found.share[::_STRIDE, 0] > SURE, False)
        between = rows[rows % _STRIDE > 0]
        is_settled = in_place[between // _STRIDE] & in_place[between // _STRIDE + 1]
        found.share[between[is_settled], 0] = SURE
        self._search(hashed, between[~is_settled], found)
        return found

    def _search(self, hashed: Symbols, rows: np.ndarray, found: Candidates) -> None:
        overlaps, touched = np.zeros(self.size), np.zeros(self.size + 1, np.int32)
        last_seen_in = np.zeros(len(self.index.lines) + 1, np.int32)
        _rank(hashed, np.ascontiguousarray(rows), self.index, found, overlaps, touched, last_seen_in)


def _characters(lines: Sequence[str]) -> Symbols:
    return characters([line.lower() for line in lines])


def _telling_order(codes: np.ndarray) -> int:
    """How many characters it takes to make a rare n-gram, in this script and in a text this long."""
    counts = np.bincount(codes)
    shares = counts[counts > 0] / len(codes)
    bits_per_character = -np.sum(shares * np.log2(shares))
    return round(max(_MIN_BITS_PER_NGRAM, len(codes).bit_length() - 1) / max(3, bits_per_character))


@kernel
def _hash_ngrams(codes: np.ndarray, offsets: np.ndarray, order: int, shift: int, hashes: np.ndarray) -> None:
    for line in range(len(offsets) - 1):
        for position in range(offsets[line], offsets[line + 1] - order + 1):
            value = np.uint64(0)
            for step in range(order):
                value = (value + np.uint64(codes[np.uint64(position + step)])) * HASH_MULTIPLIER
            hashes[np.uint64(position)] = value >> shift


@kernel
def _rank(
    hashed: Symbols,
    rows: np.ndarray,
    index: _Index,
    found: Candidates,
    overlaps: np.ndarray,
    touched: np.ndarray,
    last_seen_in: np.ndarray,
) -> None:
    """Fill these rows of `found`. The last three arrays are room to work in, and come filled with zeros."""
    for row in rows:
        count = 0
        for ngram in hashed.values[hashed.offsets[row] : hashed.offsets[row + 1]]:
            start, stop = np.uint64(index.starts[np.uint64(ngram)]), np.uint64(index.starts[ngram + 1])
            if start == stop or last_seen_in[start] == row + 1:
                continue
            last_seen_in[start], weight = row + 1, index.weights[stop - start]
            for holder in range(start, stop):
                other = np.uint64(index.lines[holder])
                touched[np.uint64(count)] = other
                count += overlaps[other] == 0
                overlaps[other] += weight
        lines, shares, total = found.line[row], found.share[row], 1e-300
        for other in touched[:count]:
            likeness = (overlaps[other] * index.scales[other]) ** 4  # so that the closest few take it all
            total += likeness
            overlaps[other] = 0
            if other == row:
                shares[0] = likeness
            elif likeness > shares[_CANDIDATES]:
                rank = _CANDIDATES
                while rank > 1 and likeness > shares[rank - 1]:
                    shares[rank], lines[rank] = shares[rank - 1], lines[rank - 1]
                    rank -= 1
                shares[rank], lines[rank] = likeness, other
        for rank in range(1 + _CANDIDATES):
            shares[rank] /= total
