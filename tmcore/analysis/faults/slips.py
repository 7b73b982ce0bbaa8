"""Finds where an output's lines translate other test lines, or another test set.

The words of each line place it. Line lengths settle what the words leave open.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise

import numpy as np

from tmcore.analysis.faults.likeness import SURE, LineIndex
from tmcore.analysis.faults.stretches import Stretch, best_path
from tmcore.corpus.checks.alignment import centred_logs, shift_of_lengths
from tmcore.corpus.model import counted
from tmcore.languages import is_unspaced

NO_OUTPUT = -1
_MIN_LINES = 25  # fewer lengths than this show no correlation
_LENGTH_WEIGHT = 3.0  # the log odds that a line loses by being nearly three times too long or too short
_MIN_SURE_LINES = 8
_POOR_CORRELATION = 0.6  # of the lengths of a poor system's lines with those of its sources
_MIN_SPREAD = 0.5  # of an output's log lengths, over that of the references'
_RHYTHMS = range(2, 7)  # lines
_JOINT = 3  # characters on each side of the gap between two words


@dataclass(frozen=True)
class Slip:
    """Lines `first` to `last`, counted from 1, where output and references do not run side by side."""

    kind: str  # shifted; unrelated; or references, where the output is right and the test set slips
    first: int
    last: int
    shift: int = 0  # output line i goes with reference i + shift

    @property
    def size(self) -> int:
        return self.last - self.first + 1

    def described(self, output: str = "the output") -> str:
        """A clause that says where and by how much, with `output` as its subject."""
        where = f"from about line {self.first:,} to line {self.last:,}"
        by = counted(abs(self.shift), "line")
        if self.kind == "unrelated":
            return f"{where}, {output} is in another order or translates another test set"
        if self.kind == "references":
            return f"{where}, the references run {by} {'behind' if self.shift > 0 else 'ahead of'} the source"
        return f"{where}, {output} runs {by} {'ahead of' if self.shift > 0 else 'behind'} the test set"


def _log_lengths(lines: Sequence[str]) -> np.ndarray:
    """Centred on the lines that have text, however many are empty."""
    lengths = np.fromiter(map(len, lines), np.int64, len(lines))
    logs = centred_logs(lengths)
    return logs - np.median(logs[lengths > 0]) if lengths.any() else logs


def _misfits(lengths: np.ndarray, others: np.ndarray, shift: int) -> np.ndarray:
    """How far each log length is from that of the other text `shift` lines further on, from 0 to 1."""
    return np.abs(lengths - np.roll(others, -shift)).clip(max=1)


def _correlation(left: np.ndarray, right: np.ndarray) -> float:
    if min(left.std(), right.std()) < 1e-6:
        return 0.0
    return float(np.clip(np.corrcoef(left, right)[0, 1], -0.99, 0.99))


def _shared_rhythm(left: np.ndarray, right: np.ndarray) -> float:
    """What they clearly correlate a few lines apart, as files do in which every other line is long."""
    strongest = max(_correlation(left, np.roll(right, lag)) for lag in _RHYTHMS)
    return strongest if strongest > 4 / np.sqrt(len(left)) else 0.0


def _is_clear(lead: np.ndarray, standard_errors: float) -> bool:
    """Whether the mean of `lead` lies this far above zero."""
    return bool(lead.sum() > standard_errors * lead.std() * np.sqrt(len(lead)))


def _joints(words: Sequence[str]) -> list[tuple[str, str]]:
    """The end of each word with the start of the next. The line's own ends count as empty words."""
    return [(word[-_JOINT:], following[:_JOINT]) for word, following in pairwise(["", *words, ""])]


def _best_cut(lead: np.ndarray) -> int:
    """How many items to give to the first of two sides, given its lead over the second on each."""
    return int(np.argmax(np.concatenate([[0], np.cumsum(lead)])))


class SlipFinder:
    """A test set, ready to align any number of outputs."""

    def __init__(self, sources: Sequence[str], references: Sequence[str]) -> None:
        self.sources, self.references, self.size = sources, references, len(references)
        self._words: Callable[[str], list[str]] = list if is_unspaced(references) else str.split
        self.index = LineIndex(sources, references)
        self.reference_lengths = _log_lengths(references)
        self.source_lengths = _log_lengths(sources) if any(sources) else self.reference_lengths

    def align(self, output: Sequence[str], loops: np.ndarray) -> tuple[list[Slip], np.ndarray]:
        """Return the output's slips, and for each test line the index of its output line or NO_OUTPUT.

        `loops` marks the output's lines that loop.
        """
        return _Alignment(self, output, loops).slips_and_owners()

    def repeats_itself(self, start: int, stop: int, shift: int) -> bool:
        """Whether the test set holds these sources a second time, `shift` lines away."""
        rows = range(max(start, -shift), min(stop, self.size - shift))
        return sum(self.sources[row] == self.sources[row + shift] != "" for row in rows) > len(rows) / 2

    @cached_property
    def _known_joints(self) -> set[tuple[str, str]]:
        return {joint for line in self.references for joint in _joints(self._words(line))}

    def are_sentences(self, lines: Sequence[str]) -> bool:
        """Whether their words join as the references' do. A jumble of words reads as well backwards."""

        def known(words: Sequence[str]) -> int:
            return sum(joint in self._known_joints for joint in _joints(words))

        forward_leads = [known(words) - known(words[::-1]) for words in map(self._words, lines)]
        return _is_clear(np.array(forward_leads), 3)

    def references_slip(self, stretch: Stretch) -> bool:
        """Whether the stretch's sources fit the references at its shift better than their own."""
        lengths = self.source_lengths, self.reference_lengths
        lead = _misfits(*lengths, 0) - _misfits(*lengths, stretch.shift or 0)
        return _is_clear(lead[stretch.start : stretch.stop], 2)


class _Alignment:
    def __init__(self, test: SlipFinder, output: Sequence[str], loops: np.ndarray) -> None:
        self.test, self.output, self.loops = test, output, loops
        self.lengths = _log_lengths(output)
        self.candidates = test.index.candidates(output)
        # A system that is stuck on one sentence would seem to run through any test lines that are alike.
        self.candidates.share[[False, *(line == before for before, line in pairwise(output))], 1:] = 0
        self.path, self.evidence = best_path(self.candidates)

    def slips_and_owners(self) -> tuple[list[Slip], np.ndarray]:
        read = [stretch for stretch in map(self._read, self.path) if stretch]
        stretches = self._with_exact_cuts(_joined(_without_chance_runs(_without_added_lines(read))))
        of_references = self._of_references(stretches)
        slips = [Slip("references", start + 1, stop, shift or 0) for start, stop, shift in of_references]
        stretches = [each._replace(shift=0) if each in of_references else each for each in stretches]
        owners = self._owners(stretches)
        for start, stop, shift in stretches:
            if shift is None:
                slips.append(Slip("unrelated", start + 1, stop))
            elif shift and len(placed := owners[(owners >= start) & (owners < stop)]):
                slips.append(Slip("shifted", int(placed[0]) + min(shift, 0) + 1, stop, shift))
        return slips, owners

    def _of_references(self, stretches: list[Stretch]) -> list[Stretch]:
        """The stretches that are shifted because the references slip. Among many others, a few are chance."""
        shifted = [each for each in stretches if each.shift]
        found = list(filter(self.test.references_slip, shifted))
        return found if 2 * sum(each.size for each in found) >= sum(each.size for each in shifted) else []

    def _read(self, stretch: Stretch) -> Stretch | None:
        """What a stretch of the path means. None is one that is only poor, and so joins its neighbours."""
        start, stop, shift = stretch
        if shift is None:
            if shift := shift_of_lengths(self.lengths[start:stop], self.test.source_lengths, start):
                return Stretch(start, stop, shift)
            if self._is_reordered(start, stop, 0) or self._is_unrelated(start, stop):
                return stretch
            return Stretch(start, stop, 0) if stop == self.test.size else None  # a slip may end before it
        if self._is_reordered(start, stop, shift):
            return Stretch(start, stop, None)
        if shift and self.test.repeats_itself(start, stop, shift):
            return Stretch(start, stop, 0)
        return stretch

    def _is_unrelated(self, start: int, stop: int) -> bool:
        """Whether lines that resemble no test line are varied sentences that ignore the sources' lengths too.

        A poor system follows the length of its input, or else it loops or repeats a few sentences.
        """
        count, rows = stop - start, slice(start, stop)
        if count < _MIN_LINES or len(set(self.output[rows])) < 0.8 * count or self.loops[rows].mean() > 0.25:
            return False
        if self.lengths[rows].std() < _MIN_SPREAD * self.test.reference_lengths[rows].std():
            return False
        # Two unrelated texts may both have their long lines last, so the changes from line to line are
        # tried too. In a test set that is sorted by length, only the lengths themselves tell.
        ignores_lengths = any(self._ignores_lengths(start, stop, differences) for differences in (0, 1))
        return ignores_lengths and self.test.are_sentences(self.output[rows])

    def _ignores_lengths(self, start: int, stop: int, differences: int) -> bool:
        """Whether the lengths, differenced so many times, follow the sources' far less than they should."""

        def correlation(lengths: np.ndarray, start: int, stop: int, shift: int | None) -> float:
            sources = np.roll(self.test.source_lengths, -(shift or 0))
            left, right = (np.diff(each[start:stop], differences) for each in (lengths, sources))
            rhythm = _shared_rhythm(left, right) if differences else 0
            return max(-0.99, _correlation(left, right) - rhythm)

        count = stop - start
        expected = min(_POOR_CORRELATION, correlation(self.test.reference_lengths, start, stop, 0))
        placed = [stretch for stretch in self.path if stretch.shift is not None]
        longest = max(placed, key=lambda stretch: stretch.size, default=None)
        if longest and longest.size >= count:
            expected = min(expected, correlation(self.lengths, *longest))
        shifts = {0, *(stretch.shift for stretch in placed)}
        found = max(correlation(self.lengths, start, stop, shift) for shift in shifts)
        standard_errors_short = (np.arctanh(expected) - np.arctanh(found)) * np.sqrt(count - 3)
        by_chance = max(0.15, min(expected / 2, 4 / np.sqrt(count)))
        return bool(found < by_chance and standard_errors_short > 3.5)

    def _is_reordered(self, start: int, stop: int, shift: int) -> bool:
        """Whether many lines are sure of another test line than the shift says, and have its length."""
        rows, ranks = np.nonzero(self.candidates.share[start:stop] >= SURE)
        rows, lines = start + rows, self.candidates.line[start + rows, ranks]
        in_place, claimed = np.sum(lines == rows + shift), len(set(lines.tolist()))
        if claimed < max(_MIN_SURE_LINES, 0.3 * (stop - start)) or in_place >= claimed / 3:
            return False
        own, references = self.lengths[rows], self.test.reference_lengths
        here = references.take(rows + shift, mode="wrap")
        return _is_clear(_misfits(own, here, 0) - _misfits(own, references[lines], 0), 3.5)

    def _fit(self, shift: int) -> np.ndarray:
        """The log odds, from words and length, that each output line belongs `shift` lines further on."""
        is_there = self.candidates.line == np.arange(self.test.size)[:, None] + shift
        misfits = _misfits(self.lengths, self.test.reference_lengths, shift)
        return np.sum(self.evidence * is_there, axis=1) - _LENGTH_WEIGHT * misfits

    def _with_exact_cuts(self, stretches: list[Stretch]) -> list[Stretch]:
        """Stretches that cover every line. Each starts where it begins to fit better than the one before."""
        cut = [Stretch(0, 0, 0)]
        for start, stop, shift in stretches:
            before = cut.pop()
            if before.shift is not None and shift is not None:
                lead = self._fit(before.shift) - self._fit(shift)
                start = before.start + _best_cut(lead[before.start : stop])
            cut += [before._replace(stop=start), Stretch(start, stop, shift)]
        cut[-1] = cut[-1]._replace(stop=self.test.size)
        return [stretch for stretch in cut if stretch.start < stretch.stop]

    def _owners(self, stretches: list[Stretch]) -> np.ndarray:
        """Two stretches claim the same test lines where lines were added. They split them by their fit."""
        size = self.test.size
        owners, fits = np.full(size, NO_OUTPUT), np.zeros(size)
        for start, stop, shift in stretches:
            if shift is not None:
                rows, fit = np.arange(max(start, -shift), min(stop, size - shift)), self._fit(shift)
                disputed = rows[owners[rows + shift] != NO_OUTPUT]
                lost = disputed[: _best_cut(fits[disputed + shift] - fit[disputed])]
                rows = np.setdiff1d(rows, lost, assume_unique=True)
                owners[rows + shift], fits[rows + shift] = rows, fit[rows]
        return owners


def _without_added_lines(stretches: list[Stretch]) -> list[Stretch]:
    """Drop the unrelated stretches that the next shift makes room for: those lines were added."""
    shifts = [0, *(stretch.shift for stretch in stretches), 0]
    kept = []
    for before, stretch, after in zip(shifts, stretches, shifts[2:], strict=False):
        room = before - after if before is not None and after is not None else 0
        if stretch.shift is not None or room <= 0 or stretch.size >= room + _MIN_LINES:
            kept.append(stretch)
    return kept


def _without_chance_runs(stretches: list[Stretch]) -> list[Stretch]:
    """A few lines in order beside many more unrelated ones are chance, and count as unrelated too."""
    unrelated = [0, *(stretch.size if stretch.shift is None else 0 for stretch in stretches), 0]
    return [
        stretch._replace(shift=None) if stretch.size < min(_MIN_LINES, (before + after) / 4) else stretch
        for before, stretch, after in zip(unrelated, stretches, unrelated[2:], strict=False)
    ]


def _joined(stretches: list[Stretch]) -> list[Stretch]:
    """Make one stretch of neighbours that have the same shift."""
    runs = [list(run) for _, run in groupby(stretches, lambda stretch: stretch.shift)]
    return [run[0]._replace(stop=run[-1].stop) for run in runs]
