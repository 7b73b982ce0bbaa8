"""Semantic covers: the nearest sentences, each kept only while it covers more of the query's words."""

from collections.abc import Callable, Sequence

import numpy as np

from tmcore.compiled import compiled
from tmcore.errors import InputError
from tmcore.metrics.symbols import offsets_of
from tmcore.retrieval.cover import UNUSABLE, Covers, Searchable, Words
from tmcore.retrieval.semantic_vectors import nearest, unit_length

NEIGHBOURS = 10
UNRELATED = 0.4  # words with a lower cosine do not cover each other
COMMON = 0.01  # a word with this share of the memory counts half
GAP_COST = 0.2  # for each word of a span that has no partner in the other span

# Called with texts and what they are, "sentences" or "words"; returns a unit vector for each.
Embed = Callable[[Sequence[str], str], np.ndarray]


class SemanticIndex:
    def __init__(self, memory: Searchable, embed: Embed) -> None:
        self.memory = memory
        vectors = embed(list(memory.words.vocabulary), "words")
        _check_readable(vectors)
        self.centre = vectors.mean(axis=0)
        self.word_vectors = self._comparable(memory.words, vectors)
        # The addend keeps every word of a tiny memory from counting as common.
        self.shares = np.bincount(memory.words.ids) / (len(memory.words.ids) + 1000)
        usable = np.flatnonzero(memory.groups != UNUSABLE)
        # Repeats of a sentence would crowd out the other neighbours.
        earliest = {memory.words.sentences[entry]: entry for entry in usable[::-1].tolist()}
        self.entries = np.sort(list(earliest.values()))
        self.sentence_vectors = embed(memory.words.sentences, "sentences")[self.entries]

    def _comparable(self, words: Words, vectors: np.ndarray) -> np.ndarray:
        """Centred, since raw cosines run high or low with the model. Punctuation has no meaning to cover."""
        meaningful = np.array([any(map(str.isalnum, word)) for word in words.vocabulary], bool)
        return unit_length(vectors - self.centre) * meaningful[:, None]

    def _weights(self, words: Words) -> np.ndarray:
        """Common words count less, or a sentence would be retrieved for the sake of an article."""
        ids = words.ids_in(self.memory.words)
        return COMMON / (COMMON + np.where(ids >= 0, self.shares[ids], 0))

    def covers(self, queries: Searchable, embed: Embed, min_gain: float) -> Covers:
        """The nearest sentence that covers anything, then the next while each adds at least `min_gain`."""
        words, memory = queries.words, self.memory
        cosines, rows = nearest(
            embed(words.sentences, "sentences"),
            queries.groups,
            self.sentence_vectors,
            memory.groups[self.entries],
            NEIGHBOURS,
        )
        neighbours = np.where(np.isfinite(cosines), self.entries[rows], -1)
        spans = _covering_spans(
            (self._comparable(words, embed(list(words.vocabulary), "words")), words.ids, words.offsets),
            (self.word_vectors, memory.words.ids, memory.words.offsets),
            self._weights(words),
            neighbours,
            min_gain,
        )
        kept = spans[..., 1] > 0
        return Covers(
            offsets_of(kept.sum(axis=1)), neighbours[kept], spans[kept, :2], spans[kept, 2:], cosines[kept]
        )


def _check_readable(word_vectors: np.ndarray) -> None:
    """A model maps all words of a script that it never saw to one vector, and they would all match."""
    _, counts = np.unique(np.packbits(word_vectors > 0, axis=1), axis=0, return_counts=True)
    if (alike := counts[counts > 5].sum()) > len(word_vectors) / 2:
        raise InputError(
            f"The embedding model cannot tell {alike:,} of the {len(word_vectors):,} source words from "
            "others, so it probably does not know their script. Choose another model, or formal coverage."
        )


@compiled
def _covering_spans(
    queries: tuple[np.ndarray, ...],
    memory: tuple[np.ndarray, ...],
    weights: np.ndarray,
    neighbours: np.ndarray,
    min_gain: float,
) -> np.ndarray:
    """(queries, neighbours, 4): the query's span and the neighbour's, or zeros where it is not kept."""
    query_vectors, query_ids, query_offsets = queries
    entry_vectors, entry_ids, entry_offsets = memory
    spans = np.zeros((*neighbours.shape, 4), np.int32)
    for query in range(len(neighbours)):
        here = slice(query_offsets[query], query_offsets[query + 1])
        words = query_vectors[query_ids[here]]
        coverage = UNRELATED * (np.abs(words).sum(axis=1) > 0)  # punctuation neither gains nor costs
        needed = 1e-6
        for rank, entry in enumerate(neighbours[query]):
            if entry < 0 or not len(words):
                break
            cosines = words @ entry_vectors[entry_ids[entry_offsets[entry] : entry_offsets[entry + 1]]].T
            gain, (start, end, entry_start, entry_end) = _best_spans(cosines, coverage, weights[here])
            if gain < needed:
                break
            spans[query, rank] = start, end, entry_start, entry_end
            for word in range(start, end):
                coverage[word] = max(coverage[word], cosines[word, entry_start:entry_end].max())
            needed = max(needed, min_gain)
    return spans


@compiled
def _best_spans(
    cosines: np.ndarray, coverage: np.ndarray, weights: np.ndarray
) -> tuple[float, tuple[int, int, int, int]]:
    """The pair of spans that adds most coverage, and how much: a Smith-Waterman local alignment."""
    rows, columns = cosines.shape
    gains = np.zeros((rows + 1, columns + 1))
    origins = np.zeros((rows + 1, columns + 1), np.int64)  # row * columns + column of the first pair
    best, spans = 0.0, (0, 0, 0, 0)
    for row in range(rows):
        for column in range(columns):
            gain = gains[row, column] + weights[row] * (cosines[row, column] - coverage[row])
            origin = origins[row, column] if gains[row, column] > 0 else row * columns + column
            for before in ((row, column + 1), (row + 1, column)):
                if gains[before] - GAP_COST > gain:
                    gain, origin = gains[before] - GAP_COST, origins[before]
            # The margin keeps rounding from growing a span over words that add nothing.
            if gain > 1e-3:
                gains[row + 1, column + 1], origins[row + 1, column + 1] = gain, origin
            if gain > best + 1e-3:
                best, spans = gain, (origin // columns, row + 1, origin % columns, column + 1)
    return best, spans
