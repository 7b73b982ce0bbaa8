"""Cheap signs that one output is broken. A flag is no metric: it only says where to look."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np

from tmcore.compiled import compiled
from tmcore.metrics.symbols import Symbols, characters, offsets_of

# Each flag's name, and what it says of an output.
FLAGS = {
    "loop": "repeats one to six words four times running",
    "stutter": "repeats a few letters over and over inside a word",
    "number": "loses or changes a number that source and reference share",
    "copy": "is a copy of the source",
    "empty": "is empty",
    "short": "is under half as long as expected",
    "long": "is over twice as long as expected",
    "script": "is mostly in another script than the references",
}

_LOOP_WORDS, _LOOP_CHARACTERS, _LOOP_TIMES = 6, 20, 4
_SHORTEST_LOOP_OF_CHARACTERS = 8  # so that the zeros of 10000 are no loop
_SHORTEST_STUTTER = 20  # characters, so that "sooooo" and reduplicated words are none
_LENGTH_FACTOR = 2
_LENGTH_PADDING = 10  # characters, so that `Yes` beside `Absolutely` is not too short
_USUAL_SCRIPT = 0.1  # the share of the references' letters from which a script is theirs
_ONE_SCRIPT = {"HIRAGANA": "CJK", "KATAKANA": "CJK", "HALFWIDTH": "CJK", "IDEOGRAPHIC": "CJK"}
_NUMBER = re.compile(r"\d\d*")  # `re` skips ahead to a plain first digit, but not to \d+
_GROUPED_NUMBER = re.compile(r"\d(?<!\d\d)\d{0,2}(?:,\d\d)*(?:[.,'’٬\u00a0\u2009\u202f]\d{3})+(?!\d)")


class Flagger:
    """A test set, ready to flag any number of outputs."""

    def __init__(self, sources: Sequence[str], references: Sequence[str], unspaced: bool) -> None:
        self.sources, self.unspaced = sources, unspaced
        text, self.source_lengths = characters(references), characters(sources).lengths
        self.scripts = _usual_scripts(text.values)
        self.reference_lengths = text.lengths
        self.expected_lengths = _expected_lengths(self.source_lengths, text.lengths)
        shared = (_numbers(source) for source in sources)
        shared = (found and found & _numbers(text) for found, text in zip(shared, references, strict=True))
        self.numbers = {row: numbers for row, numbers in enumerate(shared) if numbers}
        self.of_references = self._flags(references, self.expected_lengths)

    def of_output(self, output: Sequence[str]) -> np.ndarray:
        """[line, flag]. What is also true of a line's reference is no fault of the output."""
        return self._flags(output, self.reference_lengths) & ~self.of_references

    def _flags(self, lines: Sequence[str], also_expected: np.ndarray) -> np.ndarray:
        """A line is short or long only if it is so against both the source's length and `also_expected`."""
        text = characters(lines)
        filled, lengths = text.lengths > 0, text.lengths + _LENGTH_PADDING
        expected = np.stack([self.expected_lengths, also_expected]) + _LENGTH_PADDING
        loses_number, is_copy = np.zeros((2, len(lines)), bool)
        for row, numbers in self.numbers.items():
            loses_number[row] = _lacks(lines[row], numbers, self.sources[row])
        for row in np.flatnonzero(filled & (text.lengths == self.source_lengths)).tolist():
            is_copy[row] = "".join(lines[row].split()) == "".join(self.sources[row].split())
        if self.unspaced:
            loops = _loops(text, _LOOP_CHARACTERS, _SHORTEST_LOOP_OF_CHARACTERS)
        else:
            loops = _loops(_words(lines), _LOOP_WORDS, _LOOP_TIMES)
        columns = {
            "loop": loops,
            "stutter": _loops(text, _LOOP_CHARACTERS, _SHORTEST_STUTTER) & ~loops,
            "number": loses_number,
            "copy": is_copy,
            "empty": ~filled,
            "short": filled & (lengths * _LENGTH_FACTOR < expected.min(axis=0)),
            "long": lengths > _LENGTH_FACTOR * expected.max(axis=0),
            "script": self._in_another_script(text),
        }
        return np.column_stack([columns[flag] for flag in FLAGS])

    def _in_another_script(self, text: Symbols) -> np.ndarray:
        counts = np.bincount(text.values)
        votes = np.zeros(len(counts), np.int8)  # 1 for a foreign letter, -1 for a usual one
        for code in np.flatnonzero(counts).tolist():
            if script := _script(code):
                votes[code] = -1 if script in self.scripts else 1
        if not self.scripts or not np.any(votes > 0):
            return np.zeros(len(text.lengths), bool)
        return np.diff(offsets_of(votes[text.values])[text.offsets]) > 0


def _expected_lengths(sources: np.ndarray, references: np.ndarray) -> np.ndarray:
    """The sources' lengths times the usual ratio, since some scripts are far more compact than others."""
    filled = (sources > 0) & (references > 0)
    return sources * np.median(references[filled] / sources[filled]) if filled.any() else references


def _numbers(text: str) -> set[str]:
    """Runs of digits, in ASCII whatever their script."""
    runs = _NUMBER.findall(text)
    return {run if run.isascii() else "".join(str(int(digit)) for digit in run) for run in runs}


def _ungrouped(number: str) -> set[str]:
    return _numbers("".join(filter(str.isdecimal, number)))


def _lacks(line: str, numbers: set[str], source: str) -> bool:
    """Whether the line lacks one of the source's numbers. 120,000, 1,20,000 and 120000 are the same."""
    found = _numbers(line)
    if missing := numbers - found:
        found = found.union(*map(_ungrouped, _GROUPED_NUMBER.findall(line)))
        missing -= found
        for grouped in _GROUPED_NUMBER.findall(source):
            if _ungrouped(grouped) <= found:
                missing -= _numbers(grouped)
    return bool(missing)


@cache
def _script(code: int) -> str:
    """The script of a letter, as the first word of its Unicode name gives it. Other characters have none."""
    if unicodedata.category(chr(code)) not in ("Ll", "Lu", "Lo"):
        return ""
    name = unicodedata.name(chr(code), "").removeprefix("FULLWIDTH ").partition(" ")[0]
    return _ONE_SCRIPT.get(name, name)


def _usual_scripts(codes: np.ndarray) -> set[str]:
    letters: dict[str, int] = {}
    counts = np.bincount(codes)
    for code in np.flatnonzero(counts).tolist():
        if script := _script(code):
            letters[script] = letters.get(script, 0) + counts[code]
    return {script for script, count in letters.items() if count >= _USUAL_SCRIPT * sum(letters.values())}


def _words(lines: Sequence[str]) -> Symbols:
    """A hash of each space-separated word."""
    codes = np.frombuffer(" ".join([*lines, ""]).encode("utf-32-le", "surrogatepass"), np.uint32)
    hashes, offsets = np.empty_like(codes), offsets_of([len(line) + 1 for line in lines])
    _hash_words(codes, offsets, hashes)
    return Symbols(hashes, offsets)


@compiled
def _hash_words(codes: np.ndarray, offsets: np.ndarray, hashes: np.ndarray) -> None:
    """Each line ends in a space. `offsets` go in counting characters, and come out counting words."""
    count, start, word = 0, 0, 0
    for line in range(1, len(offsets)):
        for position in range(start, offsets[line]):
            if codes[position] != ord(" "):
                word = (word * 1_000_003 + codes[position]) & 0xFFFFFFFF
            elif word:
                hashes[count], word = word, 0
                count += 1
        start, offsets[line] = offsets[line], count


def _loops(text: Symbols, longest: int, least: int) -> np.ndarray:
    """The lines in which up to `longest` symbols come four times running, and make `least` in all."""
    loops = np.zeros(len(text.lengths), bool)
    _mark_loops(text.values, text.offsets, longest, least, loops)
    return loops


@compiled
def _mark_loops(
    symbols: np.ndarray, offsets: np.ndarray, longest: int, least: int, loops: np.ndarray
) -> None:
    """Try each window from its end, and start the next one after the first symbol that does not repeat."""
    for line in range(len(loops)):
        for period in range(1, longest + 1):
            needed, start = max(period * _LOOP_TIMES, least) - period, offsets[line] + period
            while not loops[line] and start + needed <= offsets[line + 1]:
                position = start + needed - 1
                while position >= start and symbols[position] == symbols[position - period]:
                    position -= 1
                loops[line], start = position < start, position + 1
