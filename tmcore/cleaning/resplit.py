"""Deals the pairs into new splits, with near-duplicates kept together so that nothing leaks."""

from collections.abc import Mapping

import numpy as np

from tmcore.cleaning.changes import Change, Repaired, pair_text, pairs_at
from tmcore.cleaning.groups import GroupFinder, Groups
from tmcore.corpus import Corpus, Pairs
from tmcore.corpus.model import counted
from tmcore.errors import InputError

_LARGEST_GROUP_SHARE = 0.01  # of dev or test: a larger group of near-duplicates would weigh too much there
_SEARCHED_PAIRS = 5000
_SPARE, _FEW_PAIRS = 1.25, 500  # more pairs are explored than needed, since not every group suits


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


def _deal(pool: Pairs, sizes: Mapping[str, int], random: np.random.Generator) -> dict[str, list[int]]:
    """List the positions in `pool` that each split gets."""
    finder, shuffled = GroupFinder(pool), random.permutation(len(pool))
    explored = round(_SPARE * (len(pool) - max(sizes.values()))) + _FEW_PAIRS
    while not (dealt := _deal_groups(pool, sizes, finder.groups_around(shuffled[:explored]), shuffled)):
        if explored >= len(pool):
            raise InputError(
                "Too many pairs are near-duplicates of each other to fill splits of these sizes "
                "without a leak. Drop the duplicates as well."
            )
        explored *= 2
    return dealt


def _deal_groups(
    pool: Pairs, sizes: Mapping[str, int], groups: Groups, shuffled: np.ndarray
) -> dict[str, list[int]] | None:
    """Fill the smaller splits with whole groups, or return None. The largest split takes what they leave."""
    counts = np.bincount(groups.of_pair, minlength=len(groups.is_whole))
    is_blank = [
        not (source.strip() and target.strip())
        for source, target in zip(pool.source, pool.target, strict=True)
    ]
    has_blank = np.bincount(groups.of_pair, is_blank, len(counts)) > 0
    # A group takes the turn of its first pair alone, so that a large one is no likelier to be dealt.
    _, first_pairs = np.unique(groups.of_pair, return_index=True)
    in_turn = groups.of_pair[shuffled[np.isin(shuffled, first_pairs)]]
    *smaller, largest = sorted(sizes, key=sizes.__getitem__)
    split_of = np.full(len(counts), largest, object)
    for split in smaller:
        free = in_turn[groups.is_whole[in_turn] & (split_of[in_turn] == largest)]
        suits = (counts[free] <= max(2, _LARGEST_GROUP_SHARE * sizes[split])) & ~has_blank[free]
        last_resort = free[~suits] if groups.is_whole.all() else free[:0]
        chosen = _filling(sizes[split], np.concatenate([free[suits], last_resort]), counts)
        if chosen is None:
            return None
        split_of[chosen] = split
    return {split: np.flatnonzero(split_of[groups.of_pair] == split).tolist() for split in sizes}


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
