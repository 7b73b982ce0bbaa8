"""Intervals and paired tests, by resampling sufficient statistics.

Every system sees the same seeded resamples, and a tie counts as at least as extreme, so identical
systems get p = 1.
"""

from collections.abc import Callable, Sequence

import numpy as np

from tmcore.metrics.base import Metric

_WEIGHTS_PER_BATCH = 2_000_000
_TIE = 1e-9


def _weighted_sums(
    statistics: Sequence[np.ndarray], draws: int, weights: Callable[[int], np.ndarray]
) -> np.ndarray:
    """[system, draw, statistic]: sums over sentences under random weights, drawn in batches."""
    joined = np.hstack(statistics, dtype=np.float64)
    batch = max(1, _WEIGHTS_PER_BATCH // len(joined))
    sums = [weights(min(batch, draws - done)).astype(np.float64) @ joined for done in range(0, draws, batch)]
    return np.vstack(sums).reshape(draws, len(statistics), -1).swapaxes(0, 1)


def bootstrap_scores(metric: Metric, statistics: Sequence[np.ndarray], samples: int, seed: int) -> np.ndarray:
    """[system, sample]: corpus scores on test sets drawn with replacement."""
    random, sentences = np.random.default_rng(seed), len(statistics[0])

    def times_drawn(rows: int) -> np.ndarray:
        drawn = random.integers(sentences, size=(rows, sentences)) + sentences * np.arange(rows)[:, None]
        return np.bincount(drawn.ravel(), minlength=rows * sentences).reshape(rows, sentences)

    return np.array([metric.scores(sums) for sums in _weighted_sums(statistics, samples, times_drawn)])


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
    random = np.random.default_rng(seed)
    swapped = _weighted_sums(
        [system - baseline for system in systems],
        trials,
        lambda rows: random.integers(2, size=(rows, len(baseline)), dtype=bool),
    )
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
