"""Edit distances by Myers's bit-parallel method, which fills 64 rows of the table in one step."""

import numpy as np
from numba import int64, uint64

from tmcore.compiled import compiled, kernel
from tmcore.metrics.symbols import Symbols

_PAIRS_AT_ONCE = 32  # they share an entry, and each takes a lane of the processor's vectors


@compiled
def edit_distances(
    queries: Symbols, entries: Symbols, query: np.ndarray, entry: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    """A distance for each pair of `query` and `entry`. Pairs of one entry should be neighbours.

    `rows` is scratch space with a zero for every symbol, and is left so.
    """
    distances, lengths = np.zeros(len(query), np.int64), np.diff(queries.offsets)
    letters = np.zeros((lengths.max(), _PAIRS_AT_ONCE), np.uint32)  # [column, lane]: rows of `places`
    steps = np.empty((lengths.max(), _PAIRS_AT_ONCE), np.int64)
    state = np.empty((3, _PAIRS_AT_ONCE), np.uint64)
    first = 0
    while first < len(query):
        symbols = entries.values[entries.offsets[entry[first]] : entries.offsets[entry[first] + 1]]
        places, end, columns = _places(symbols, rows), first, 0
        while end < min(len(query), first + _PAIRS_AT_ONCE) and entry[end] == entry[first]:
            start, length = queries.offsets[query[end]], lengths[query[end]]
            for column in range(length):
                letters[column, uint64(end - first)] = rows[queries.values[uint64(start + column)]]
            end, columns = end + 1, max(columns, length)
        _fill_table(places, len(symbols), letters[:columns], end - first, steps, state)
        for column in range(1, columns):
            for lane in range(_PAIRS_AT_ONCE):
                steps[column, lane] += steps[column - 1, lane]
        for pair in range(first, end):
            length = lengths[query[pair]]
            distances[pair] = len(symbols) + (steps[length - 1, pair - first] if length else 0)
        letters[:columns] = 0
        for symbol in symbols:
            rows[symbol] = 0
        first = end
    return distances


@kernel
def _fill_table(
    places: np.ndarray,
    entry_length: int,
    letters: np.ndarray,
    lanes: int,
    steps: np.ndarray,
    state: np.ndarray,
) -> None:
    """Set `steps[column, lane]` to the change in the distance that each symbol of a query makes."""
    one, lanes = uint64(1), -(-lanes // 8) * 8
    rises, falls, equals = state[0], state[1], state[2]  # rises and falls are down the column
    for column in range(len(letters)):
        for lane in range(_PAIRS_AT_ONCE):
            steps[column, lane] = 1
    for band in range(len(places)):
        last_row = uint64(min(entry_length - 64 * band, 64) - 1)
        for lane in range(_PAIRS_AT_ONCE):
            rises[lane], falls[lane] = ~uint64(0), 0
        for column in range(len(letters)):
            for lane in range(lanes):
                equals[lane] = places[band, letters[column, lane]]
            step = steps[column]
            for lane in range(_PAIRS_AT_ONCE):
                rose, fell = uint64(step[lane] > 0), uint64(step[lane] < 0)
                equal, rising, falling = equals[lane] | fell, rises[lane], falls[lane]
                unchanged = ((equal & rising) + rising ^ rising) | equal | falling  # along the diagonal
                grows, shrinks = falling | ~(unchanged | rising), unchanged & rising  # along the row
                step[lane] = int64(grows >> last_row & one) - int64(shrinks >> last_row & one)
                grows, shrinks = grows << one | rose, shrinks << one | fell
                rises[lane], falls[lane] = shrinks | ~(unchanged | grows), unchanged & grows


@compiled
def _places(symbols: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """[64 positions, row]: where each symbol stands. Numbers the symbols in `rows`; row 0 is empty."""
    count = 0
    for symbol in symbols:
        if not rows[symbol]:
            count += 1
            rows[symbol] = count
    places = np.zeros(((len(symbols) + 63) // 64, count + 1), np.uint64)
    for position, symbol in enumerate(symbols):
        places[position >> 6, rows[symbol]] |= uint64(1) << uint64(position & 63)
    return places
