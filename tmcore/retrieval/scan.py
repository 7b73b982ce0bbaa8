"""Streams entries past a query index, and lists the pairs that could beat a query's best score so far.

Match counts are exact. The screen is a float32 upper bound on the score, so it may pass a loser, never
drop a winner. Indexes are cast to unsigned, which spares numba's check for negative ones.
Each loop that may miss the processor's cache does nothing else, so that the misses overlap.
"""

from typing import NamedTuple

import numpy as np
from numba import float32, int64, uint64

from tmcore.compiled import inlined, kernel
from tmcore.metrics.ngrams import HASH_MULTIPLIER
from tmcore.retrieval.bitcount import PLANES, ROWS_PER_ADD, ROWS_PER_DRAIN, add_rows, drain_planes
from tmcore.retrieval.index import INLINE_LANES, LANES_PER_VECTOR, QueryIndex, aligned_zeros

CHRF, BLEU, EDIT = range(3)
MAX_QUERY_SYMBOLS = 65_535  # match counts are 16 bits wide


class Workspace(NamedTuple):
    positions: np.ndarray  # [walker]: the next symbol of each n-gram that is still in the trie
    nodes: np.ndarray  # [walker]
    rows: np.ndarray  # the rows of bits of the entry's frequent features
    rare: np.ndarray  # the holders of its other features
    tally: np.ndarray  # [node]
    planes: np.ndarray  # [plane, 64 lanes]
    matches: np.ndarray  # [order of any stream, lane]
    sums: np.ndarray  # [3, lane]
    passed: np.ndarray  # [lane]
    passed_words: np.ndarray  # the same memory, eight lanes at a time
    found: np.ndarray  # [candidate]: lane, entry, then the matches of each order


def make_workspace(index: QueryIndex, longest_entry: int) -> Workspace:
    orders, lanes = index.recall_weights.shape
    walkers = longest_entry + ROWS_PER_ADD + 1
    passed = aligned_zeros((lanes,), np.uint8)
    return Workspace(
        np.zeros(walkers, np.uint64),
        np.zeros(walkers, np.uint64),
        np.zeros(walkers, np.int64),
        np.zeros(walkers, np.int64),
        np.zeros(len(index.holders), np.uint16),
        aligned_zeros((PLANES, index.bits.shape[1]), np.uint64),
        aligned_zeros((orders, lanes + 64), np.uint16),  # with spare lanes for unused holders
        aligned_zeros((3, lanes), np.float32),
        passed,
        passed.view(np.uint64),
        np.zeros((2 * lanes + 1024, 2 + orders), np.int64),
    )


@inlined
def _step(index: QueryIndex, symbols: np.ndarray, work: Workspace, walkers: int) -> int:
    """Extend every walker by one symbol, keep those still in the trie, and return their number."""
    slots, positions, nodes = index.slots, work.positions, work.nodes
    mask, kept = uint64(len(slots) - 1), uint64(0)
    for walker in range(walkers):
        key = nodes[walker] << uint64(32) | uint64(symbols[positions[walker]])
        slot = key * HASH_MULTIPLIER >> index.shift
        while min(slots[slot, 0], slots[slot, 0] ^ key):  # neither empty nor the key, in a single branch
            slot = slot + uint64(1) & mask
        nodes[walker] = slots[slot, 1]
    for walker in range(walkers):
        child = nodes[walker]
        positions[kept], nodes[kept] = positions[walker] + uint64(1), child
        kept += uint64(child != 0)
    return int64(kept)


@inlined
def _count_matches(index: QueryIndex, work: Workspace, walkers: int, order: int) -> None:
    """Fill one row of `work.matches`: how many of the walkers' features each query holds."""
    tally, rows, rare, matches = work.tally, work.rows, work.rare, work.matches[order]
    row_count, rare_count = 0, 0
    for walker in range(walkers):
        node, features = np.uint32(work.nodes[walker]), work.nodes[walker] >> uint64(32)
        seen = uint64(tally[node])
        is_held = uint64(seen < features)
        tally[node] = seen + is_held
        rare[walker] = (node + seen) * is_held
    for walker in range(walkers):
        rare[walker] = index.holders[uint64(rare[walker])]
        tally[np.uint32(work.nodes[walker])] = 0
    for walker in range(walkers):  # without branches, which could not be predicted
        holders = rare[walker]
        rows[uint64(row_count)], rare[uint64(rare_count)] = -holders, holders
        row_count += holders < 0
        rare_count += holders > 0
    for spare in range(ROWS_PER_ADD):
        rows[uint64(row_count + spare)] = 0

    for lane in range(len(matches)):
        matches[lane] = 0
    for batch in range(0, row_count, ROWS_PER_DRAIN):
        for first in range(batch, min(batch + ROWS_PER_DRAIN, row_count), ROWS_PER_ADD):
            for word in range(0, index.bits.shape[1], LANES_PER_VECTOR // 64):
                add_rows(work.planes, index.bits, rows, first, word)
        for word in range(len(work.passed) // 64):
            drain_planes(work.planes, word, matches)
    for feature in range(rare_count):
        for holder in range(INLINE_LANES):
            matches[np.uint16(rare[feature] >> 16 * holder)] += 1


@inlined
def _screen_chrf(
    index: QueryIndex, work: Workspace, offsets: np.ndarray, entry: int, floors: np.ndarray, beta: float
) -> None:
    matches, weights, passed = work.matches, index.recall_weights, work.passed
    precision, recall, effective = work.sums[0], work.sums[1], work.sums[2]
    for lane in range(len(passed)):
        precision[lane] = recall[lane] = effective[lane] = 0
    first_row = 0
    for stream in range(len(offsets)):
        length = offsets[stream, entry + 1] - offsets[stream, entry]
        orders = min(length, index.orders[stream])
        for order in range(orders):
            row, weight = uint64(first_row + order), float32(1 / (length - order))
            for lane in range(len(passed)):
                precision[lane] += float32(matches[row, lane]) * weight
                recall[lane] += float32(matches[row, lane]) * weights[row, lane]
        for lane in range(len(passed)):
            effective[lane] += min(index.lengths[stream, lane], float32(orders))
        first_row += index.orders[stream]
    factor = float32(beta * beta)
    for lane in range(len(passed)):
        needed = floors[lane] * effective[lane] * (factor * precision[lane] + recall[lane])
        passed[lane] = (float32(1) + factor) * precision[lane] * recall[lane] > needed


@inlined
def _screen_bleu(index: QueryIndex, work: Workspace, length: int, floors: np.ndarray) -> None:
    """Compares the product of the precisions with a power of the floor, which needs no root."""
    matches, passed = work.matches, work.passed
    ratio, smoothed, unit = work.sums[0], work.sums[1], work.sums[2]
    for lane in range(len(passed)):
        # The brevity penalty is exp(-x), which the first terms of the series bound from above.
        x = max(index.lengths[0, lane] * float32(1 / length) - float32(1), float32(0))
        unit[lane] = floors[lane] * (
            float32(1) + x * (float32(1) + x * (float32(1 / 2) + x * float32(1 / 6)))
        )
        unit[lane] = float32(1) / unit[lane]
        ratio[lane], smoothed[lane] = float32(matches[0, lane] > 0), 1
    for order in range(min(length, index.orders[0])):
        weight = float32(1 / (length - order))
        for lane in range(len(passed)):
            count = float32(matches[order, lane])
            smoothed[lane] *= float32(1) if count else float32(0.5)
            ratio[lane] *= (count if count else smoothed[lane]) * weight * unit[lane]
    for lane in range(len(passed)):
        passed[lane] = ratio[lane] >= float32(1)


@inlined
def _screen_edit(index: QueryIndex, work: Workspace, length: int, floors: np.ndarray) -> None:
    """An edit script keeps at most the words that both sides hold."""
    matches, passed = work.matches, work.passed
    for lane in range(len(passed)):
        passed[lane] = float32(matches[0, lane]) > floors[lane] * max(index.lengths[0, lane], float32(length))


@kernel
def scan(
    index: QueryIndex,
    work: Workspace,
    symbols: np.ndarray,
    offsets: np.ndarray,
    first_entry: int,
    floors: np.ndarray,
    kind: int,
    beta: float,
) -> tuple[int, int]:
    """Scan until `work.found` is half full. Returns the next entry and the number of candidates.

    `offsets` is [stream, entry + 1]. `floors` is the share, 0 to 1, that each lane must exceed.
    """
    count, lanes = 0, len(floors)
    for entry in range(first_entry, offsets.shape[1] - 1):
        if count + lanes > len(work.found):
            return entry, count
        length = offsets[0, entry + 1] - offsets[0, entry]
        if not length:
            continue
        row = 0
        for stream in range(len(offsets)):
            start, end = offsets[stream, entry], offsets[stream, entry + 1]
            walkers = end - start
            for walker in range(walkers):
                work.positions[walker], work.nodes[walker] = start + walker, index.roots[stream]
            for _ in range(index.orders[stream]):
                walkers = _step(index, symbols, work, walkers)
                _count_matches(index, work, walkers, uint64(row))
                walkers -= walkers > 0 and work.positions[walkers - 1] == uint64(end)
                row += 1

        if kind == CHRF:
            _screen_chrf(index, work, offsets, entry, floors, beta)
        elif kind == BLEU:
            _screen_bleu(index, work, length, floors)
        else:
            _screen_edit(index, work, length, floors)
        for word in range(len(work.passed_words)):
            if work.passed_words[word]:
                for lane in range(8 * word, 8 * word + 8):
                    if work.passed[lane]:
                        work.found[count, 0], work.found[count, 1] = lane, entry
                        for order in range(row):
                            work.found[count, 2 + order] = work.matches[order, lane]
                        count += 1
    return offsets.shape[1] - 1, count


@kernel
def keep_best(
    lanes: np.ndarray,
    entries: np.ndarray,
    scores: np.ndarray,
    best_entries: np.ndarray,
    best_scores: np.ndarray,
) -> None:
    """Insert candidates, which come in entry order, into each lane's ranking. The earlier one wins a tie."""
    for candidate in range(len(lanes)):
        lane, rank = lanes[candidate], best_scores.shape[1]
        while rank > 0 and scores[candidate] > best_scores[lane, rank - 1]:
            rank -= 1
            if rank + 1 < best_scores.shape[1]:
                best_scores[lane, rank + 1] = best_scores[lane, rank]
                best_entries[lane, rank + 1] = best_entries[lane, rank]
            best_scores[lane, rank], best_entries[lane, rank] = scores[candidate], entries[candidate]
