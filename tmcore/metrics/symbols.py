"""Text as arrays of integers: a symbol is a character or a word."""

from collections.abc import Callable, Sequence
from itertools import chain, repeat
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numba import njit

UNKNOWN_WORD = 0
_LAST_SPACE = 0x3000
_IS_SPACE = np.array([chr(code).isspace() for code in range(_LAST_SPACE + 2)])


class Symbols(NamedTuple):
    """Segment i is `values[offsets[i]:offsets[i + 1]]`."""

    values: np.ndarray  # uint32
    offsets: np.ndarray  # int64

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def take(self, segments: np.ndarray) -> "Symbols":
        lengths = self.lengths[segments]
        offsets = _offsets(lengths)
        shifts = np.repeat(self.offsets[segments] - offsets[:-1], lengths)
        return Symbols(self.values[np.arange(offsets[-1]) + shifts], offsets)


def _offsets(lengths: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def _lengths(items: Sequence[Sequence[str]]) -> np.ndarray:
    return np.fromiter(map(len, items), np.int64, len(items))


def characters(segments: Sequence[str]) -> Symbols:
    """Code points, without the whitespace that chrF ignores."""
    codes = np.frombuffer("".join(segments).encode("utf-32-le", "surrogatepass"), np.uint32)
    values, offsets = np.empty_like(codes), _offsets(_lengths(segments))
    _drop_spaces(codes, offsets, _IS_SPACE, values)
    return Symbols(values[: offsets[-1]], offsets)


@njit(nogil=True, cache=True)
def _drop_spaces(codes: np.ndarray, offsets: np.ndarray, is_space: np.ndarray, kept: np.ndarray) -> None:
    count, start = 0, 0
    for segment in range(1, len(offsets)):
        for position in range(start, offsets[segment]):
            code = codes[np.uint64(position)]
            kept[np.uint64(count)] = code
            count += not is_space[code if code <= _LAST_SPACE else _LAST_SPACE + 1]
        start = offsets[segment]
        offsets[segment] = count


def words(
    segments: Sequence[str], split: Callable[[str], list[str]], vocabulary: dict[str, int], learn: bool
) -> Symbols:
    """Word ids. `split` cuts a run of non-space characters into words, and sees each distinct run once.

    Words outside `vocabulary` join it if `learn` is set, and otherwise become `UNKNOWN_WORD`.
    """
    lines = pc.utf8_split_whitespace(pa.array(segments, pa.large_string()))
    runs = lines.values.dictionary_encode()
    split_runs = list(map(split, runs.dictionary.to_pylist()))
    found = list(chain.from_iterable(split_runs))
    if learn:
        for word in found:
            vocabulary.setdefault(word, len(vocabulary) + 1)
    ids = np.fromiter(map(vocabulary.get, found, repeat(UNKNOWN_WORD)), np.uint32, len(found))
    in_order = Symbols(ids, _offsets(_lengths(split_runs))).take(runs.indices.to_numpy())
    return Symbols(in_order.values, in_order.offsets[lines.offsets.to_numpy()])
