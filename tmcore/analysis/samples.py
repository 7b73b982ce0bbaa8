"""Which pairs of each split have text, and seeded samples of them."""

import numpy as np

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.memories import SIDES
from tmcore.analysis.remembering import remembered


def sample(random: np.random.Generator, rows: np.ndarray, size: int) -> np.ndarray:
    """Up to `size` of the rows, in their order."""
    return rows[np.sort(random.choice(len(rows), min(size, len(rows)), replace=False))]


def texts(study: Evaluation, split: str, side: str, rows: np.ndarray) -> list[str]:
    sentences = getattr(study.corpus.splits[split], side)
    return [sentences[row] for row in rows.tolist()]


def line_numbers(study: Evaluation, split: str, rows: np.ndarray) -> np.ndarray:
    """Lines count from 1 through the whole split, whatever files it came from."""
    return study.lines[rows] if split == "test" else rows + 1


@remembered
def _has_text(study: Evaluation, split: str, side: str) -> np.ndarray:
    sentences = getattr(study.corpus.splits[split], side)
    return np.fromiter(map(bool, map(str.strip, sentences)), bool, len(sentences))


def splits_with_text(study: Evaluation, side: str) -> list[str]:
    """Those of train, dev and test that have any text on this side."""
    return [split for split in study.corpus.splits if _has_text(study, split, side).any()]


def filled_rows(study: Evaluation, split: str) -> np.ndarray:
    """The rows that have text on both sides, or on the only side that the split has."""
    sides = [filled for side in SIDES if (filled := _has_text(study, split, side)).any()]
    return np.flatnonzero(np.all(sides, axis=0) if sides else [])
