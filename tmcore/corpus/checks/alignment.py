"""Finds where one side of a split slips against the other, from the lines' lengths and numbers."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tmcore.corpus.checks.aligned import Aligned, hashes
from tmcore.corpus.checks.finding import Finding
from tmcore.corpus.model import counted

_NEAR_SHIFTS = (1, -1, 2, -2, 3, -3)
_BLOCK = 80  # lines whose lengths are enough to find their place far away
_BLOCKS_TRIED = 4
_FURTHEST = 5000  # lines
_CLOSE_FIT = 0.75  # a correlation of lengths
_MIN_LINES = 6
_STANDARD_ERRORS = 6  # so many, because every shift is tried and neighbouring lines are alike
_NUMBERS_UP_TO_LINES = 20_000  # in a longer file, lengths alone tell enough
_EVIDENCE_PER_LINE = 0.1  # what a shifted line must gain, on average, to extend a run
_NUMBER = re.compile(r"\d\d*")  # `re` skips ahead to a plain first digit, but not to \d+


@dataclass(frozen=True)
class _Slip:
    start: int
    stop: int
    shift: int
    gain: float


def centred_logs(lengths: np.ndarray) -> np.ndarray:
    """Log lengths less their median, so that two languages' can be compared."""
    logs = np.log(lengths.astype(np.float32) + 3)
    return logs - np.median(logs[:: max(1, len(logs) // 5000)])


def shift_of_lengths(lengths: np.ndarray, others: np.ndarray, start: int) -> int:
    """The shift at which a run of log lengths clearly follows `others`, or 0. Unshifted, it is at `start`."""
    if len(lengths) < _STANDARD_ERRORS**2 or min(lengths.std(), others.std()) < 1e-6:
        return 0
    size = 1 << (len(others) + len(lengths)).bit_length()
    spectra = np.fft.rfft(others - others.mean(), size), np.fft.rfft((lengths - lengths.mean())[::-1], size)
    correlations = np.fft.irfft(spectra[0] * spectra[1]) / (len(lengths) * lengths.std() * others.std())
    unshifted, best = start + len(lengths) - 1, int(correlations.argmax())
    needed = max(0.5, _STANDARD_ERRORS / np.sqrt(len(lengths)), correlations[unshifted] + 0.25)
    return best - unshifted if correlations[best] > needed else 0


def _far_shifts(left: np.ndarray, right: np.ndarray, misfits: np.ndarray) -> Iterator[int]:
    """The shifts at which the few blocks of lines that fit worst would fit well."""
    blocks = misfits[: len(misfits) // _BLOCK * _BLOCK].reshape(-1, _BLOCK).mean(axis=1)
    for start in (_BLOCK * np.argsort(-blocks)[:_BLOCKS_TRIED]).tolist():
        first, rows = max(0, start - _FURTHEST), slice(start, start + _BLOCK)
        if shift := shift_of_lengths(left[rows], right[first : start + _FURTHEST], start - first):
            there = right.take(np.arange(start, start + _BLOCK) + shift, mode="wrap")
            if there.std() > 0 and np.corrcoef(left[rows], there)[0, 1] > _CLOSE_FIT:
                yield shift


def _numbers(texts: Sequence[str]) -> np.ndarray:
    return hashes([" ".join(sorted(_NUMBER.findall(text))) for text in texts])  # 0 where there are none


def _find_slip(left: np.ndarray, right: np.ndarray, numbers: tuple[np.ndarray, ...]) -> _Slip | None:
    """A run of lines that fit another line's partner better than their own, by more than chance."""
    unrelated = max(0.05, float(np.mean(np.abs(left - np.roll(right, len(right) // 2)))))

    def misfit(shift: int) -> np.ndarray:
        cost = np.minimum(np.abs(left - np.roll(right, -shift)) / unrelated, 1.5)
        if numbers:
            cost -= (numbers[0] != 0) & (numbers[0] == np.roll(numbers[1], -shift))
        return cost

    own = misfit(0)
    by_chance = math.sqrt(2 * math.log(len(left) * len(_NEAR_SHIFTS))) + 1  # standard errors
    slips = []
    for shift in sorted({*_NEAR_SHIFTS, *_far_shifts(left, right, own)}):
        gains = own - misfit(shift)
        totals = np.concatenate([[0], np.cumsum(gains - _EVIDENCE_PER_LINE, dtype=np.float64)])
        stop = int(np.argmax(totals - np.minimum.accumulate(totals)))
        start = int(np.argmin(totals[: stop + 1]))
        run = gains[start:stop]
        if len(run) >= _MIN_LINES and run.sum() > by_chance * max(0.45, run.std()) * math.sqrt(len(run)):
            slips.append(_Slip(start, stop, shift, float(run.sum())))
    return min(slips, key=lambda slip: (slip.start, -slip.gain), default=None)


def _unrelated(left: np.ndarray, right: np.ndarray) -> bool:
    varied = len(left) >= 100 and min(left.std(), right.std()) > 0.2
    return bool(varied and np.corrcoef(left, right)[0, 1] < 0.15)


def slips(text: Aligned) -> Iterator[Finding]:
    for where, rows in text.parts():
        size = rows.stop - rows.start
        if size < _MIN_LINES:
            continue
        left, right = (centred_logs(lengths[rows]) for lengths in text.lengths)
        sides = (text.pairs.source, text.pairs.target) if size <= _NUMBERS_UP_TO_LINES else ()
        if slip := _find_slip(left, right, tuple(_numbers(side[rows]) for side in sides)):
            run = range(rows.start + slip.start, rows.start + slip.stop)
            message = (
                f"From about line {text.pairs.origin(run[0])[1]:,}, for about {counted(len(run), 'line')}, "
                f"the target seems to run {counted(abs(slip.shift), 'line')} "
                f"{'behind' if slip.shift > 0 else 'ahead of'} the source."
            )
            yield Finding("slipped", where, len(run), message, text.examples(run), warning=True)
        elif _unrelated(left, right):
            message = "Line lengths in the target do not follow the source. Are the lines in the same order?"
            yield Finding(
                "unaligned", where, size, message, text.examples(range(rows.start, rows.stop)), True
            )
