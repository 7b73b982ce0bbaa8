"""The similarities that a search can maximise."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from tmcore.errors import InputError, check_choice
from tmcore.metrics.options import MetricOptions
from tmcore.metrics.overlap import Bleu, ChrF, overlap_metric
from tmcore.metrics.symbols import WORDS_AND_MARKS, Symbols, Vocabulary, lowercased_words
from tmcore.retrieval import scan
from tmcore.retrieval.options import MATCHER_LABELS
from tmcore.retrieval.subsequence import subsequence_lengths

# Exact scores for candidate pairs, from their queries, entries, match counts and each query's floor.
# A pair that cannot pass the floor, a share from 0 to 1, may get 0 instead.
Scorer = Callable[[np.ndarray, np.ndarray, np.ndarray, np.ndarray], np.ndarray]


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

        def score(query: np.ndarray, entry: np.ndarray, matches: np.ndarray, _: np.ndarray) -> np.ndarray:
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
        encoded = lowercased_words(segments, WORDS_AND_MARKS, vocabulary)
        if len(vocabulary) > 0x10FFFF:
            raise InputError("Edit matching takes at most 1,114,111 distinct words in the queries.")
        return [encoded]

    def scorer(self, queries: list[Symbols], entries: list[Symbols]) -> Scorer:
        asked, offered = _as_strings(queries[0]), _as_strings(entries[0])
        asked_lengths, offered_lengths = queries[0].lengths, entries[0].lengths
        scratch = np.zeros(max(side[0].values.max(initial=0) for side in (queries, entries)) + 1, np.uint32)

        def score(query: np.ndarray, entry: np.ndarray, _: np.ndarray, floors: np.ndarray) -> np.ndarray:
            longer = np.maximum(asked_lengths[query], offered_lengths[entry])
            # An edit script keeps at most a common subsequence, which is far quicker to find.
            most_kept = subsequence_lengths(queries[0], entries[0], query, entry, scratch)
            hopeful = np.flatnonzero(most_kept > floors[query] * longer)
            distances = longer.copy()
            distances[hopeful] = cpdist(
                asked[query[hopeful]].tolist(), offered[entry[hopeful]].tolist(), scorer=Levenshtein.distance
            )
            scores = 100 * (longer - distances) / longer
            if self.min_run > 1 or self.min_run_ratio:
                for pair in hopeful[scores[hopeful] >= self.threshold]:
                    scores[pair] *= self._shares_run(asked[query[pair]], offered[entry[pair]])
            return scores

        return score

    def _shares_run(self, query: str, entry: str) -> bool:
        needed = max(min(self.min_run, len(query)), int(self.min_run_ratio * len(query)))
        return SequenceMatcher(None, query, entry, autojunk=False).find_longest_match().size >= needed


Matcher = OverlapMatcher | EditMatcher


def _as_strings(text: Symbols) -> np.ndarray:
    """One character a word, which is the form that RapidFuzz reads fastest."""
    joined = text.values.tobytes().decode("utf-32-le", "surrogatepass")
    return np.array([joined[start:end] for start, end in pairwise(text.offsets.tolist())], object)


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
