"""Metrics whose corpus score is the mean of their sentence scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from tmcore.metrics import bertscore
from tmcore.metrics.base import Metric, References


class MeanMetric(Metric):
    def scores(self, sums: np.ndarray) -> np.ndarray:
        total, count = sums.T
        return np.divide(total, count, out=np.full(len(sums), np.nan), where=count > 0)

    @staticmethod
    def _as_statistics(scores: np.ndarray) -> np.ndarray:
        return np.column_stack([np.nan_to_num(scores), ~np.isnan(scores)])


@dataclass(frozen=True)
class BertScore(MeanMetric):
    model: str = field(repr=False)
    identity: str  # stands for the model in cache keys: a folder counts by its content

    def statistics(
        self, outputs: Mapping[str, Sequence[str]], references: References
    ) -> dict[str, np.ndarray]:
        scores = bertscore.score_outputs(outputs, references, self.model)
        return {name: self._as_statistics(values.astype(float)) for name, values in scores.items()}

    def signature(self, references: References) -> str:
        return f"BERTScore|{bertscore.signature(self.model)}"


@dataclass(frozen=True)
class OwnScores(MeanMetric):
    """Scores that the user brings, such as COMET or human ratings."""

    label: str
    by_system: Mapping[str, Sequence[float]]
    higher_is_better: bool = True

    def statistics(
        self, outputs: Mapping[str, Sequence[str]], references: References
    ) -> dict[str, np.ndarray]:
        missing = [np.nan] * len(references[0])
        return {
            name: self._as_statistics(np.array(self.by_system.get(name, missing), float)) for name in outputs
        }

    def signature(self, references: References) -> str:
        better = "higher" if self.higher_is_better else "lower"
        return f"{self.label}|mean of the given sentence scores|{better} is better"
