"""The words of BLEU's 13a tokeniser and of chrF++, exactly as sacrebleu cuts them, at compiled speed."""

import string
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
from numba import uint64

from tmcore.compiled import compiled, inlined, kernel
from tmcore.metrics.ngrams import HASH_MULTIPLIER
from tmcore.metrics.symbols import IS_SPACE, Symbols, Vocabulary, code_points

# The kinds of character. All from MARK on are ASCII punctuation.
LETTER, SPACE, DIGIT, MARK, STOP, HYPHEN, APOSTROPHE = range(7)
_KINDS = np.where(IS_SPACE, SPACE, LETTER).astype(np.uint8)
for _kind, _characters in [
    (DIGIT, string.digits),
    (MARK, string.punctuation),
    (STOP, ".,"),
    (HYPHEN, "-"),
    (APOSTROPHE, "'"),
]:
    _KINDS[list(map(ord, _characters))] = _kind

_REPLACED_IN_13A = {"<skipped>": "", "-\n": "", "&quot;": '"', "&amp;": "&", "&lt;": "<", "&gt;": ">"}


def words_of_13a(segments: Sequence[str], vocabulary: Vocabulary | None) -> Symbols:
    prepared = [_replaced(s) if "&" in s or "<" in s or "\n" in s else s for s in segments]
    return _words(prepared, _isolate_for_13a, vocabulary)


def words_of_chrf(segments: Sequence[str], vocabulary: Vocabulary | None) -> Symbols:
    return _words(segments, _isolate_for_chrf, vocabulary)


def _replaced(segment: str) -> str:
    segment = segment.rstrip()
    for old, new in _REPLACED_IN_13A.items():
        segment = segment.replace(old, new)
    return segment


def _words(segments: Sequence[str], isolate: Callable[..., None], vocabulary: Vocabulary | None) -> Symbols:
    """Without a vocabulary, the words' numbers mean nothing outside these segments."""
    codes, offsets = code_points(segments)
    kinds = np.empty(len(codes), np.uint8)
    _look_up_kinds(codes, _KINDS, kinds)
    isolate(kinds, offsets)
    starts, ends = np.empty((2, len(codes) + 1), np.int32)
    word_offsets = np.zeros_like(offsets)
    _find_words(kinds, offsets, starts, ends, word_offsets)
    numbers, firsts = _number_words(codes, starts[: word_offsets[-1]], ends)
    if vocabulary is None:
        return Symbols(numbers, word_offsets)
    text = codes.tobytes().decode("utf-32-le", "surrogatepass")
    spans = zip(starts[firsts].tolist(), ends[firsts].tolist(), strict=True)
    ids = vocabulary.ids(pa.array([text[start:end] for start, end in spans], pa.large_string()))
    return Symbols(ids.astype(np.uint32)[numbers], word_offsets)


@kernel
def _look_up_kinds(codes: np.ndarray, table: np.ndarray, kinds: np.ndarray) -> None:
    for position, code in enumerate(codes):
        kinds[position] = table[min(uint64(code), uint64(len(table) - 1))]


@kernel
def _isolate_for_13a(kinds: np.ndarray, offsets: np.ndarray) -> None:
    """Leave as MARK only the characters that are words of their own."""
    for segment in range(len(offsets) - 1):
        own = kinds[offsets[segment] : offsets[segment + 1]]
        last_cut_stop = -2
        for at, kind in enumerate(own):
            if kind != STOP and kind != HYPHEN:
                continue
            follows_digit = at > 0 and own[at - 1] == DIGIT
            if kind == HYPHEN:
                own[at] = MARK if follows_digit else LETTER
            # 13a's rule takes a stop with the character before it, so in a run it finds every second one.
            elif not follows_digit and last_cut_stop != at - 1:
                own[at], last_cut_stop = MARK, at
            else:
                own[at] = LETTER if at + 1 < len(own) and own[at + 1] == DIGIT else MARK


@kernel
def _isolate_for_chrf(kinds: np.ndarray, offsets: np.ndarray) -> None:
    """Leave as MARK only the punctuation that ends a run of characters, or else that which starts it."""
    for segment in range(len(offsets) - 1):
        own = kinds[offsets[segment] : offsets[segment + 1]]
        for at, kind in enumerate(own):
            if kind < MARK:
                continue
            is_alone = at + 1 == len(own) or own[at + 1] == SPACE
            if not is_alone and (at == 0 or own[at - 1] == SPACE):
                last = at
                while last + 1 < len(own) and own[last + 1] != SPACE:
                    last += 1
                is_alone = own[last] < MARK
            own[at] = MARK if is_alone else LETTER


@kernel
def _find_words(
    kinds: np.ndarray, offsets: np.ndarray, starts: np.ndarray, ends: np.ndarray, word_offsets: np.ndarray
) -> None:
    """Write each position as a possible start and end, since a branch would often be mispredicted."""
    started = ended = uint64(0)
    for segment in range(len(offsets) - 1):
        before = SPACE
        for position in range(offsets[segment], offsets[segment + 1]):
            kind = kinds[uint64(position)]
            is_break = (kind == SPACE) | (kind == MARK) | (before == SPACE) | (before == MARK)
            starts[started], ends[ended] = position, position
            started += uint64(is_break & (kind != SPACE))
            ended += uint64(is_break & (before != SPACE))
            before = kind
        ends[ended], ended = offsets[segment + 1], started
        word_offsets[segment + 1] = started


@inlined
def _is_same(codes: np.ndarray, start: int, other_start: int, length: int) -> bool:
    differences = 0
    for step in range(length):
        differences |= codes[uint64(start + step)] ^ codes[uint64(other_start + step)]
    return differences == 0


@compiled
def _number_words(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each word's number, from 0, and for each number the first word that has it."""
    bits = 1
    while 1 << bits <= len(starts):
        bits += 1
    table = np.zeros(1 << bits, np.uint32)  # a number + 1, or 0 where the slot is empty
    numbers, firsts, count = np.empty(len(starts), np.uint32), np.empty(len(starts), np.uint32), 0
    for word, start in enumerate(starts):
        length, hashed = ends[word] - start, uint64(0)
        for step in range(length):
            hashed = (hashed + uint64(codes[uint64(start + step)])) * HASH_MULTIPLIER
        slot = hashed >> uint64(64 - bits)
        while table[slot]:
            first = firsts[table[slot] - 1]
            if ends[first] - starts[first] == length and _is_same(codes, start, starts[first], length):
                break
            slot = slot + uint64(1) & uint64(len(table) - 1)
        if not table[slot]:
            firsts[count] = word
            count += 1
            table[slot] = count
        numbers[word] = table[slot] - 1
    return numbers, firsts[:count]
