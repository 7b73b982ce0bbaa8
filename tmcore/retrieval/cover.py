"""What formal and semantic covers share: sentences as words, and matches as pairs of word spans."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import regex

from tmcore.languages import WORD
from tmcore.metrics.cutting import lowercased_words_and_marks
from tmcore.metrics.symbols import AT_SPACES, Vocabulary, offsets_of, words

NO_GROUP = -1  # of a query that is not in the memory, and so may retrieve anything
UNUSABLE = -2  # of a memory entry that nothing may retrieve

TOKEN = regex.compile(r"[^\s\x1c-\x1f]+")  # what str.split() yields
_CLAUSE_END = regex.compile(r"[.,!?。、，！？।؟،](?=\s|$)|[。、，！？]")
_DETACHED_CLAUSE_END = regex.compile(r"(?<=\s)[.,!?。、，！？।؟،](?=\s|$)")
_SAMPLE_SIZE = 2000
_MOST_ATTACHED = 0.2  # tokenisers leave the full stop on abbreviations and ordinals


def _clause_ends(sentences: Sequence[str]) -> tuple[int, int]:
    """Count the full stops, commas and the like in a sample: those that touch a word, and all."""
    text = "\n".join(sentences[:: max(1, len(sentences) // _SAMPLE_SIZE)])
    marks = len(_CLAUSE_END.findall(text))
    return marks - len(_DETACHED_CLAUSE_END.findall(text)), marks


def looks_raw(sentences: Sequence[str]) -> bool:
    """Whether punctuation often touches the word before it."""
    attached, marks = _clause_ends(sentences)
    return attached > _MOST_ATTACHED * marks


def looks_tokenised(sentences: Sequence[str]) -> bool:
    """Whether there is punctuation, and it stands apart from the words."""
    return _clause_ends(sentences)[1] > 0 and not looks_raw(sentences)


class Words:
    """Sentences as word ids in one flat array. Case is ignored, and the sentences are left as they are."""

    def __init__(self, sentences: Sequence[str], tokenised: bool) -> None:
        self.sentences = sentences
        self.tokenised = tokenised
        vocabulary = Vocabulary()
        if tokenised:
            text = words(list(map(str.lower, sentences)), AT_SPACES, vocabulary)
        else:
            text = lowercased_words_and_marks(sentences, vocabulary)
        self.vocabulary = {word: number for number, word in enumerate(vocabulary)}
        self.ids = text.values.astype(np.int32) - 1
        self.lengths, self.offsets = text.lengths, text.offsets

    def __len__(self) -> int:
        return len(self.sentences)

    def ids_in(self, other: Words) -> np.ndarray:
        """The same words under the ids of `other`, or -1 where it lacks one."""
        return np.array([other.vocabulary.get(word, -1) for word in self.vocabulary], np.int32)[self.ids]

    @cached_property
    def positions(self) -> np.ndarray:
        """(words, 2): the start and end of each word, in characters of its sentence."""
        pattern = TOKEN if self.tokenised else WORD
        spans = (word.span() for sentence in self.sentences for word in pattern.finditer(sentence))
        return np.fromiter(spans, np.dtype((np.int32, 2)), len(self.ids))

    def character_spans(self, sentence: np.ndarray, span: np.ndarray) -> np.ndarray:
        """Word spans of the given sentences, in characters. An empty span becomes (0, 0)."""
        filled = span[:, 1] > span[:, 0]
        first, last = (self.offsets[sentence, None] + span - (0, 1))[filled].T
        characters = np.zeros_like(span)
        characters[filled, 0], characters[filled, 1] = self.positions[first, 0], self.positions[last, 1]
        return characters


class Covers(NamedTuple):
    """The matches of query q are rows offsets[q] to offsets[q + 1]. Spans are half-open, in words."""

    offsets: np.ndarray
    entry: np.ndarray  # (matches,) the retrieved sentence
    query_span: np.ndarray  # (matches, 2)
    entry_span: np.ndarray  # (matches, 2)
    similarity: np.ndarray  # (matches,) cosine of the two sentences; NaN in a formal cover

    @property
    def sizes(self) -> np.ndarray:
        return np.diff(self.offsets)

    @property
    def query(self) -> np.ndarray:
        """The query of each match."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)

    def of(self, start: int, stop: int) -> Covers:
        """The covers of a run of queries."""
        offsets = self.offsets[start : stop + 1]
        return Covers(offsets - offsets[0], *(column[offsets[0] : offsets[-1]] for column in self[1:]))

    def only(self, kept: np.ndarray) -> Covers:
        """The matches for which `kept` is true."""
        return Covers(offsets_of(kept)[self.offsets], *(column[kept] for column in self[1:]))

    def covered_words(self, queries: Words) -> int:
        """How many words of the queries lie in a span."""
        spans = queries.offsets[self.query, None] + self.query_span
        opened, closed = (np.bincount(ends, minlength=len(queries.ids) + 1) for ends in spans.T)
        return int(np.count_nonzero(np.cumsum(opened - closed)))


@dataclass(frozen=True)
class Searchable:
    """Queries or a memory. A query never retrieves an entry of its own group."""

    words: Words
    groups: np.ndarray
