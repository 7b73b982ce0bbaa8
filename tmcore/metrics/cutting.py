"""Cuts words at compiled speed, exactly as sacrebleu's 13a, its chrF++ and our pattern `WORD` do.

Each character gets a kind, a rule settles which of them break words, and the words are numbered.
"""

import string
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import pyarrow as pa
from numba import uint64

from tmcore.compiled import compiled, inlined, kernel
from tmcore.languages import WORD
from tmcore.metrics.ngrams import HASH_MULTIPLIER
from tmcore.metrics.symbols import IS_SPACE, Symbols, Vocabulary, code_points

# The kinds of character. A MARK is a word of its own, and a FIRST starts a word.
LETTER, SPACE, FIRST, ACCENT, UNSPACED_ACCENT, DIGIT, MARK, STOP, HYPHEN, APOSTROPHE = range(10)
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
    return _words(code_points(prepared), _KINDS, _isolate_for_13a, vocabulary)


def words_of_chrf(segments: Sequence[str], vocabulary: Vocabulary | None) -> Symbols:
    return _words(code_points(segments), _KINDS, _isolate_for_chrf, vocabulary)


def lowercased_words_and_marks(segments: Sequence[str], vocabulary: Vocabulary | None) -> Symbols:
    text = code_points(list(map(str.lower, segments)))
    is_used = np.zeros(text.values.max(initial=0) + 1, bool)
    is_used[text.values] = True
    table = np.zeros(len(is_used), np.uint8)
    table[is_used] = list(map(_kind_in_word_pattern, np.flatnonzero(is_used).tolist()))
    return _words(text, table, _start_words_and_marks, vocabulary)


@cache
def _kind_in_word_pattern(code: int) -> int:
    character = chr(code)
    if not WORD.match(character):
        return SPACE
    joins_a_letter, joins_a_mark = (WORD.fullmatch(before + character) for before in ("aa", "."))
    if joins_a_mark:
        return ACCENT if joins_a_letter else UNSPACED_ACCENT
    return LETTER if joins_a_letter else MARK


def _replaced(segment: str) -> str:
    segment = segment.rstrip()
    for old, new in _REPLACED_IN_13A.items():
        segment = segment.replace(old, new)
    return segment


def _words(
    text: Symbols, table: np.ndarray, rule: Callable[..., None], vocabulary: Vocabulary | None
) -> Symbols:
    """Without a vocabulary, the words' numbers mean nothing outside these segments."""
    codes, offsets = text
    kinds = np.empty(len(codes), np.uint8)
    _look_up_kinds(codes, table, kinds)
    rule(kinds, offsets)
    starts, ends = np.empty((2, len(codes) + 1), np.int32)
    word_offsets = np.zeros_like(offsets)
    _find_words(kinds, offsets, starts, ends, word_offsets)
    numbers, firsts = _number_words(codes, starts[: word_offsets[-1]], ends)
    if vocabulary is None:
        return Symbols(numbers, word_offsets)
    joined = codes.tobytes().decode("utf-32-le", "surrogatepass")
    spans = zip(starts[firsts].tolist(), ends[firsts].tolist(), strict=True)
    ids = vocabulary.ids(pa.array([joined[start:end] for start, end in spans], pa.large_string()))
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
            if kind < MARK:  # the kinds from MARK on are punctuation
                continue
            is_alone = at + 1 == len(own) or own[at + 1] == SPACE
            if not is_alone and (at == 0 or own[at - 1] == SPACE):
                last = at
                while last + 1 < len(own) and own[last + 1] != SPACE:
                    last += 1
                is_alone = own[last] < MARK
            own[at] = MARK if is_alone else LETTER


@kernel
def _start_words_and_marks(kinds: np.ndarray, offsets: np.ndarray) -> None:
    """A word is a run of letters and accents, or any other character with the accents that follow it."""
    for segment in range(len(offsets) - 1):
        own = kinds[offsets[segment] : offsets[segment + 1]]
        in_letters = in_mark = False
        for at, kind in enumerate(own):
            is_letter, is_accent = (
                (kind == LETTER) | (kind == ACCENT),
                (kind == ACCENT) | (kind == UNSPACED_ACCENT),
            )
            goes_on = (in_letters & is_letter) | (in_mark & is_accent)
            in_letters = is_letter & (in_letters | (not goes_on))
            in_mark = (kind != SPACE) & (not in_letters)
            own[at] = SPACE if kind == SPACE else LETTER if goes_on else FIRST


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
            is_break = (
                (kind == SPACE) | (kind == MARK) | (kind == FIRST) | (before == SPACE) | (before == MARK)
            )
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
