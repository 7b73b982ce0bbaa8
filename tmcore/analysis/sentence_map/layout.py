"""Places sentences on a plane so that those spelt alike lie together. It needs no model of the language.

Sentences become TF-IDF vectors of character n-grams, which SVD shortens and t-SNE lays out.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from tmcore.compiled import compiled
from tmcore.metrics.ngrams import number_ngrams
from tmcore.metrics.symbols import Symbols, offsets_of

_MAX_CHARACTERS = 300  # of a sentence, so that paragraphs cost no more than sentences
_ORDERS = 4
_DIMENSIONS = 50
_POWER_STEPS = 3
_NEIGHBOURS, _PERPLEXITY = 60, 20
_PHASES = (50, 12.0, 0.5), (250, 1.0, 0.8)  # steps, exaggeration of the pull between neighbours, momentum


def lay_out(sentences: Sequence[str], seed: int) -> np.ndarray:
    """Return [sentence, 2] positions between -1 and 1."""
    random = np.random.default_rng(seed)
    if len(sentences) < 3:
        return random.uniform(-1, 1, (len(sentences), 2))
    vectors = _shortened(_ngram_vectors(sentences), random)
    positions = _descend(affinities(vectors), _first_positions(vectors, random))
    positions -= (positions.min(axis=0) + positions.max(axis=0)) / 2
    return positions / np.maximum(np.abs(positions).max(axis=0), 1e-9)


def _ngram_vectors(sentences: Sequence[str]) -> sparse.csr_array:
    """[sentence, n-gram] TF-IDF weights. Each row has length 1."""
    texts = [f" {' '.join(sentence[:_MAX_CHARACTERS].lower().split())} " for sentence in sentences]
    codes = np.frombuffer(bytearray("".join(texts).encode("utf-32-le", "surrogatepass")), np.uint32)
    text = Symbols(codes, offsets_of([len(each) for each in texts]))
    ngrams = number_ngrams(text, _ORDERS).at.T.ravel()
    counts = sparse.csr_array((np.ones(len(ngrams), np.float32), ngrams, text.offsets * _ORDERS))
    counts.sum_duplicates()
    holders = np.bincount(counts.indices)
    holders[0] = 1  # n-gram 0 stands for none
    rarity = np.log((1 + len(texts)) / holders).astype(np.float32)
    counts.data = (1 + np.log(counts.data)) * rarity[counts.indices]
    shared = counts[:, np.flatnonzero(holders > 1)]
    lengths = np.sqrt(shared.power(2).sum(axis=1))
    return sparse.diags_array(1 / np.maximum(lengths, 1e-9)) @ shared


def _shortened(vectors: sparse.csr_array, random: np.random.Generator) -> np.ndarray:
    """The rows in their main directions, by randomised SVD (Halko et al. 2011), again of length 1."""
    basis = random.standard_normal((vectors.shape[0], _DIMENSIONS + 10), np.float32)
    for _ in range(_POWER_STEPS):
        basis = np.linalg.qr(vectors @ (vectors.T @ basis)).Q
    projected = vectors.T @ basis
    squares, directions = np.linalg.eigh(projected.T @ projected)
    short = (basis @ directions * np.sqrt(np.maximum(squares, 0)))[:, ::-1][:, :_DIMENSIONS]
    return short / np.maximum(np.linalg.norm(short, axis=1, keepdims=True), 1e-9)


def affinities(vectors: np.ndarray) -> sparse.csr_array:
    """t-SNE's symmetric probabilities, over each unit vector's nearest neighbours."""
    count = len(vectors)
    k = min(_NEIGHBOURS, count - 1)
    distances = vectors @ -vectors.T
    np.fill_diagonal(distances, np.inf)
    nearest = np.argpartition(distances, k - 1, axis=1)[:, :k]
    distances = np.take_along_axis(distances, nearest, axis=1).astype(float)
    distances -= distances.min(axis=1, keepdims=True)

    wanted_entropy = np.log(k * _PERPLEXITY / _NEIGHBOURS)
    log_sharpness, step = np.full((count, 1), 3.0), 4.0
    for _ in range(14):  # bisection
        weights = np.exp(-np.exp(log_sharpness) * distances)
        weights /= weights.sum(axis=1, keepdims=True)
        entropy = -(weights * np.log(weights + 1e-300)).sum(axis=1, keepdims=True)
        log_sharpness += np.where(entropy > wanted_entropy, step, -step)
        step /= 2
    one_way = sparse.csr_array((weights.ravel(), nearest.ravel(), np.arange(count + 1) * k), (count, count))
    return ((one_way + one_way.T) / (2 * count)).astype(np.float32)


def _first_positions(vectors: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """The two principal components, with a little noise to part equal sentences."""
    centred = vectors - vectors.mean(axis=0)
    main = centred @ np.linalg.eigh(centred.T @ centred).eigenvectors[:, -2:]
    return 1e-4 * main / max(main.std(), 1e-9) + random.normal(0, 1e-6, main.shape)


def _descend(attraction: sparse.csr_array, start: np.ndarray) -> np.ndarray:
    """Gradient descent with momentum and a gain for each coordinate (van der Maaten and Hinton 2008)."""
    positions = start.astype(np.float32)
    for steps, exaggeration, momentum in _PHASES:
        velocity, gains = np.zeros_like(positions), np.ones_like(positions)
        rate = len(positions) / exaggeration / 4
        for _ in range(steps):
            slope = gradient(attraction, positions, exaggeration)
            gains = np.where(slope * velocity < 0, gains + 0.2, np.maximum(gains * 0.8, 0.01))
            velocity = momentum * velocity - rate * gains * slope
            positions += velocity
    return positions.astype(float)


def gradient(attraction: sparse.csr_array, positions: np.ndarray, exaggeration: float) -> np.ndarray:
    """The exact gradient of t-SNE's cost. For a few thousand points that is quicker than an approximation."""
    x, y = np.ascontiguousarray(positions.T)
    pull, push = np.empty_like(positions), np.empty_like(positions)
    total = _forces(x, y, attraction.indptr, attraction.indices, attraction.data, pull, push)
    return 4 * (exaggeration * pull - push / total)


def _sum_forces(
    x: np.ndarray,
    y: np.ndarray,
    starts: np.ndarray,
    neighbours: np.ndarray,
    weights: np.ndarray,
    pull: np.ndarray,
    push: np.ndarray,
) -> float:
    """Fill in each point's pull to its neighbours and push from all others. Return the summed closeness."""
    zero, one, total = np.float32(0), np.float32(1), 0.0
    for i in range(len(x)):
        across, up, closeness_sum = zero, zero, zero
        for j in range(len(x)):
            dx, dy = x[i] - x[j], y[i] - y[j]
            closeness = one / (one + dx * dx + dy * dy)
            closeness_sum += closeness
            across += closeness * closeness * dx
            up += closeness * closeness * dy
        push[i, 0], push[i, 1] = across, up
        total += float(closeness_sum) - 1  # less its closeness to itself
        across, up = zero, zero
        for link in range(starts[i], starts[i + 1]):
            dx, dy = x[i] - x[neighbours[link]], y[i] - y[neighbours[link]]
            strength = weights[link] / (one + dx * dx + dy * dy)
            across += strength * dx
            up += strength * dy
        pull[i, 0], pull[i, 1] = across, up
    return total


_forces = compiled(_sum_forces, fastmath=True, error_model="numpy")  # both let the inner loop use SIMD
