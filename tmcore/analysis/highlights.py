"""Where a text differs from another, by word and, inside similar words, by character."""

from collections.abc import Iterator
from itertools import groupby

import regex
from rapidfuzz.distance import Indel

from tmcore.languages import DICTIONARY_WORD

SAME, WORD_DIFFERS, CHARACTER_DIFFERS, GAP = "same", "word", "character", "gap"
_TOKEN = regex.compile(rf"{DICTIONARY_WORD.pattern}|\S")
_SIMILAR = 0.6

Piece = tuple[str, str]


def highlights(text: str, against: str) -> list[Piece]:
    """`text` cut into (piece, kind). The pieces join to give the text; a gap in a word is an empty piece."""
    spans, others = [found.span() for found in _TOKEN.finditer(text)], _TOKEN.findall(against)
    pieces: list[Piece] = []
    written, done, other_done = 0, 0, 0
    for block in Indel.opcodes([text[start:end] for start, end in spans], others).as_matching_blocks():
        for start, end in spans[done : block.a]:
            pieces += [
                (text[written:start], SAME),
                *_word_pieces(text[start:end], others[other_done : block.b]),
            ]
            written = end
        done, other_done = block.a + block.size, block.b + block.size
    kept = (piece for piece in [*pieces, (text[written:], SAME)] if piece[0] or piece[1] == GAP)
    return [("".join(part for part, _ in run), kind) for kind, run in groupby(kept, lambda piece: piece[1])]


def _word_pieces(word: str, candidates: list[str]) -> Iterator[Piece]:
    nearest = max(candidates, key=lambda other: Indel.normalized_similarity(word, other), default="")
    if Indel.normalized_similarity(word, nearest) < _SIMILAR:
        yield word, WORD_DIFFERS
        return
    done, other_done = 0, 0
    for block in Indel.opcodes(word, nearest).as_matching_blocks():
        if block.a > done or block.b > other_done:
            yield word[done : block.a], CHARACTER_DIFFERS if block.a > done else GAP
        done, other_done = block.a + block.size, block.b + block.size
        yield word[block.a : done], SAME
