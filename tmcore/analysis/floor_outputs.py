"""The floors' outputs: what can be handed in without translating. None looks at the test references."""

from collections.abc import Sequence

import numpy as np

from tmcore.analysis.memories import SIDES, Memories
from tmcore.cache import key_of
from tmcore.compiled import compiled
from tmcore.metrics.ngrams import ngram_totals, number_ngrams
from tmcore.metrics.overlap import ChrF
from tmcore.metrics.symbols import characters

COPY, CONSTANT, RANDOM = "Floor (copy)", "Floor (constant)", "Floor (random)"
FLOORS = {
    COPY: "copying the source",
    CONSTANT: "repeating one sentence on every line",
    RANDOM: "giving a random sentence of about the right length",
}

_SAMPLED_TARGETS = 1000
_NEIGHBOURS = 10  # entries on each side of a test source's length


def floor_names(memories: Memories) -> list[str]:
    """Those that the corpus allows. All need a source, and two need a memory."""
    if not memories.corpus.has_source:
        return []
    return list(FLOORS) if memories.names else [COPY]


def floor_output(memories: Memories, name: str) -> list[str]:
    sources, seed = memories.corpus.test.source, memories.settings.seed
    if name == COPY:
        return sources
    split = memories.names[0]  # dev, or train where there is no dev
    pairs, random = memories.splits[split], np.random.default_rng(seed)
    if name == RANDOM:
        return [pairs.target[row] for row in _rows_about_as_long(sources, pairs.source, random).tolist()]
    key = key_of(name, [memories.digests[split, side] for side in SIDES], seed)
    found = memories.results.get(key, lambda: {"row": np.array([_most_typical(pairs.target, random)])})
    return [pairs.target[found["row"][0]]] * len(sources)


def _rows_about_as_long(
    queries: Sequence[str], entries: Sequence[str], random: np.random.Generator
) -> np.ndarray:
    """For each query, a random one of the entries that are nearest in length."""
    wanted, lengths = (np.fromiter(map(len, texts), np.int64, len(texts)) for texts in (queries, entries))
    order = np.argsort(lengths, kind="stable")
    reach = min(_NEIGHBOURS, 1 + len(entries) // 50)
    first = np.searchsorted(lengths[order], wanted, "left") - reach
    stop = np.searchsorted(lengths[order], wanted, "right") + reach
    return order[random.integers(first.clip(min=0), stop.clip(max=len(entries)))]


def _most_typical(targets: Sequence[str], random: np.random.Generator) -> int:
    """Of a sample of the targets, the row of the one with the highest mean chrF against the others."""
    rows = np.sort(random.permutation(len(targets))[:_SAMPLED_TARGETS])
    scores = chrf_of_all_pairs([targets[row] for row in rows.tolist()])
    return int(rows[np.argmax(scores.sum(axis=1, dtype=np.float64) - scores.diagonal())])


def chrf_of_all_pairs(texts: Sequence[str]) -> np.ndarray:
    """[hypothesis, reference]: sentence chrF with sacrebleu's defaults, in single precision."""
    chrf, text, count = ChrF(), characters(texts), len(texts)
    totals = ngram_totals(text.lengths, chrf.char_order).astype(np.float32)
    holders = np.repeat(np.arange(count), text.lengths)
    precision = np.zeros((count, count), np.float32)
    for order, ngrams in enumerate(number_ngrams(text, chrf.char_order).at):
        held, times = np.unique((ngrams.astype(np.int64) * count + holders)[ngrams > 0], return_counts=True)
        matches = np.zeros((count, count), np.uint16)
        _count_matches(*np.divmod(held, count), times, matches)
        precision += (matches + matches.T) / totals[:, order, None].clip(min=1)
    orders = np.count_nonzero(totals, axis=1).astype(np.float32)
    precision /= np.minimum.outer(orders, orders).clip(min=1)
    recall, weight = precision.T, np.float32(chrf.beta**2)
    scores = 100 * (1 + weight) * precision * recall / (weight * precision + recall).clip(min=1e-30)
    np.fill_diagonal(scores, 100 * (orders > 0))
    return scores


@compiled
def _count_matches(ngrams: np.ndarray, holders: np.ndarray, times: np.ndarray, matches: np.ndarray) -> None:
    """Fill the lower triangle. Text `holders[i]` has `ngrams[i]` so many `times`, sorted by n-gram."""
    first = 0
    for one in range(len(ngrams)):
        if ngrams[one] != ngrams[first]:
            first = one
        row, own = matches[holders[one]], times[one]
        for other in range(np.uint64(first), np.uint64(one)):
            row[np.uint64(holders[other])] += min(own, times[other])
