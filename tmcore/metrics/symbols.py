"""Text as arrays of integers: a symbol is a character or a word."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tmcore.compiled import compiled

_KANA_OR_HAN = "[\u3041-\u3096\u30a1-\u30fa\u4e00-\u9fff]"
_LAST_SPACE = 0x3000
IS_SPACE = np.array([chr(code).isspace() for code in range(_LAST_SPACE + 2)])


class Symbols(NamedTuple):
    """Segment i is `values[offsets[i]:offsets[i + 1]]`."""

    values: np.ndarray  # uint32
    offsets: np.ndarray  # int64

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def segment(self, number: int) -> list[int]:
        return self.values[self.offsets[number] : self.offsets[number + 1]].tolist()

    def take(self, segments: np.ndarray) -> Symbols:
        lengths = self.lengths[segments]
        offsets = offsets_of(lengths)
        shifts = np.repeat(self.offsets[segments] - offsets[:-1], lengths)
        return Symbols(self.values[np.arange(offsets[-1]) + shifts], offsets)


def offsets_of(lengths: Sequence[int] | np.ndarray) -> np.ndarray:
    """Where each of some runs starts when they are laid end to end, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def _lengths(items: Sequence[Sequence[str]]) -> np.ndarray:
    return np.fromiter(map(len, items), np.int64, len(items))


def code_points(segments: Sequence[str]) -> Symbols:
    codes = np.frombuffer("".join(segments).encode("utf-32-le", "surrogatepass"), np.uint32)
    return Symbols(codes, offsets_of(_lengths(segments)))


def characters(segments: Sequence[str]) -> Symbols:
    """Code points, without the whitespace that chrF ignores."""
    codes, offsets = code_points(segments)
    values = np.empty_like(codes)
    _drop_spaces(codes, offsets, IS_SPACE, values)
    return Symbols(values[: offsets[-1]], offsets)


@compiled
def _drop_spaces(codes: np.ndarray, offsets: np.ndarray, is_space: np.ndarray, kept: np.ndarray) -> None:
    count, start = 0, 0
    for segment in range(1, len(offsets)):
        for position in range(start, offsets[segment]):
            code = codes[np.uint64(position)]
            kept[np.uint64(count)] = code
            count += not is_space[code if code <= _LAST_SPACE else _LAST_SPACE + 1]
        start = offsets[segment]
        offsets[segment] = count


class Splitter(NamedTuple):
    """How a tokeniser cuts a run of non-space characters into words."""

    split: Callable[[str], list[str]]
    # Spares most calls: `split` leaves whole what matches this RE2 pattern, and cuts off a final mark.
    whole: str
    final_marks: str = ".,?!:"


AT_SPACES = Splitter(str.split, ".+", "")


class Vocabulary:
    """Numbers from 1 the given words, or else those of the first text that it sees. Others become 0."""

    def __init__(self, known: Sequence[str] | None = None) -> None:
        self.words = None if known is None else pa.array(known, pa.large_string())

    def __len__(self) -> int:
        return len(self.words or ())

    def __iter__(self) -> Iterator[str]:
        return iter(cast(pa.Array, self.words).to_pylist())

    def word(self, number: int) -> str:
        return cast(pa.Array, self.words)[number - 1].as_py()

    def ids(self, found: pa.Array) -> np.ndarray:
        if self.words is None:
            self.words = found.unique()
        return pc.index_in(found, self.words).fill_null(-1).to_numpy() + 1


def words(segments: Sequence[str], splitter: Splitter, vocabulary: Vocabulary) -> Symbols:
    """Word ids. Each distinct run is cut once, and most of the work leaves the interpreter lock free."""
    lines = pc.utf8_split_whitespace(pa.array(segments, pa.large_string()))
    runs = lines.values.dictionary_encode()
    final = f"[{splitter.final_marks}]?" if splitter.final_marks else ""
    is_simple = pc.match_substring_regex(runs.dictionary, f"^(?:{splitter.whole}){final}$").to_numpy(False)
    simple = runs.dictionary.filter(is_simple)
    stems = pc.utf8_rtrim(simple, splitter.final_marks)
    has_mark = pc.not_equal(stems, simple).to_numpy(False)
    marks = pc.utf8_slice_codeunits(simple.filter(has_mark), -1)
    others = list(map(splitter.split, runs.dictionary.filter(~is_simple).to_pylist()))
    found = pa.concat_arrays([stems, marks, pa.array(chain.from_iterable(others), pa.large_string())])

    counts = np.empty(len(is_simple), np.int64)
    counts[is_simple], counts[~is_simple] = 1 + has_mark, _lengths(others)
    offsets = offsets_of(counts)
    firsts = offsets[:-1][is_simple]
    places = np.concatenate([firsts, firsts[has_mark] + 1, np.flatnonzero(np.repeat(~is_simple, counts))])
    ids = np.empty(len(found), np.uint32)
    ids[places] = vocabulary.ids(found)
    in_order = Symbols(ids, offsets).take(runs.indices.to_numpy())
    return Symbols(in_order.values, in_order.offsets[lines.offsets.to_numpy()])


def lowercased_words(segments: Sequence[str], splitter: Splitter, vocabulary: Vocabulary) -> Symbols:
    """For splitters that start a word at each kana or Han character. Spaces put there make runs short."""
    lowercased = pa.array(map(str.lower, segments), pa.large_string())
    return words(pc.replace_substring_regex(lowercased, _KANA_OR_HAN, r" \0"), splitter, vocabulary)
