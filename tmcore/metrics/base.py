"""What every metric offers: statistics per sentence that add up, and a score for any sum of them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

import numpy as np

References = Sequence[Sequence[str | None]]  # [stream][sentence]; only extra streams may hold None


class Metric(ABC):
    @abstractmethod
    def statistics(
        self, outputs: Mapping[str, Sequence[str]], references: References
    ) -> dict[str, np.ndarray]:
        """For each output, a [sentence, statistic] array."""

    @abstractmethod
    def scores(self, sums: np.ndarray) -> np.ndarray:
        """The corpus score for each row of summed statistics."""

    @abstractmethod
    def signature(self, references: References) -> str:
        """Names everything that the score depends on, apart from the text."""

    def sentence_scores(self, statistics: np.ndarray) -> np.ndarray:
        return self.scores(statistics)

    def corpus_score(self, statistics: np.ndarray) -> float:
        return float(self.scores(statistics.sum(axis=0, keepdims=True))[0])


def reference_count(references: References) -> int:
    """As sacrebleu's signature gives it: -1 where sentences differ in their number of references."""
    counts = np.sum([[text is not None for text in stream] for stream in references], axis=0)
    return int(counts[0]) if len(np.unique(counts)) == 1 else -1
