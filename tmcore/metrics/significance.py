"""Intervals and paired tests, by resampling sufficient statistics.

Every system sees the same seeded resamples, and a tie counts as at least as extreme, so identical
systems get p = 1.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np

from tmcore.metrics.base import Metric

Draw = Callable[[int, int, int], Iterator[np.ndarray]]  # from sentences, draws and a seed to weights

_WEIGHTS_PER_BATCH = 2_000_000
_MAX_KEPT_WEIGHTS = 8_000_000
_EXACT_IN_FLOAT32 = 2**24  # whole numbers under this add up without rounding, at twice float64's speed
_TIE = 1e-9


def _batch_sizes(draws: int, sentences: int) -> list[int]:
    batch = max(1, _WEIGHTS_PER_BATCH // sentences)
    return [min(batch, draws - done) for done in range(0, draws, batch)]


def _weighted_sums(statistics: Sequence[np.ndarray], weights: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    """For each system, [draw, statistic]: its sums under batches of whole [draw, sentence] weights."""
    columns = np.vstack([each.T for each in statistics])
    # Many columns are the same for every system, such as the references' lengths.
    numbers: dict[bytes, int] = {}
    same_as = [numbers.setdefault(column.tobytes(), len(numbers)) for column in columns]
    distinct = columns[np.unique(same_as, return_index=True)[1]]
    is_small = distinct.dtype.kind == "i" and np.abs(distinct).max() * distinct.shape[1] < _EXACT_IN_FLOAT32
    kind = np.float32 if is_small else np.float64
    values: np.ndarray = distinct.T.astype(kind)
    sums = np.vstack([batch.astype(kind, copy=False) @ values for batch in weights])
    for own in np.reshape(same_as, (len(statistics), -1)):
        yield sums.take(own, axis=1).astype(np.float64)


def _times_drawn(sentences: int, samples: int, seed: int) -> Iterator[np.ndarray]:
    """Batches of [sample, sentence]: how often a sentence is in a test set drawn with replacement."""
    random = np.random.default_rng(seed)
    for rows in _batch_sizes(samples, sentences):
        drawn = random.integers(sentences, size=(rows, sentences))
        drawn += sentences * np.arange(rows)[:, None]
        yield np.bincount(drawn.ravel(), minlength=rows * sentences).reshape(rows, sentences)


def _swaps(sentences: int, trials: int, seed: int) -> Iterator[np.ndarray]:
    """Batches of [trial, sentence]: whether a sentence changes sides."""
    random = np.random.default_rng(seed)
    for rows in _batch_sizes(trials, sentences):
        yield random.integers(2, size=(rows, sentences), dtype=bool)


@lru_cache(maxsize=4)
def _kept_weights(draw: Draw, sentences: int, draws: int, seed: int) -> list[np.ndarray]:
    return [batch.astype(np.float32) for batch in draw(sentences, draws, seed)]


def _weights(draw: Draw, sentences: int, draws: int, seed: int) -> Iterable[np.ndarray]:
    """Drawing takes as long as summing, and a study asks for the same draws for each metric and baseline."""
    if sentences * draws > _MAX_KEPT_WEIGHTS:
        return draw(sentences, draws, seed)
    return _kept_weights(draw, sentences, draws, seed)


def bootstrap_scores(metric: Metric, statistics: Sequence[np.ndarray], samples: int, seed: int) -> np.ndarray:
    """[system, sample]: corpus scores on test sets drawn with replacement."""
    weights = _weights(_times_drawn, len(statistics[0]), samples, seed)
    return np.array([metric.scores(sums) for sums in _weighted_sums(statistics, weights)])


def interval(samples: np.ndarray) -> np.ndarray:
    """[2, ...]: the 95% percentile interval along the last axis."""
    return np.percentile(samples, [2.5, 97.5], axis=-1)


def _share_as_extreme(simulated: np.ndarray, observed: float) -> float:
    return float((np.sum(~(np.abs(simulated) < abs(observed) - _TIE)) + 1) / (len(simulated) + 1))


def bootstrap_p(deltas: np.ndarray, observed: float, differing_sentences: int) -> float:
    """Two-sided, from resampled differences moved to a mean of zero."""
    # A handful of differing sentences proves little, however steady their resamples are.
    exact_minimum = min(1.0, 2.0 ** (1 - differing_sentences))
    return max(_share_as_extreme(deltas - observed, observed), exact_minimum)


def randomisation_p(
    metric: Metric, systems: Sequence[np.ndarray], baseline: np.ndarray, trials: int, seed: int
) -> list[float]:
    """Two-sided approximate randomisation: swap each sentence between system and baseline at random."""
    swaps = _weights(_swaps, len(baseline), trials, seed)
    swapped = _weighted_sums([system - baseline for system in systems], swaps)
    return [
        _share_as_extreme(
            metric.scores(system.sum(axis=0) - moved) - metric.scores(baseline.sum(axis=0) + moved),
            metric.corpus_score(system) - metric.corpus_score(baseline),
        )
        for system, moved in zip(systems, swapped, strict=True)
    ]


def holm(p_values: Sequence[float]) -> np.ndarray:
    """p-values corrected for testing them all."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1)
