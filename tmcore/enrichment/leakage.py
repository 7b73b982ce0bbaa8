"""Keeps a training pair's own translation out of its enrichment, or the model would learn to copy it."""

import unicodedata

import numpy as np
import regex
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from tmcore.corpus.model import Pairs
from tmcore.retrieval.cover import Covers

_NOT_A_WORD = regex.compile(r"\W+")


class LeakageGuard:
    """Sentences are compared without their case, spacing and punctuation."""

    def __init__(self, train: Pairs) -> None:
        self.targets = [_bare(sentence) for sentence in train.target]
        self.groups = _groups([_bare(sentence) for sentence in train.source], self.targets)

    def without_answers(self, covers: Covers) -> Covers:
        """Drop the matches of a training pair whose target holds its whole target, and more."""
        own = (self.targets[query] for query in covers.query.tolist())
        offered = (self.targets[entry] for entry in covers.entry.tolist())
        safe = [not answer or answer not in text for answer, text in zip(own, offered, strict=True)]
        return covers.only(np.array(safe, bool))


def _bare(sentence: str) -> str:
    return _NOT_A_WORD.sub("", unicodedata.normalize("NFKC", sentence).casefold()) or sentence.strip()


def _groups(sources: list[str], targets: list[str]) -> np.ndarray:
    """A number for each pair, shared by pairs that have a sentence in common, directly or through others.

    Either side counts, since a paraphrase of the source with the same target gives the answer away too.
    """
    numbers: dict[str, int] = {}
    links = [
        (pair, len(sources) + numbers.setdefault(sentence, len(numbers)))
        for side in (sources, targets)
        for pair, sentence in enumerate(side)
        if sentence
    ]
    ends = np.array(links, np.int64).reshape(-1, 2).T
    graph = coo_array((np.ones(len(links)), tuple(ends)), shape=(len(sources) + len(numbers),) * 2)
    return connected_components(graph, directed=False)[1][: len(sources)].astype(np.int32)
