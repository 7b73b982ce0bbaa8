"""Translation edit rate, with sacrebleu's tokeniser and signature."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import sacrebleu

from tmcore import progress
from tmcore.languages import is_unspaced
from tmcore.metrics.base import Metric, References, reference_count
from tmcore.metrics.overlap import sacrebleu_with
from tmcore.metrics.symbols import AT_SPACES, Vocabulary, words
from tmcore.metrics.ter_edits import count_edits
from tmcore.metrics.word_breaks import tokenizer_before_ter
from tmcore.parallel import run_jobs


@dataclass(frozen=True)
class Ter(Metric):
    unspaced: bool = False

    def _sacrebleu(self) -> sacrebleu.TER:
        return sacrebleu.TER(normalized=self.unspaced, asian_support=self.unspaced)

    def statistics(
        self, outputs: Mapping[str, Sequence[str]], references: References
    ) -> dict[str, np.ndarray]:
        statistics = {}
        jobs = ((output, references) for output in outputs.values())
        for name, edits_and_lengths in zip(outputs, run_jobs(self._count, jobs), strict=True):
            statistics[name] = edits_and_lengths
            progress.report("Scoring TER", len(statistics), len(outputs))
        return statistics

    def _count(self, output: Sequence[str], references: References) -> np.ndarray:
        """The fewest edits to any reference, and the references' mean length."""
        tokenizer = self._sacrebleu().tokenizer
        segments = [tokenizer(text.rstrip()) for text in output]
        # Twice, as sacrebleu does: with normalisation, the second pass can split further.
        segments += [tokenizer(tokenizer((text or "").rstrip())) for stream in references for text in stream]
        text = words(segments, AT_SPACES, Vocabulary())
        wanted = np.arange(len(output), len(segments))
        edits = np.empty(len(wanted))
        count_edits(text.values, text.offsets, wanted % len(output), wanted, edits)
        present = np.array([[segment is not None for segment in stream] for stream in references])
        fewest = edits.reshape(present.shape).min(axis=0, where=present, initial=np.inf)
        return np.column_stack(
            [fewest, text.lengths[wanted].reshape(present.shape).mean(axis=0, where=present)]
        )

    def scores(self, sums: np.ndarray) -> np.ndarray:
        edits, length = sums.T
        return 100 * np.divide(edits, length, out=np.sign(edits), where=length > 0)

    def signature(self, references: References) -> str:
        metric = self._sacrebleu()
        metric.num_refs = reference_count(references)
        return f"TER|{metric.get_signature()}"


@dataclass(frozen=True)
class TokenizedTer(Ter):
    """TER on text that one of BLEU's tokenisers has cut into words first."""

    tokenize: str = "char"

    def _count(self, output: Sequence[str], references: References) -> np.ndarray:
        cut = sacrebleu_with(self.tokenize).tokenizer
        cut_references = [[text and cut(text) for text in stream] for stream in references]
        return super()._count(list(map(cut, output)), cut_references)

    def signature(self, references: References) -> str:
        return super().signature(references).replace("TER|", f"TER|pretok:{self.tokenize}|")


def ter_for(references: Sequence[str]) -> Ter:
    """The TER that finds the words in the script of these references."""
    tokenizer = tokenizer_before_ter(references)
    return TokenizedTer(tokenize=tokenizer) if tokenizer else Ter(is_unspaced(references))
