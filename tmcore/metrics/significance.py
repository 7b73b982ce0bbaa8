"""Intervals and paired tests, by resampling sufficient statistics.

Every system sees the same seeded resamples, and a tie counts as at least as extreme, so identical
systems get p = 1.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain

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


def _products(weights: Iterable[np.ndarray], columns: np.ndarray) -> np.ndarray:
    """[column, draw]: sums over sentences under batches of whole [draw, sentence] weights."""
    is_small = columns.dtype.kind == "i" and int(np.abs(columns).max()) * columns.shape[1] < _EXACT_IN_FLOAT32
    values: np.ndarray = columns.astype(np.float32 if is_small else np.float64)
    return np.hstack([values @ batch.astype(values.dtype, copy=False).T for batch in weights])


@lru_cache(maxsize=4)
def _kept(
    draw: Draw, sentences: int, draws: int, seed: int
) -> tuple[list[np.ndarray], dict[bytes, np.ndarray]]:
    """The weights, and a place for the sums under them. Each metric and baseline uses the same weights."""
    return [batch.astype(np.float32) for batch in draw(sentences, draws, seed)], {}


def _weighted_sums(
    statistics: Sequence[np.ndarray], draw: Draw, draws: int, seed: int
) -> Iterator[np.ndarray]:
    """For each system, [draw, statistic]: the sums of its statistics under the drawn weights.

    Each distinct column is summed once. Many are shared, such as the references' lengths among systems, and
    the character counts between chrF and chrF++.
    """
    sentences = len(statistics[0])
    weights: Iterable[np.ndarray] = draw(sentences, draws, seed)
    kept: dict[bytes, np.ndarray] = {}
    if sentences * draws <= _MAX_KEPT_WEIGHTS:
        weights, kept = _kept(draw, sentences, draws, seed)
    by_system = [np.ascontiguousarray(each.T) for each in statistics]
    keys = [[column.dtype.char.encode() + column.tobytes() for column in each] for each in by_system]
    sums = kept.copy()
    columns = zip(chain(*keys), chain(*by_system), strict=True)
    if missing := {key: column for key, column in columns if key not in sums}:
        new = dict(zip(missing, _products(weights, np.array(list(missing.values()))), strict=True))
        sums |= new
        if (len(kept) + len(new)) * (sentences + draws) > _MAX_KEPT_WEIGHTS // 2:
            kept.clear()
        kept |= new
    for own in keys:
        yield np.array([sums[key] for key in own]).T.astype(np.float64, "C")


def bootstrap_scores(metric: Metric, statistics: Sequence[np.ndarray], samples: int, seed: int) -> np.ndarray:
    """[system, sample]: corpus scores on test sets drawn with replacement."""
    return np.array([metric.scores(sums) for sums in _weighted_sums(statistics, _times_drawn, samples, seed)])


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
    swapped = _weighted_sums([baseline, *systems], _swaps, trials, seed)
    of_baseline, baseline_score, p_values = next(swapped), metric.corpus_score(baseline), []
    for system, of_system in zip(systems, swapped, strict=True):
        moved = of_system - of_baseline
        simulated = metric.scores(system.sum(axis=0) - moved) - metric.scores(baseline.sum(axis=0) + moved)
        p_values.append(_share_as_extreme(simulated, metric.corpus_score(system) - baseline_score))
    return p_values


def holm(p_values: Sequence[float]) -> np.ndarray:
    """p-values corrected for testing them all."""
    order = np.argsort(p_values)
    corrected = np.empty(len(order))
    corrected[order] = np.maximum.accumulate(np.array(p_values)[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1)
