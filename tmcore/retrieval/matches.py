"""What a search returns."""

from dataclasses import dataclass

import numpy as np

_SCREEN_MARGIN = 1e-4  # far above float32's rounding error
_LOWEST_FLOOR = 1e-30
FLOOR_PER_POINT = (1 - _SCREEN_MARGIN) / 100


@dataclass(frozen=True)
class Matches:
    """Scores from 0 to 100, and the entries' positions. No match is index -1 with score 0."""

    score: np.ndarray
    index: np.ndarray

    @classmethod
    def none(cls, queries: int, k: int) -> Matches:
        return cls(np.zeros((queries, k)), np.full((queries, k), -1))

    @property
    def best(self) -> Matches:
        """The first column of a ranking."""
        return Matches(self.score[:, 0], self.index[:, 0])

    def followed_by(self, later: Matches, offset: int) -> Matches:
        """The ranking over these entries and those of `later`, which start at position `offset`."""
        score = np.hstack([self.score, later.score])
        index = np.hstack([self.index, np.where(later.index < 0, -1, later.index + offset)])
        order = np.argsort(-score, axis=1, kind="stable")[:, : self.score.shape[1]]
        return Matches(np.take_along_axis(score, order, 1), np.take_along_axis(index, order, 1))


def floors_for(to_beat: np.ndarray, threshold: float) -> np.ndarray:
    """Shares from 0 to 1, safely under the scores to beat. A pair bounded by its floor need not be scored."""
    return np.maximum(to_beat, max(threshold, _LOWEST_FLOOR)) * FLOOR_PER_POINT
