"""Counts TER's edits under the limits of sacrebleu's search, so that the counts are equal."""

import math
from functools import partial

import numpy as np

from tmcore.compiled import compiled

_BEAM, _LONGEST_MOVE, _FARTHEST_MOVE, _MOST_TRIES = 25, 10, 50, 1000
_UNREACHED = 1 << 40

_helper = partial(compiled, no_cpython_wrapper=True, no_cfunc_wrapper=True, error_model="numpy")


@_helper
def _cost(costs: np.ndarray, bands: np.ndarray, i: int, j: int) -> int:
    """Edits between the first i output words and the first j reference words, if within the beam."""
    if i == 0:
        return j if j >= 0 else _UNREACHED
    return costs[i, j - bands[i, 0]] if bands[i, 0] <= j < bands[i, 1] else _UNREACHED


@_helper
def _distance(output: np.ndarray, reference: np.ndarray, costs: np.ndarray, bands: np.ndarray) -> int:
    for i in range(1, len(output) + 1):
        cost = _UNREACHED
        for j in range(bands[i, 0], bands[i, 1]):
            replace = _cost(costs, bands, i - 1, j - 1) + (output[i - 1] != reference[j - 1])
            cost = costs[i, j - bands[i, 0]] = min(replace, _cost(costs, bands, i - 1, j) + 1, cost + 1)
    return _cost(costs, bands, len(output), len(reference))


@_helper
def _align(
    output: np.ndarray, reference: np.ndarray, costs: np.ndarray, bands: np.ndarray, marks: np.ndarray
) -> None:
    """Mark wrong output words, wrong reference words, and where each reference word ends in the output."""
    i, j = len(output), len(reference)
    while i or j:
        here = _cost(costs, bands, i, j)
        differs = i > 0 and j > 0 and output[i - 1] != reference[j - 1]
        is_pair = i > 0 and j > 0 and here == _cost(costs, bands, i - 1, j - 1) + differs
        is_extra = not is_pair and i > 0 and here == _cost(costs, bands, i - 1, j) + 1
        if not is_extra:
            marks[1, j - 1], marks[2, j] = differs or not is_pair, i
            j -= 1
        if is_pair or is_extra:
            marks[0, i - 1] = differs or is_extra
            i -= 1


@_helper
def _move(words: np.ndarray, start: int, length: int, target: int, moved: np.ndarray) -> None:
    """Copy `words` with a phrase moved to before `target`. A target inside it counts from its end."""
    new_start = min(target - length if target > start + length else target, len(words) - length)
    for position in range(len(words)):
        rest = position if position < new_start else position - length
        in_phrase = new_start <= position < new_start + length
        moved[position] = words[
            start + position - new_start if in_phrase else rest + length * (rest >= start)
        ]


@_helper
def _edits(output: np.ndarray, reference: np.ndarray) -> int:
    n, m = len(output), len(reference)
    if n == 0 or m == 0:
        return n + m
    beam = math.ceil(m / n / 2 + _BEAM) if m / n / 2 > _BEAM else _BEAM
    costs, bands = np.empty((n + 1, 2 * beam), np.int64), np.empty((n + 1, 2), np.int64)
    for i in range(n + 1):
        diagonal = math.floor(i * (m / n))
        bands[i, 0], bands[i, 1] = max(0, diagonal - beam), min(m + 1, diagonal + beam)
    marks = np.empty((3, max(n, m) + 1), np.int64)
    marks[2, 0] = 0
    output, moved = output.copy(), output.copy()

    moves = tries = 0
    while True:  # take the move that saves most edits, until none saves any
        distance = _distance(output, reference, costs, bands)
        _align(output, reference, costs, bands, marks)
        best = (0, 0, 0, 0)
        for start in range(n):
            for home in range(max(0, start - _FARTHEST_MOVE), min(m, start + _FARTHEST_MOVE + 1)):
                wrong_here = wrong_there = 0
                for length in range(1, min(_LONGEST_MOVE, n - start, m - home) + 1):
                    if output[start + length - 1] != reference[home + length - 1]:
                        break
                    wrong_here += marks[0, start + length - 1]
                    wrong_there += marks[1, home + length - 1]
                    if not wrong_here or not wrong_there or start < marks[2, home + 1] <= start + length:
                        continue
                    for after in range(home, home + length + 1):
                        target = marks[2, after]
                        if after > home and target == marks[2, after - 1]:
                            continue
                        tries += 1
                        if tries >= _MOST_TRIES:
                            return moves + distance
                        _move(output, start, length, target, moved)
                        tried = (
                            distance - _distance(moved, reference, costs, bands),
                            length,
                            -start,
                            -target,
                        )
                        if tried > best:
                            best = tried
        if best[0] <= 0:
            return moves + distance
        _move(output, -best[2], best[1], -best[3], moved)
        output, moved = moved, output
        moves += 1


@compiled
def count_edits(
    words: np.ndarray, offsets: np.ndarray, outputs: np.ndarray, references: np.ndarray, edits: np.ndarray
) -> None:
    """For each pair of segments, the insertions, deletions, replacements and moves between them."""
    for pair in range(len(edits)):
        output, reference = outputs[pair], references[pair]
        edits[pair] = _edits(
            words[offsets[output] : offsets[output + 1]], words[offsets[reference] : offsets[reference + 1]]
        )
