"""Which test lines leak from train or dev, and the corpus without them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np

from tmcore.analysis.memories import SIDES, Memories
from tmcore.corpus import Corpus, Pairs
from tmcore.corpus.model import Part
from tmcore.retrieval.search import Matches

NEAR = 90.0  # chrF


def nearest_entries(memories: Memories) -> Matches:
    """[test line, candidate]: the closest entries by chrF in the largest memory, on either side."""
    found = [memories.matches(memories.names[-1], side, memories.matcher(side, "chrf")) for side in SIDES]
    return Matches(np.hstack([each.score for each in found]), np.hstack([each.index for each in found]))


def unleaked_rows(memories: Memories, near: float = NEAR) -> np.ndarray:
    """The positions of the test lines that no memory holds, exactly or with a chrF of at least `near`."""
    if not memories.names or not memories.corpus.has_test:
        return np.arange(len(memories.corpus.test))
    found = nearest_entries(memories)
    return np.flatnonzero(~np.any((found.score >= near) & (found.index >= 0), axis=1))


def with_test_rows(corpus: Corpus, rows: Sequence[int]) -> Corpus:
    """The corpus with only these rows of the test set, and of everything that runs beside it."""

    def kept(values: Any) -> Any:
        if isinstance(values, dict):
            return {name: kept(each) for name, each in values.items()}
        return [values[row] for row in rows]

    test, parts = corpus.test, []
    for file, origins in groupby(map(test.origin, rows), lambda origin: origin[0]):
        lines = [line for _, line in origins]
        parts.append(Part(file, len(lines), lines))
    return replace(
        corpus,
        test=Pairs(kept(test.source), kept(test.target), tuple(parts), test.notes),
        extra_references=list(map(kept, corpus.extra_references)),
        **{name: kept(getattr(corpus, name)) for name in ("systems", "labels", "own_scores", "ratings")},
    )
