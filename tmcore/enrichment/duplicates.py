"""Which training pairs count as the same, and so may not enrich each other."""

import unicodedata

import numpy as np
import regex
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from tmcore.corpus.model import Pairs
from tmcore.retrieval.cover import UNUSABLE

_NOT_A_WORD = regex.compile(r"\W+")


def duplicate_groups(pairs: Pairs) -> np.ndarray:
    """A number for each pair, shared by pairs that have a sentence in common, directly or through others.

    Either side counts, since a paraphrase of the source with the same target gives the answer away too.
    Case, spacing and punctuation do not count.
    """
    numbers: dict[str, int] = {}
    links = [
        (pair, len(pairs) + numbers.setdefault(_bare(sentence), len(numbers)))
        for side in (pairs.source, pairs.target)
        for pair, sentence in enumerate(side)
        if sentence.strip()
    ]
    ends = np.array(links, np.int64).reshape(-1, 2).T
    graph = coo_array((np.ones(len(links)), tuple(ends)), shape=(len(pairs) + len(numbers),) * 2)
    return connected_components(graph, directed=False)[1][: len(pairs)]


def retrievable_groups(pairs: Pairs, groups: np.ndarray) -> np.ndarray:
    """The groups of pairs as memory entries: one with an empty side has nothing to offer."""
    whole = [
        bool(source.strip() and target.strip())
        for source, target in zip(pairs.source, pairs.target, strict=True)
    ]
    return np.where(whole, groups, UNUSABLE).astype(np.int32)


def _bare(sentence: str) -> str:
    return _NOT_A_WORD.sub("", unicodedata.normalize("NFKC", sentence).casefold())
