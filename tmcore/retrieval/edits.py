"""Edit distances by Myers's bit-parallel method, which fills 64 rows of the table in one step."""

import numpy as np
from numba import int64, uint64

from tmcore.compiled import compiled, inlined
from tmcore.metrics.symbols import Symbols


@compiled
def edit_distances(
    queries: Symbols, entries: Symbols, query: np.ndarray, entry: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    """A distance for each pair of `query` and `entry`. Pairs of one entry should be neighbours.

    `rows` is scratch space with a zero for every symbol, and is left so.
    """
    distances, pair = np.zeros(len(query), np.int64), 0
    steps = np.empty(np.diff(queries.offsets).max(), np.int8)
    while pair < len(query):
        current = entry[pair]
        symbols = entries.values[entries.offsets[current] : entries.offsets[current + 1]]
        places = _places(symbols, rows)
        while pair < len(query) and entry[pair] == current:
            start, end = queries.offsets[query[pair]], queries.offsets[query[pair] + 1]
            distances[pair] = _distance(queries.values, start, end, len(symbols), places, rows, steps)
            pair += 1
        for symbol in symbols:
            rows[symbol] = 0
    return distances


@inlined
def _distance(
    symbols: np.ndarray,
    start: int,
    end: int,
    entry_length: int,
    places: np.ndarray,
    rows: np.ndarray,
    steps: np.ndarray,
) -> int:
    """`steps` holds how the distance changes from column to column, along the last row that is filled."""
    one = uint64(1)
    for column in range(end - start):
        steps[column] = 1
    for band in range(len(places)):
        last_row = uint64(min(entry_length - 64 * band, 64) - 1)
        rises, falls = ~uint64(0), uint64(0)  # down the column
        for column in range(end - start):
            rose, fell = uint64(steps[column] > 0), uint64(steps[column] < 0)
            equal = places[band, rows[symbols[uint64(start + column)]]] | fell
            unchanged = ((equal & rises) + rises ^ rises) | equal | falls  # along the diagonal
            grows, shrinks = falls | ~(unchanged | rises), unchanged & rises  # along the row
            steps[column] = int64(grows >> last_row & one) - int64(shrinks >> last_row & one)
            grows, shrinks = grows << one | rose, shrinks << one | fell
            rises, falls = shrinks | ~(unchanged | grows), unchanged & grows
    distance = entry_length
    for column in range(end - start):
        distance += steps[column]
    return distance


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
