"""Exact chrF search that bounds every pair from hashed n-grams, and scores only the few that could win.

A sketch has a row for each hash and a bit for each of 512 queries. Summing an entry's rows gives each query's
matches over all orders together, M. Collisions only raise M. Matches fall as the order rises, so by
Chebyshev's sum inequality chrF is at most (1 + beta²) M / (orders * (beta² r + h)), where r and h are the
harmonic means of the query's and the entry's numbers of n-grams.

Two things keep M close to the truth. In orders 1 to 3, each repeat of an n-gram has its own row, so that it
matches only a repeat. In orders 4 to 6, an n-gram counts only where the shorter ones that begin it match too.

Indexes are cast to unsigned, which spares numba's check for negative ones.
"""

from typing import NamedTuple

import numpy as np
from numba import float32, int64, uint32, uint64

from tmcore.compiled import inlined, kernel
from tmcore.metrics.symbols import Symbols
from tmcore.retrieval.bitcount import (
    MAX_SUMMED_POSITIONS,
    PLAIN_ROWS,
    SUM_PLANES,
    flags_as_word,
    lowest_bit,
    read_planes,
    sum_rows,
)
from tmcore.retrieval.index import LANES_PER_VECTOR as LANES
from tmcore.retrieval.matches import FLOOR_PER_POINT
from tmcore.retrieval.pair_matches import MAX_ORDER, WINDOW_STEP, match_two_windows, match_window

REPEAT_ROWS = 256  # the k-th occurrence of a hash takes the k-th row after it, counted in one byte
_MULTIPLIER = 0x9E3779B1
ORDERS = 6
GAP = 8  # positions after each segment of a tile, which name the empty row


class Task(NamedTuple):
    queries: Symbols  # sorted by length
    entries: Symbols
    beta: float
    threshold: float
    best_scores: np.ndarray  # [query, rank]
    best_entries: np.ndarray  # [query, rank]
    floors: np.ndarray  # [query]: a share, 0 to 1, under which no pair can enter the ranking
    budget: np.ndarray  # [1]: the steps of exact scoring that are left


class Workspace(NamedTuple):
    sketches: np.ndarray  # [block, row, 64 lanes]; the last row is empty
    low_bits: int  # orders 1 to 3 share 2**low_bits rows
    high_bits: int  # orders 4 to 6 share 2**high_bits others, which come first
    symbols: np.ndarray  # [position]: a tile of segments, with gaps between them
    hashes: np.ndarray  # [position]
    rows: np.ndarray  # [kind, position]: orders 1 to 3 by occurrence, then orders 3 to 6
    starts: np.ndarray  # [segment of the tile + 1]: positions
    first_rows: np.ndarray  # [position]: rows before their repeats were counted
    repeats: np.ndarray  # [row]
    query_means: np.ndarray  # [query]: beta² r
    query_orders: np.ndarray  # [query]
    planes: np.ndarray  # [bit of a count, 64 lanes]
    low_bytes: np.ndarray  # [lane]: of the counts
    high_bytes: np.ndarray  # [lane]
    sums: np.ndarray  # [lane]
    passed: np.ndarray  # [lane]
    waiting: np.ndarray  # [lane of any block]: how many candidates wait to be scored
    bounds: np.ndarray  # [lane of any block, candidate]
    candidates: np.ndarray  # [lane of any block, candidate]: entries
    letter_of: np.ndarray  # [symbol]: its number in the query that is being scored, or 0
    places: np.ndarray  # [window, letter]
    letters: np.ndarray  # [position]: the entry that is being scored
    unmatched: np.ndarray  # [position]
    matches: np.ndarray  # [order]


@inlined
def _harmonic_mean(length: int) -> float:
    """Of the numbers of n-grams, over the orders that have any."""
    total = float32(0)
    for order in range(min(length, ORDERS)):
        total += float32(1) / float32(length - order)
    return float32(min(length, ORDERS)) / total if length else float32(1)


@inlined
def _count_repeats(rows: np.ndarray, length: int, work: Workspace) -> None:
    """Move each repeat of a row to a row of its own, so that it matches only a repeat in the query."""
    for position in range(length):
        row = rows[position]
        seen = work.repeats[row]
        work.first_rows[position], rows[position], work.repeats[row] = row, row + seen, seen + 1
    for position in range(length):
        work.repeats[work.first_rows[position]] = 0


@kernel
def _hash_tile(text: Symbols, first: int, end: int, work: Workspace) -> int:
    """Fill `work.rows` with as many of the segments from `first` to `end` as fit. Returns their number."""
    count = used = 0
    for segment in range(first, min(end, first + len(work.starts) - 1)):
        symbols, tile = text.values[text.offsets[segment] : text.offsets[segment + 1]], work.symbols[used:]
        if len(symbols) + GAP > len(tile):
            break
        for position in range(len(symbols)):
            tile[position] = symbols[position]
        count, used = count + 1, used + len(symbols) + GAP
        work.starts[count] = used

    hashes = work.hashes
    for position in range(used):
        hashes[position] = 0
    for order in range(ORDERS):
        symbols, rows = work.symbols[order:], work.rows[order + (order >= PLAIN_ROWS)]
        shift = uint32(32 - (work.low_bits if order < PLAIN_ROWS else work.high_bits))
        first_row = uint32(1 << work.high_bits if order < PLAIN_ROWS else 0)
        for position in range(used - order):
            hashed = uint32(uint32(hashes[position] + symbols[position]) * uint32(_MULTIPLIER))
            hashes[position], rows[position] = hashed, uint32(hashed >> shift) + first_row
    rows, copy = work.rows[PLAIN_ROWS - 1], work.rows[PLAIN_ROWS]
    for position in range(used):
        copy[position] = rows[position]

    for segment in range(count):
        start, length = work.starts[segment], work.starts[segment + 1] - work.starts[segment] - GAP
        for kind in range(len(work.rows)):
            rows, ngrams = work.rows[kind, start:], max(length - (kind - (kind >= PLAIN_ROWS)), 0)
            for position in range(GAP):
                rows[uint64(ngrams + position)] = work.sketches.shape[1] - 1
            if kind < PLAIN_ROWS:
                _count_repeats(rows, ngrams, work)
    return count


@kernel
def _draw_sketch(task: Task, work: Workspace, block: int, first_query: int, end_query: int) -> None:
    sketch = work.sketches[block]
    for row in range(len(sketch)):
        for word in range(LANES // 64):
            sketch[row, word] = 0
    query = first_query
    while query < end_query:
        for segment in range(_hash_tile(task.queries, query, end_query, work)):
            start, length = work.starts[segment], work.starts[segment + 1] - work.starts[segment] - GAP
            word, bit = uint64((query - first_query) >> 6), uint64(1) << uint64((query - first_query) & 63)
            for kind in range(len(work.rows)):
                for row in work.rows[kind, start : start + length]:
                    sketch[row, word] |= bit
            work.query_means[query] = task.beta**2 * _harmonic_mean(length)
            work.query_orders[query] = min(max(length, 1), ORDERS)
            query += 1
    for word in range(LANES // 64):
        sketch[-1, word] = 0


@kernel
def useful_lengths(query_length: int, floor: float, beta: float) -> tuple[float, float]:
    """The shortest entry with enough recall to reach `floor`, and the longest with enough precision."""
    factor = beta**2
    return (
        query_length * floor * factor / (1 + factor - floor),
        query_length * (1 + factor - factor * floor) / floor,
    )


@inlined
def _useful_to_any(task: Task, first_query: int, end_query: int) -> tuple[float, float]:
    shortest, longest = np.inf, 0.0
    for query in range(first_query, end_query):
        length = task.queries.offsets[query + 1] - task.queries.offsets[query]
        low, high = useful_lengths(length, float(task.floors[query]), task.beta)
        shortest, longest = min(shortest, low), max(longest, high)
    return shortest, longest


@inlined
def _mark_places(task: Task, work: Workspace, query: int) -> None:
    """Number the query's symbols in `work.letter_of`, and mark where each stands in `work.places`."""
    symbols = task.queries.values[task.queries.offsets[query] : task.queries.offsets[query + 1]]
    letters = 0
    for position in range(len(symbols)):
        letter = work.letter_of[symbols[position]]
        letters += letter == 0
        work.letter_of[symbols[position]] = letter if letter else letters
    for window in range(-(-len(symbols) // WINDOW_STEP)):
        places, start = work.places[window], window * WINDOW_STEP - (MAX_ORDER - 1)
        for letter in range(letters + 1):
            places[letter] = 0
        for position in range(max(start, 0), min(start + 64, len(symbols))):
            places[work.letter_of[symbols[uint64(position)]]] |= uint64(1) << uint64(position - start)


@inlined
def _exact_score(task: Task, work: Workspace, query: int, entry: int) -> float:
    """The same operations as `formulas.chrf_scores`, so that the two agree to the last bit."""
    symbols = task.entries.values[task.entries.offsets[entry] : task.entries.offsets[entry + 1]]
    query_length = task.queries.offsets[query + 1] - task.queries.offsets[query]
    for position in range(len(symbols)):
        work.letters[position] = work.letter_of[symbols[position]]
    for position in range(len(symbols)):
        work.unmatched[position] = 0xFF
    for order in range(MAX_ORDER):
        work.matches[order] = 0
    windows = -(-query_length // WINDOW_STEP)
    for window in range(0, windows - 1, 2):
        match_two_windows(work.places, window, work.letters, len(symbols), work.unmatched, work.matches)
    if windows % 2:
        match_window(work.places, windows - 1, work.letters, len(symbols), work.unmatched, work.matches)
    task.budget[0] -= windows * len(symbols)
    if not work.matches[0]:
        return 0.0
    orders, factor = min(ORDERS, len(symbols), query_length), task.beta**2
    precision = recall = 0.0
    for order in range(orders):
        precision += work.matches[order] / (len(symbols) - order)
        recall += work.matches[order] / (query_length - order)
    precision, recall = precision / orders, recall / orders
    return 100 * ((1 + factor) * precision * recall / (factor * precision + recall))


@inlined
def _enter_ranking(task: Task, query: int, entry: int, score: float) -> None:
    """The earlier entry wins a tie."""
    scores, entries = task.best_scores[query], task.best_entries[query]
    rank = len(scores)
    while rank and (score > scores[rank - 1] or (score == scores[rank - 1] and entry < entries[rank - 1])):
        rank -= 1
        if rank + 1 < len(scores):
            scores[rank + 1], entries[rank + 1] = scores[rank], entries[rank]
        scores[rank], entries[rank] = score, entry
    task.floors[query] = max(task.floors[query], scores[-1] * FLOOR_PER_POINT)


@kernel
def _score_candidates(task: Task, work: Workspace, query: int, lane: int, leave: int) -> None:
    """Score a query's most promising candidates, until at most `leave` others could still enter."""
    bounds, candidates, waiting = work.bounds[lane], work.candidates[lane], work.waiting[lane]
    _mark_places(task, work, query)
    while waiting > leave and task.budget[0] > 0:
        top, highest = 0, bounds[0]
        for candidate in range(waiting):
            if bounds[candidate] > highest:
                top, highest = candidate, bounds[candidate]
        score, bounds[top] = _exact_score(task, work, query, candidates[top]), 0
        if score >= task.threshold:
            _enter_ranking(task, query, candidates[top], score)
        kept, floor = uint64(0), task.floors[query]
        for candidate in range(waiting):
            bounds[kept], candidates[kept] = bounds[candidate], candidates[candidate]
            kept += uint64(bounds[candidate] > floor)
        waiting = int64(kept)
    work.waiting[lane] = min(waiting, leave)
    for position in range(task.queries.offsets[query], task.queries.offsets[query + 1]):
        work.letter_of[task.queries.values[uint64(position)]] = 0


@inlined
def _sum_matches(sketch: np.ndarray, work: Workspace, start: int, length: int) -> None:
    """Set `work.sums` to each lane's M for the entry at these positions of the tile."""
    for first in range(start, start + length, MAX_SUMMED_POSITIONS):
        positions = min(MAX_SUMMED_POSITIONS, start + length - first)
        sum_rows(sketch, work.rows, first, first + positions, work.planes)
        read_planes(work.planes, 0, 8, work.low_bytes)
        read_planes(work.planes, 8, SUM_PLANES if ORDERS * positions > 255 else 8, work.high_bytes)
        for lane in range(LANES):
            earlier = work.sums[lane] if first > start else 0
            work.sums[lane] = earlier + work.low_bytes[lane] + 256 * work.high_bytes[lane]


@kernel
def _scan_tile(
    task: Task, work: Workspace, block: int, first_query: int, end_query: int, first_entry: int, count: int
) -> None:
    sketch, sums, passed = work.sketches[block], work.sums, work.passed
    means, orders = work.query_means[first_query:], work.query_orders[first_query:]
    floors, capacity = task.floors[first_query:], work.bounds.shape[1]
    shortest, longest = _useful_to_any(task, first_query, end_query)
    scale = float32(1 + task.beta**2)
    for place in range(count):
        entry = first_entry + place
        length = task.entries.offsets[entry + 1] - task.entries.offsets[entry]
        if not (length and shortest <= length <= longest):
            continue
        _sum_matches(sketch, work, work.starts[place], length)
        entry_mean, entry_orders = _harmonic_mean(length), float32(min(length, ORDERS))
        for lane in range(LANES):
            passed[lane] = float32(sums[lane]) * scale > floors[lane] * (
                min(orders[lane], entry_orders) * (means[lane] + entry_mean)
            )
        for first_lane in range(0, LANES, 64):
            word = flags_as_word(passed, first_lane)
            while word:
                lane = uint64(first_lane + lowest_bit(word))
                word &= word - uint64(1)
                slot = uint64(block * LANES) + lane
                waiting = uint64(work.waiting[slot])
                work.bounds[slot, waiting] = (
                    float32(sums[lane])
                    * scale
                    / (min(orders[lane], entry_orders) * (means[lane] + entry_mean))
                )
                work.candidates[slot, waiting] = entry
                work.waiting[slot] += 1
                if work.waiting[slot] == capacity:
                    _score_candidates(task, work, first_query + int64(lane), int64(slot), capacity // 2)


@kernel
def rank_queries(task: Task, work: Workspace, first_query: int, end_query: int) -> None:
    """Fill the rankings of as many queries as the workspace has lanes for, unless the budget runs out."""
    starts = range(first_query, end_query, LANES)
    for block, start in enumerate(starts):
        _draw_sketch(task, work, block, start, min(start + LANES, end_query))
    entry = 0
    while entry < len(task.entries.offsets) - 1 and task.budget[0] > 0:
        count = _hash_tile(task.entries, entry, len(task.entries.offsets) - 1, work)
        for block, start in enumerate(starts):
            _scan_tile(task, work, block, start, min(start + LANES, end_query), entry, count)
        entry += count
    for query in range(first_query, end_query):
        if work.waiting[query - first_query]:
            _score_candidates(task, work, query, query - first_query, 0)
