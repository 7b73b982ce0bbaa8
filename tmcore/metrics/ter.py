"""Translation edit rate, by sacrebleu."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import sacrebleu

from tmcore import progress
from tmcore.metrics.base import Metric, References, reference_count


@dataclass(frozen=True)
class Ter(Metric):
    unspaced: bool = False
    label = "TER"
    higher_is_better = False

    def _sacrebleu(self) -> sacrebleu.TER:
        return sacrebleu.TER(normalized=self.unspaced, asian_support=self.unspaced)

    def statistics(
        self, outputs: Mapping[str, Sequence[str]], references: References
    ) -> dict[str, np.ndarray]:
        metric = self._sacrebleu()
        rows = list(zip(*references, strict=True))
        statistics = {name: np.zeros((len(rows), 2)) for name in outputs}
        for i, row in enumerate(rows):
            progress.report("Scoring TER", i, len(rows))
            present = [text for text in row if text is not None]
            scored = {text: metric.sentence_score(text, present) for text in {o[i] for o in outputs.values()}}
            for name, output in outputs.items():
                statistics[name][i] = scored[output[i]].num_edits, scored[output[i]].ref_length
        progress.report("Scoring TER", len(rows), len(rows))
        return statistics

    def scores(self, sums: np.ndarray) -> np.ndarray:
        edits, length = sums.T
        return 100 * np.divide(edits, length, out=np.sign(edits), where=length > 0)

    def signature(self, references: References) -> str:
        metric = self._sacrebleu()
        metric.num_refs = reference_count(references)
        return f"TER|{metric.get_signature()}"
