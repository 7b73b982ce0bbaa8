"""Sentences as flat arrays of token ids, and batches of them that need little padding."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from tmcore.nmt.tokens import PAD

_POOL_BATCHES = 200  # sorted together: more means less padding, fewer means more varied batches
_MAX_SOURCE_TOKENS = 32_768  # these two bound the memory of a batch of long sentences
_MAX_TARGET_TOKENS = 4_096


@dataclass(frozen=True)
class Sentences:
    ids: np.ndarray
    offsets: np.ndarray

    @classmethod
    def of(cls, sentences: Iterable[list[int]]) -> Sentences:
        ids: list[int] = []
        offsets = [0]
        for sentence in sentences:
            ids += sentence
            offsets.append(len(ids))
        return cls(np.array(ids, np.int32), np.array(offsets))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def padded(self, rows: np.ndarray) -> np.ndarray:
        """[rows, longest], padded on the right."""
        starts, ends = self.offsets[rows, None], self.offsets[rows + 1, None]
        positions = starts + np.arange((ends - starts).max())
        return np.where(positions < ends, self.ids.take(positions, mode="clip"), PAD).astype(np.int64)


Parallel = tuple[Sentences, Sentences]  # sources and their targets


def by_length(
    source_lengths: np.ndarray, target_lengths: np.ndarray, size: int, scale: int = 1
) -> list[np.ndarray]:
    """Every row once, in batches of at most `size` that are alike in length on both sides.

    `scale` multiplies the size, and the number of tokens that a batch may have.
    """
    # Source lengths run up, then down, so that a batch that spans two target lengths is still even.
    order = np.lexsort((np.where(target_lengths % 2, source_lengths, -source_lengths), target_lengths))
    batches = []
    while len(order):
        rows = order[: size * scale]
        counts = np.arange(1, len(rows) + 1)
        fits = (counts * np.maximum.accumulate(source_lengths[rows]) <= _MAX_SOURCE_TOKENS * scale) & (
            counts * target_lengths[rows] <= _MAX_TARGET_TOKENS * scale
        )
        batch, order = np.split(order, [max(1, fits.sum())])
        batches.append(batch)
    return batches


def shuffled(
    source: Sentences, target: Sentences, size: int, random: np.random.Generator
) -> list[np.ndarray]:
    """One pass over the pairs: batches of like lengths, in random order."""
    source_lengths, target_lengths = source.lengths, target.lengths
    order = random.permutation(len(source))
    pools = np.split(order, range(size * _POOL_BATCHES, len(order), size * _POOL_BATCHES))
    batches = [
        pool[rows] for pool in pools for rows in by_length(source_lengths[pool], target_lengths[pool], size)
    ]
    return [batches[number] for number in random.permutation(len(batches))]
