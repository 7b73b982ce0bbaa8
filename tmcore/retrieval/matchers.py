"""The similarities that a search can maximise."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from tmcore.errors import InputError, check_choice
from tmcore.languages import WORD
from tmcore.metrics.ngrams import ngram_totals
from tmcore.metrics.options import MetricOptions
from tmcore.metrics.overlap import Bleu, ChrF, overlap_metric
from tmcore.metrics.symbols import Symbols, words
from tmcore.retrieval import scan
from tmcore.retrieval.options import MATCHER_LABELS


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

    def encode(self, segments: Sequence[str], vocabulary: dict[str, int], learn: bool) -> list[Symbols]:
        return self.metric.encode(segments, vocabulary, learn)

    def scores(
        self, queries: list[Symbols], entries: list[Symbols], pairs: np.ndarray, matches: np.ndarray
    ) -> np.ndarray:
        totals = [
            ngram_totals(stream.offsets[segments + 1] - stream.offsets[segments], orders)
            for side, segments in ((entries, pairs[:, 1]), (queries, pairs[:, 0]))
            for stream, orders in zip(side, self.orders, strict=True)
        ]
        return self.metric.sentence_scores(np.hstack([*totals, matches], dtype=np.float64))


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

    def encode(self, segments: Sequence[str], vocabulary: dict[str, int], learn: bool) -> list[Symbols]:
        encoded = words(segments, _lowercased_words, vocabulary, learn)
        if len(vocabulary) > 0x10FFFF:
            raise InputError("Edit matching takes at most 1,114,111 distinct words in the queries.")
        return [encoded]

    def scores(
        self, queries: list[Symbols], entries: list[Symbols], pairs: np.ndarray, matches: np.ndarray
    ) -> np.ndarray:
        asked, offered = queries[0].take(pairs[:, 0]), entries[0].take(pairs[:, 1])
        left, right = _as_strings(asked), _as_strings(offered)
        longer = np.maximum(asked.lengths, offered.lengths)
        scores = 100 * (longer - cpdist(left, right, scorer=Levenshtein.distance)) / longer
        if self.min_run > 1 or self.min_run_ratio:
            for pair in np.flatnonzero(scores >= self.threshold):
                scores[pair] *= self._shares_run(left[pair], right[pair])
        return scores

    def _shares_run(self, query: str, entry: str) -> bool:
        needed = max(min(self.min_run, len(query)), int(self.min_run_ratio * len(query)))
        return SequenceMatcher(None, query, entry, autojunk=False).find_longest_match().size >= needed


Matcher = OverlapMatcher | EditMatcher


def _lowercased_words(run: str) -> list[str]:
    run = run.lower()
    return [run] if run.isalpha() and (run.isascii() or max(run) < "\u0800") else WORD.findall(run)


def _as_strings(text: Symbols) -> list[str]:
    """One character a word, which is the form that RapidFuzz reads fastest."""
    joined = text.values.tobytes().decode("utf-32-le", "surrogatepass")
    return [joined[start:end] for start, end in pairwise(text.offsets.tolist())]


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
