"""chrF, chrF++ and BLEU: sacrebleu's tokenisers and signatures over compiled n-gram counts."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import sacrebleu

from tmcore.errors import InputError
from tmcore.metrics import formulas
from tmcore.metrics.base import Metric, References, reference_count
from tmcore.metrics.cutting import words_of_13a, words_of_chrf
from tmcore.metrics.ngrams import clipped_matches, ngram_totals
from tmcore.metrics.options import MetricOptions
from tmcore.metrics.symbols import AT_SPACES, Symbols, Vocabulary, characters, words
from tmcore.parallel import run_jobs

_SEGMENTS_PER_JOB = 3000  # few enough for their arrays to stay in the processor's cache


class OverlapMetric(Metric):
    """Counts n-grams in one or two streams of symbols: characters, words or both.

    One score comes from sacrebleu's own formula, so that a cached study need not start numba.
    """

    @property
    @abstractmethod
    def orders(self) -> tuple[int, ...]:
        """The highest order of each stream."""

    @abstractmethod
    def encode(self, segments: Sequence[str], vocabulary: Vocabulary | None) -> list[Symbols]:
        """A vocabulary is needed only to give words the same numbers in several calls."""

    @abstractmethod
    def _count(self, streams: list[Symbols], hypotheses: np.ndarray, references: np.ndarray) -> np.ndarray:
        """Counts for each segment `hypotheses[output, sentence]` against `references[:, sentence]`."""

    def statistics(
        self, outputs: Mapping[str, Sequence[str]], references: References
    ) -> dict[str, np.ndarray]:
        # Repeating the first reference in place of a missing one changes no count.
        first = references[0]
        filled = [[a if b is None else b for a, b in zip(first, extra, strict=True)] for extra in references]
        columns = [*filled, *outputs.values()]
        step = max(1, _SEGMENTS_PER_JOB // len(columns))
        jobs = (
            ([column[i : i + step] for column in columns], len(filled)) for i in range(0, len(first), step)
        )
        counts = np.concatenate(list(run_jobs(self._count_columns, jobs)), axis=1, dtype=np.int32)
        return dict(zip(outputs, counts, strict=True))

    def _count_columns(self, columns: list[Sequence[str]], reference_columns: int) -> np.ndarray:
        streams = self.encode([segment for column in columns for segment in column], None)
        segments = np.arange(len(columns) * len(columns[0])).reshape(len(columns), -1)
        return self._count(streams, segments[reference_columns:], segments[:reference_columns])

    def totals(self, streams: list[Symbols]) -> np.ndarray:
        return np.hstack([ngram_totals(s.lengths, n) for s, n in zip(streams, self.orders, strict=True)])

    def _matches(self, streams: list[Symbols], hypotheses: np.ndarray, references: np.ndarray) -> np.ndarray:
        by_stream = zip(streams, self.orders, strict=True)
        return np.dstack(
            [clipped_matches(text, orders, hypotheses, references) for text, orders in by_stream]
        )


@dataclass(frozen=True)
class ChrF(OverlapMetric):
    char_order: int = 6
    word_order: int = 0
    beta: float = 2
    lowercase: bool = False

    @property
    def orders(self) -> tuple[int, ...]:
        return tuple(filter(None, [self.char_order, self.word_order]))

    def encode(self, segments: Sequence[str], vocabulary: Vocabulary | None) -> list[Symbols]:
        if self.lowercase:
            segments = list(map(str.lower, segments))
        streams = [characters(segments)] if self.char_order else []
        if self.word_order:
            streams.append(words_of_chrf(segments, vocabulary))
        return streams

    def _count(self, streams: list[Symbols], hypotheses: np.ndarray, references: np.ndarray) -> np.ndarray:
        totals = self.totals(streams)
        by_reference = []
        for reference in references:
            wanted = np.broadcast_to(totals[reference], (len(hypotheses), *totals[reference].shape))
            matches = self._matches(streams, hypotheses, reference[None])
            by_reference.append(np.dstack([totals[hypotheses] * (wanted > 0), wanted, matches]))
        if len(by_reference) == 1:
            return by_reference[0]
        counts = np.stack(by_reference)
        scores = self.scores(counts.reshape(-1, counts.shape[-1])).reshape(*counts.shape[:-1], 1)
        return np.take_along_axis(counts, scores.argmax(axis=0, keepdims=True), axis=0)[0]

    def statistics_with_words(
        self,
        of_characters: Mapping[str, np.ndarray],
        outputs: Mapping[str, Sequence[str]],
        reference: Sequence[str],
    ) -> dict[str, np.ndarray]:
        """Return chrF++'s statistics against one reference, given those of plain chrF."""
        statistics = {}
        for name, of_words in replace(self, char_order=0).statistics(outputs, [reference]).items():
            parts = [each.reshape(len(reference), 3, -1) for each in (of_characters[name], of_words)]
            statistics[name] = np.concatenate(parts, axis=2).reshape(len(reference), -1)
        return statistics

    def scores(self, sums: np.ndarray) -> np.ndarray:
        scores = np.empty(len(sums))
        formulas.chrf_scores(np.ascontiguousarray(sums, np.float64), float(self.beta), scores)
        return scores

    def corpus_score(self, statistics: np.ndarray) -> float:
        by_order = statistics.sum(axis=0).reshape(3, -1).T.ravel().tolist()
        return sacrebleu.CHRF(self.char_order, self.word_order, self.beta)._compute_f_score(by_order)  # type: ignore[arg-type]

    def signature(self, references: References) -> str:
        metric = sacrebleu.CHRF(self.char_order, self.word_order, lowercase=self.lowercase)
        metric.num_refs = reference_count(references)
        return f"chrF{self.beta:g}{'+' * self.word_order}|{metric.get_signature()}"


@dataclass(frozen=True)
class Bleu(OverlapMetric):
    tokenize: str = "13a"
    max_order: int = 4
    lowercase: bool = False

    @property
    def orders(self) -> tuple[int, ...]:
        return (self.max_order,)

    def encode(self, segments: Sequence[str], vocabulary: Vocabulary | None) -> list[Symbols]:
        if self.lowercase:
            segments = list(map(str.lower, segments))
        if self.tokenize == "13a":
            return [words_of_13a(segments, vocabulary)]
        tokenizer = sacrebleu_with(self.tokenize).tokenizer
        cut = [tokenizer(segment.rstrip()) for segment in segments]
        return [words(cut, AT_SPACES, Vocabulary() if vocabulary is None else vocabulary)]

    def _count(self, streams: list[Symbols], hypotheses: np.ndarray, references: np.ndarray) -> np.ndarray:
        totals, lengths = self.totals(streams), streams[0].lengths
        excess = lengths[references][:, None] - lengths[hypotheses]
        closest = np.argmin(2 * np.abs(excess) + (excess > 0), axis=0)  # the shorter of two equally close
        reference = np.take_along_axis(references, closest, axis=0)
        matches = self._matches(streams, hypotheses, references)
        return np.dstack([totals[hypotheses], totals[reference], matches])

    def scores(self, sums: np.ndarray, effective_order: bool = False) -> np.ndarray:
        scores = np.empty(len(sums))
        formulas.bleu_scores(np.ascontiguousarray(sums, np.float64), effective_order, scores)
        return scores

    def corpus_score(self, statistics: np.ndarray) -> float:
        totals, reference, matches = statistics.sum(axis=0).reshape(3, -1).tolist()
        formula = sacrebleu.BLEU.compute_bleu
        return formula(matches, totals, totals[0], reference[0], "exp", max_ngram_order=self.max_order).score

    def sentence_scores(self, statistics: np.ndarray) -> np.ndarray:
        return self.scores(statistics, effective_order=True)

    def signature(self, references: References) -> str:
        settings = vars(sacrebleu_with(self.tokenize)) | {"lowercase": self.lowercase}
        signature = sacrebleu.metrics.bleu.BLEUSignature(settings | {"num_refs": reference_count(references)})
        return f"BLEU{'' if self.max_order == 4 else f'-{self.max_order}'}|{signature}"


def overlap_metric(name: str, options: MetricOptions, tokenize: str) -> ChrF | Bleu:
    if name == "bleu":
        return Bleu(tokenize, options.bleu_order, options.lowercase)
    word_order = options.word_order if name == "chrf++" else 0
    return ChrF(options.char_order, word_order, float(options.beta), options.lowercase)


@cache
def sacrebleu_with(tokenize: str) -> sacrebleu.BLEU:
    try:
        return sacrebleu.BLEU(tokenize=tokenize)
    except (RuntimeError, ImportError) as error:
        raise InputError(
            f"The {tokenize} tokeniser is not installed. {' '.join(str(error).split())}"
        ) from error
