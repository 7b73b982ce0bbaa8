"""Deals the pairs into new splits, with near-duplicates kept together so that nothing leaks."""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from tmcore.analysis.leakage import NEAR
from tmcore.analysis.memories import SIDES
from tmcore.cleaning.changes import Change, Repaired, pair_text, pairs_at
from tmcore.corpus import Corpus, Pairs
from tmcore.corpus.model import counted
from tmcore.errors import InputError
from tmcore.retrieval.duplicates import near_duplicate_groups

_LARGEST_GROUP_SHARE = 0.01  # of dev or test: a larger group of near-duplicates would weigh too much there
_SEARCHED_PAIRS = 5000


def resplit(corpus: Corpus, kept: Mapping[str, list[int]], seed: int) -> Repaired:
    """Deal the `kept` rows of the splits into new splits of the same sizes."""
    splits = corpus.splits
    has_whole_pairs = corpus.has_source and corpus.has_references
    sizes = {split: len(rows) for split, rows in kept.items() if split != "test" or has_whole_pairs}
    if len(sizes) < 2:
        raise InputError("Re-splitting needs pairs in two of train, dev and test.")
    places = [(split, row) for split in sizes for row in kept[split]]
    pool = Pairs(
        [splits[split].source[row] for split, row in places],
        [splits[split].target[row] for split, row in places],
    )
    dealt = _deal(pool, sizes, np.random.default_rng(seed))

    changes = []
    for new_split, positions in dealt.items():
        for new_line, position in enumerate(positions, 1):
            split, row = places[position]
            if split != new_split:
                moved = f"moved to {new_split} line {new_line}"
                changes.append(Change("resplit", split, row + 1, moved, pair_text(pool, position)))
    notes = [f"Dealt {counted(len(pool), 'pair')} into new splits, and {len(changes):,} changed their split."]
    if "test" in dealt:
        notes.append("The test set is new, so its scores cannot be compared with the old ones.")
    elif corpus.has_test:
        notes.append("The test set has only one side, so it stays as it is.")
    if corpus.systems or corpus.labels or corpus.extra_references:
        notes.append(
            "Outputs, their scores, labels and further references no longer apply, and are left out."
        )
    new = {split: pairs_at(pool, positions) for split, positions in dealt.items()}
    resplit_corpus = Corpus(
        corpus.name,
        corpus.source_lang,
        corpus.target_lang,
        new.get("test", corpus.test),
        new.get("train"),
        new.get("dev"),
        description=corpus.description,
        nfc=corpus.nfc,
    )
    return Repaired(resplit_corpus, sorted(changes), notes)


def _pair_groups(pool: Pairs) -> np.ndarray:
    """Give each pair a group number. Pairs that are nearly the same on either side share a group."""
    links = []
    for side in SIDES:
        sentences = getattr(pool, side)
        groups = near_duplicate_groups(sentences, NEAR)
        _, firsts, group_of = np.unique(groups, return_index=True, return_inverse=True)
        filled = np.flatnonzero([bool(sentence.strip()) for sentence in sentences])  # blanks leak nothing
        links.append([filled, firsts[group_of][filled]])
    ends = np.hstack(links)
    graph = coo_array((np.ones(ends.shape[1], bool), tuple(ends)), shape=(len(pool), len(pool)))
    return connected_components(graph, directed=False)[1]


def _deal(pool: Pairs, sizes: Mapping[str, int], random: np.random.Generator) -> dict[str, list[int]]:
    """List the positions in `pool` that each split gets. The largest split takes what the others leave."""
    groups = _pair_groups(pool)
    counts = np.bincount(groups)
    is_blank = [not all(map(str.strip, pair)) for pair in zip(pool.source, pool.target, strict=True)]
    has_blank = np.bincount(groups, is_blank) > 0
    *smaller, largest = sorted(sizes, key=sizes.__getitem__)
    split_of = np.full(len(counts), largest, object)
    for split in smaller:
        free = random.permutation(np.flatnonzero(split_of == largest))
        suits = (counts[free] <= max(2, _LARGEST_GROUP_SHARE * sizes[split])) & ~has_blank[free]
        chosen = _filling(sizes[split], np.concatenate([free[suits], free[~suits]]), counts)
        if chosen is None:
            raise InputError(
                f"Too many pairs are near-duplicates of each other to fill a {split} split of exactly "
                f"{counted(sizes[split], 'pair')} without a leak. Drop the duplicates as well."
            )
        split_of[chosen] = split
    return {split: np.flatnonzero(split_of[groups] == split).tolist() for split in sizes}


def _filling(size: int, candidates: np.ndarray, counts: np.ndarray) -> list[int] | None:
    """Choose groups with exactly `size` pairs in all, as early among the candidates as possible.

    Return None if no choice adds up.
    """
    # The first candidates are simply taken, so that the search for an exact sum stays small.
    sure = int(np.searchsorted(np.cumsum(counts[candidates]), size - _SEARCHED_PAIRS))
    left = size - int(counts[candidates[:sure]].sum())
    chosen, candidates = candidates[:sure].tolist(), candidates[sure:]

    reachable = [1]  # bit n of item i tells whether some of the first i candidates hold n pairs
    up_to_left = (2 << left) - 1
    for count in counts[candidates].tolist():
        if reachable[-1] >> left:
            break
        reachable.append((reachable[-1] | reachable[-1] << count) & up_to_left)
    if not reachable[-1] >> left:
        return None
    for position in reversed(range(len(reachable) - 1)):
        if not reachable[position] >> left & 1:
            chosen.append(int(candidates[position]))
            left -= int(counts[chosen[-1]])
    return chosen
