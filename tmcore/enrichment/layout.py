"""Turns matches into model input, as a scheme prescribes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from tmcore.enrichment.markup import CLOSE, OPEN, escape
from tmcore.enrichment.schemes import Scheme
from tmcore.retrieval.cover import Covers, Words


@dataclass(frozen=True)
class Pieces:
    """One side of some matches as text, each after its separator. A piece with nothing to show is empty."""

    text: np.ndarray  # of str
    words: np.ndarray


def pieces_of(side: Words, entry: np.ndarray, span: np.ndarray, parts: str, separator: str) -> Pieces:
    sentences = [side.sentences[index] for index in entry.tolist()]
    span_words = span[:, 1] - span[:, 0]
    if parts == "sentence":
        texts, words = [escape(sentence.strip()) for sentence in sentences], side.lengths[entry]
    else:
        cut = zip(sentences, *side.character_spans(entry, span).T.tolist(), strict=True)
        if parts == "n-gram":
            texts, words = [escape(sentence[start:end]) for sentence, start, end in cut], span_words
        else:
            texts, words = [_marked(*item) for item in cut], side.lengths[entry] + 2 * (span_words > 0)
    return Pieces(np.array([text and f" {separator} {text}" for text in texts], object), words + (words > 0))


def _marked(sentence: str, start: int, end: int) -> str:
    if start == end:
        return escape(sentence.strip())
    before, inside, after = escape(sentence[:start]), escape(sentence[start:end]), escape(sentence[end:])
    return f"{before.rstrip()} {OPEN} {inside} {CLOSE} {after.lstrip()}".strip()


@dataclass(frozen=True)
class Enriched:
    lines: list[str]
    kept: np.ndarray  # whether each match fits under the length cap, cover after cover

    @property
    def dropped(self) -> int:
        return int((~self.kept).sum())


def sides_of(scheme: Scheme) -> list[str]:
    """The sides that a scheme shows, in its order."""
    if scheme.side != "both":
        return [scheme.side]
    return ["source", "target"] if scheme.order.endswith("target") else ["target", "source"]


def lay_out(
    queries: Words, covers: Sequence[Covers], sides: Sequence[Sequence[Pieces]], order: str, max_words: int
) -> Enriched:
    """Each query followed by its matches. `sides` holds, for each side to show, the pieces of each cover."""
    query = np.concatenate([cover.query for cover in covers])
    texts = [np.concatenate([pieces.text for pieces in side]) for side in sides]
    kept = _fitting(
        query,
        cost=np.sum([np.concatenate([pieces.words for pieces in side]) for side in sides], axis=0),
        worth=np.concatenate([np.diff(cover.query_span).ravel() for cover in covers]),
        room=max_words - queries.lengths,
    )
    shown = np.flatnonzero(kept)[np.argsort(query[kept], kind="stable")]
    offsets = np.searchsorted(query[shown], np.arange(len(queries) + 1)).tolist()
    columns = [text[shown].tolist() for text in texts]
    if order.startswith("each"):
        columns = [[first + second for first, second in zip(*columns, strict=True)]]
    runs = (["".join(column[start:end]) for start, end in pairwise(offsets)] for column in columns)
    return Enriched(list(map("".join, zip(map(escape, queries.sentences), *runs, strict=True))), kept)


def _fitting(query: np.ndarray, cost: np.ndarray, worth: np.ndarray, room: np.ndarray) -> np.ndarray:
    """Matches are taken while they fit, those that cover more of the query first."""
    kept = (np.bincount(query, cost, len(room)) <= room)[query]
    crowded = np.flatnonzero(~kept)
    crowded = crowded[np.argsort(-worth[crowded], kind="stable")]
    left = room.tolist()
    for match, line, words in zip(
        crowded.tolist(), query[crowded].tolist(), cost[crowded].tolist(), strict=True
    ):
        if words <= max(left[line], 0):
            kept[match] = True
            left[line] -= words
    return kept
