"""The similarities that a search can maximise."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

import numpy as np

from tmcore.errors import InputError, check_choice
from tmcore.metrics.cutting import lowercased_words_and_marks
from tmcore.metrics.options import MetricOptions
from tmcore.metrics.overlap import Bleu, ChrF, overlap_metric
from tmcore.metrics.symbols import Symbols, Vocabulary
from tmcore.retrieval import scan
from tmcore.retrieval.edits import edit_distances
from tmcore.retrieval.options import MATCHER_LABELS

# Exact scores for candidate pairs, from their queries, entries and match counts.
Scorer = Callable[[np.ndarray, np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class OverlapMatcher:
    """Sentence chrF or BLEU, with the entry as hypothesis and the query as reference."""

    metric: ChrF | Bleu
    threshold: float = 0

    @property
    def orders(self) -> tuple[int, ...]:
        return self.metric.orders

    @property
    def screen(self) -> tuple[int, float]:
        return (scan.CHRF, float(self.metric.beta)) if isinstance(self.metric, ChrF) else (scan.BLEU, 0.0)

    @property
    def signature(self) -> str:
        sentence_level = self.metric.signature([[""]]).replace("|nrefs:1", "").replace("eff:no", "eff:yes")
        return f"{sentence_level}|threshold:{self.threshold:g}"

    def encode(self, segments: Sequence[str], vocabulary: Vocabulary) -> list[Symbols]:
        return self.metric.encode(segments, vocabulary)

    def scorer(self, queries: list[Symbols], entries: list[Symbols]) -> Scorer:
        asked, offered = self.metric.totals(queries), self.metric.totals(entries)

        def score(query: np.ndarray, entry: np.ndarray, matches: np.ndarray) -> np.ndarray:
            counts = [offered.take(entry, axis=0), asked.take(query, axis=0), matches]
            return self.metric.sentence_scores(np.hstack(counts, dtype=np.float64))

        return score


@dataclass(frozen=True)
class EditMatcher:
    """100 * (1 - word edits / words in the longer side), on lower-cased words and punctuation marks.

    A match must also share a run of `min_run` words, and of `min_run_ratio` times the query's length.
    """

    threshold: float = 0
    min_run: int = 1
    min_run_ratio: float = 0
    orders = (1,)
    screen = (scan.EDIT, 0.0)

    @property
    def signature(self) -> str:
        return f"edit|case:lc|run:{self.min_run}|ratio:{self.min_run_ratio:g}|threshold:{self.threshold:g}"

    def encode(self, segments: Sequence[str], vocabulary: Vocabulary) -> list[Symbols]:
        return [lowercased_words_and_marks(segments, vocabulary)]

    def scorer(self, queries: list[Symbols], entries: list[Symbols]) -> Scorer:
        (asked,), (offered,) = queries, entries
        asked_lengths, offered_lengths = asked.lengths, offered.lengths
        scratch = np.zeros(max(side.values.max(initial=0) for side in (asked, offered)) + 1, np.uint32)

        def score(query: np.ndarray, entry: np.ndarray, _: np.ndarray) -> np.ndarray:
            longer = np.maximum(asked_lengths[query], offered_lengths[entry])
            scores = 100 * (longer - edit_distances(asked, offered, query, entry, scratch)) / longer
            if self.min_run > 1 or self.min_run_ratio:
                for pair in np.flatnonzero(scores >= self.threshold):
                    scores[pair] *= self._shares_run(asked.segment(query[pair]), offered.segment(entry[pair]))
            return scores

        return score

    def _shares_run(self, query: list[int], entry: list[int]) -> bool:
        needed = max(min(self.min_run, len(query)), int(self.min_run_ratio * len(query)))
        return SequenceMatcher(None, query, entry, autojunk=False).find_longest_match().size >= needed


Matcher = OverlapMatcher | EditMatcher


def make_matcher(name: str, threshold: float | None, options: MetricOptions, tokenize: str) -> Matcher:
    """A threshold of None is the matcher's own: 80 for FuzzyMatch's default, otherwise none."""
    check_choice("matcher", name, MATCHER_LABELS)
    if threshold is not None and not 0 <= threshold <= 100:
        raise InputError(f"The threshold must be from 0 to 100, not {threshold:g}.")
    if name == "fuzzymatch-default":
        return EditMatcher(float(80 if threshold is None else threshold), min_run=3, min_run_ratio=0.3)
    if name in ("edit", "fuzzymatch-permissive"):
        return EditMatcher(float(threshold or 0))
    return OverlapMatcher(overlap_metric(name, options, tokenize), float(threshold or 0))
