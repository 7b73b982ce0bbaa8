"""Formal covers: the longest word n-grams that a query shares with the memory.

The memory is one text, a separator after each sentence, indexed by a suffix automaton. Building it and
walking a query through it both take linear time, however repetitive the text is.
"""

from functools import partial

import numpy as np

from tmcore.compiled import compiled
from tmcore.metrics.symbols import offsets_of
from tmcore.retrieval.cover import UNUSABLE, Covers, Searchable

SHORTEST_MATCH = 2  # words

# Columns of a state, which stands for the n-grams that end at the same places. FIRST is the earliest of
# those places and SECOND the earliest in another group, so one of the two is open to any query.
_LENGTH, _SHORTER, _LAST_EDGE, _FIRST, _SECOND = range(5)
# Columns of an edge.
_FROM, _WORD, _TO, _PREVIOUS = range(4)


class FormalIndex:
    def __init__(self, memory: Searchable) -> None:
        self.words = memory.words
        sentence = np.repeat(np.arange(len(self.words), dtype=np.int32), self.words.lengths + 1)
        text = np.insert(self.words.ids, self.words.offsets[1:], len(self.words.vocabulary))
        self.starts = offsets_of(self.words.lengths + 1)
        self.sentence_at = sentence
        self.group_at = memory.groups.astype(np.int32)[sentence]
        self.automaton = _build(text, self.group_at)

    def covers(self, queries: Searchable, minimum: bool = False) -> Covers:
        """Every match that lies inside no longer one, each with the earliest sentence that has it.

        With `minimum`, only the fewest of those matches that cover the same words.
        """
        ids, offsets = queries.words.ids_in(self.words), queries.words.offsets
        length, place = _longest_matches(*self.automaton, self.group_at, ids, offsets, queries.groups)
        # A match lies inside a longer one exactly when the next word extends it.
        last = np.flatnonzero((length >= SHORTEST_MATCH) & (np.append(length[1:], 0) <= length))
        if minimum:
            last = last[_fewest(last + 1 - length[last], last + 1)]
        query = np.searchsorted(offsets, last, side="right") - 1
        entry = self.sentence_at[place[last]]

        def spans(end: np.ndarray) -> np.ndarray:
            return np.column_stack((end - length[last], end)).astype(np.int32)

        return Covers(
            offsets=np.searchsorted(last, offsets),
            entry=entry,
            query_span=spans(last + 1 - offsets[query]),
            entry_span=spans(place[last] + 1 - self.starts[entry]),
            similarity=np.full(len(last), np.nan, np.float32),
        )


@partial(compiled, inline="always")
def _slot(edges: np.ndarray, table: np.ndarray, state: int, word: int) -> int:
    """Where the open-addressing table keeps this edge, or would."""
    mask = len(table) - 1
    slot = ((state * 0x9E3779B1 + word * 0x85EBCA6B) >> 3) & mask
    while table[slot] >= 0 and (edges[table[slot], _FROM] != state or edges[table[slot], _WORD] != word):
        slot = (slot + 1) & mask
    return slot


@compiled
def _build(text: np.ndarray, group_at: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The states, edges and edge table of the suffix automaton (Blumer et al.'s online construction)."""
    states = np.full((2 * len(text) + 1, 5), -1, np.int32)
    edges = np.empty((3 * len(text) + 1, 4), np.int32)
    table = np.full(2 ** int(np.log2(4 * len(text) + 1) + 1), -1, np.int32)
    prefix_states = np.empty(len(text), np.int32)
    states[0, _LENGTH] = 0
    state_count, edge_count, whole = 1, 0, 0

    def add_edge(edge: int, state: int, word: int, to: int) -> int:
        edges[edge, _FROM], edges[edge, _WORD], edges[edge, _TO] = state, word, to
        edges[edge, _PREVIOUS], states[state, _LAST_EDGE] = states[state, _LAST_EDGE], edge
        table[_slot(edges, table, state, word)] = edge
        return edge + 1

    for place, word in enumerate(text):
        state, whole = whole, state_count
        state_count += 1
        states[whole, _LENGTH], states[whole, _SHORTER] = place + 1, 0
        prefix_states[place] = whole
        while state >= 0 and table[_slot(edges, table, state, word)] < 0:
            edge_count = add_edge(edge_count, state, word, whole)
            state = states[state, _SHORTER]
        if state < 0:
            continue
        seen = edges[table[_slot(edges, table, state, word)], _TO]
        if states[seen, _LENGTH] == states[state, _LENGTH] + 1:
            states[whole, _SHORTER] = seen
            continue
        # Only the shorter n-grams of `seen` end here too, so they get a state of their own.
        clone = state_count
        state_count += 1
        states[clone, _LENGTH], states[clone, _SHORTER] = states[state, _LENGTH] + 1, states[seen, _SHORTER]
        states[seen, _SHORTER] = states[whole, _SHORTER] = clone
        edge = states[seen, _LAST_EDGE]
        while edge >= 0:
            edge_count = add_edge(edge_count, clone, edges[edge, _WORD], edges[edge, _TO])
            edge = edges[edge, _PREVIOUS]
        while state >= 0:
            edge = table[_slot(edges, table, state, word)]
            if edges[edge, _TO] != seen:
                break
            edges[edge, _TO] = clone
            state = states[state, _SHORTER]
    _record_places(states, prefix_states, group_at)
    return states[:state_count], edges[:edge_count], table


@compiled
def _record_places(states: np.ndarray, prefix_states: np.ndarray, group_at: np.ndarray) -> None:
    for place, state in enumerate(prefix_states):
        # A state that has no use for this place is followed only by others that have none.
        while state > 0 and group_at[place] != UNUSABLE:
            if states[state, _FIRST] < 0:
                states[state, _FIRST] = place
            elif states[state, _SECOND] < 0 and group_at[states[state, _FIRST]] != group_at[place]:
                states[state, _SECOND] = place
            else:
                break
            state = states[state, _SHORTER]


@compiled
def _longest_matches(
    states: np.ndarray,
    edges: np.ndarray,
    table: np.ndarray,
    group_at: np.ndarray,
    ids: np.ndarray,
    offsets: np.ndarray,
    groups: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """For each query word, the length of the longest match that ends with it, and where in the memory."""
    lengths, places = np.zeros(len(ids), np.int32), np.zeros(len(ids), np.int32)
    for query, group in enumerate(groups):
        state, length = 0, 0
        for position in range(offsets[query], offsets[query + 1]):
            while True:
                edge = table[_slot(edges, table, state, ids[position])]
                place = states[edges[edge, _TO], _FIRST] if edge >= 0 else -1
                if place >= 0 and group_at[place] == group:
                    place = states[edges[edge, _TO], _SECOND]
                if place >= 0:
                    state, length = edges[edge, _TO], length + 1
                    lengths[position], places[position] = length, place
                    break
                if state == 0:
                    break
                state = states[state, _SHORTER]
                length = states[state, _LENGTH]
    return lengths, places


@compiled
def _fewest(starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Which spans to keep. As none lies inside another, taking the one that reaches furthest is optimal."""
    keep = np.zeros(len(starts), np.bool_)
    covered_to = 0
    for span in range(len(starts)):
        first_uncovered = max(covered_to, starts[span])
        if span + 1 == len(starts) or starts[span + 1] > first_uncovered:
            keep[span], covered_to = True, ends[span]
    return keep
