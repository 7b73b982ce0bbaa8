"""Two texts that should run line for line: the sides of a split, or an output and the reference."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tmcore.corpus.checks.finding import Example, Finding, example
from tmcore.corpus.model import EXAMPLES, Corpus, Pairs, Part

NEVER = 2.0  # as a share of the lines from which to warn


def hashes(texts: Sequence[str]) -> np.ndarray:
    """Stand-ins for the texts, without their outer spaces, so that numpy can compare and sort them."""
    return np.fromiter(map(hash, map(str.strip, texts)), np.int64, len(texts))


def _lengths(texts: Sequence[str]) -> np.ndarray:
    return np.fromiter(map(len, map(str.strip, texts)), np.int32, len(texts))


def spread(texts: Sequence[str], count: int) -> Sequence[str]:
    """About `count` lines from all over the text."""
    return texts[:: max(1, len(texts) // count)]


@dataclass
class Aligned:
    name: str
    pairs: Pairs

    @cached_property
    def lengths(self) -> tuple[np.ndarray, np.ndarray]:
        return _lengths(self.pairs.source), _lengths(self.pairs.target)

    @cached_property
    def hashes(self) -> tuple[np.ndarray, np.ndarray]:
        return hashes(self.pairs.source), hashes(self.pairs.target)

    @cached_property
    def pair_hashes(self) -> np.ndarray:
        return self.hashes[0] * 1_000_003 + self.hashes[1]

    @cached_property
    def filled(self) -> np.ndarray:
        return (self.lengths[0] > 0) & (self.lengths[1] > 0)

    def parts(self) -> Iterator[tuple[str, slice]]:
        """Each file's share, and a name for it."""
        start = 0
        for part in self.pairs.parts if len(self.pairs.parts) > 1 else ():
            yield f"{self.name} ({part.file})", slice(start, start + part.count)
            start += part.count
        if not start:
            yield self.name, slice(0, len(self.pairs))

    def examples(self, rows: Sequence[int] | np.ndarray) -> tuple[Example, ...]:
        pairs = self.pairs
        return tuple(example(*pairs.origin(r), pairs.source[r], pairs.target[r]) for r in rows[:EXAMPLES])

    def report(self, kind: str, rows: np.ndarray, what: str, warn_from: float = NEVER) -> Iterator[Finding]:
        """Yield a finding if there are any rows. It is a warning from a share of `warn_from`."""
        if len(rows):
            message = f"{len(rows):,} of {len(self.pairs):,} {what}"
            warning = len(rows) >= warn_from * len(self.pairs)
            yield Finding(kind, self.name, len(rows), message, self.examples(rows), warning)


def aligned_output(corpus: Corpus, system: str) -> Aligned:
    """The test sources beside a system's output."""
    output = corpus.systems[system]
    return Aligned(system, Pairs(corpus.test.source, output, (Part(system, len(output)),)))
