"""Cuts an output into stretches that each keep one shift against the test set.

This is the Viterbi path of a hidden Markov model. A state is a shift, or no match at all. Only the few test
lines that an output line resembles give evidence, so shifts of every size are tried in linear time.
"""

import math
from typing import NamedTuple

import numpy as np

from tmcore.analysis.faults.likeness import Candidates
from tmcore.compiled import compiled

_HIT_RATES = (0.02, 0.1, 0.35, 0.8)  # the share of lines that resemble their own test line, poor to good
_CAUTION = 4.0  # the log odds against a change of state, beyond the number of ways to make one


class Stretch(NamedTuple):
    """Output line i, from `start` up to `stop`, translates test line i + `shift`. None: it matches none."""

    start: int
    stop: int
    shift: int | None

    @property
    def size(self) -> int:
        return self.stop - self.start


def best_path(candidates: Candidates) -> tuple[list[Stretch], np.ndarray]:
    """The likeliest stretches, and the log odds that each candidate adds to its shift."""
    size = len(candidates.line)
    paths = []
    for rate in _HIT_RATES:
        evidence = np.log1p(candidates.share * (size * rate / (1 - rate)))
        steps = np.zeros((evidence.size + size + 1, 3), np.int64)
        odds, last = _viterbi(candidates.line, evidence, -math.log1p(-rate), math.log(size), steps)
        paths.append((odds, _traced(steps, last, size), evidence))
    return max(paths, key=lambda path: path[0])[1:]


def _traced(steps: np.ndarray, last: int, size: int) -> list[Stretch]:
    stretches, stop = [], size
    while stop > 0:
        start, shift, last = steps[last].tolist()
        stretches.append(Stretch(start, stop, None if shift == size else shift))
        stop = start
    return stretches[::-1]


@compiled
def _viterbi(
    lines: np.ndarray, evidence: np.ndarray, miss: float, log_size: float, steps: np.ndarray
) -> tuple[float, int]:
    """Return the best path's log odds against matching nothing, and its last step.

    Each row of `steps` is a change of state: the line, the new shift and the step before. The shift `size`
    stands for no match. Every path starts in that state, and it gains `miss` on each line.
    """
    size = len(lines)
    odds, step_of = np.zeros(2 * size + 1), np.zeros(2 * size + 1, np.int64)  # by shift; negative ones wrap
    for shift in range(2 * size + 1):
        odds[shift] = 0 if shift == size else -np.inf
    steps[0, 1], best, count = size, size, 1
    for line in range(size):
        odds_before, step_before = odds[best], step_of[best]
        for rank in range(lines.shape[1] + 1):
            if rank < lines.shape[1]:
                shift, gain = lines[line, rank] - line, evidence[line, rank]
            else:
                shift, gain = size, miss
            if gain == 0:
                continue
            # A change must pay for the choice of its line, and for that of its shift if it is a new one.
            changed = odds_before - _CAUTION - log_size * (1 if shift == 0 or shift == size else 2)
            if changed > odds[shift]:
                steps[count, 0], steps[count, 1], steps[count, 2] = line, shift, step_before
                odds[shift], step_of[shift] = changed, count
                count += 1
            odds[shift] += gain
            if odds[shift] > odds[best]:
                best = shift
    return odds[best] - size * miss, step_of[best]
