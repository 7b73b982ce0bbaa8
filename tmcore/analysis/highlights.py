"""What a text adds to another, drops from it and moves: by word, and inside similar words by character."""

import html
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

import regex
from rapidfuzz.distance import Indel

from tmcore.languages import DICTIONARY_WORD

SAME, ADDED, DROPPED, MOVED = "same", "added", "dropped", "moved"

Piece = tuple[str, str]  # some text, and its kind

_TOKEN = regex.compile(rf"{DICTIONARY_WORD.pattern}|\S")
_CHARACTER = regex.compile(r"\X")  # with its marks, which must not be torn from it
_JOINED_LETTER = regex.compile(r"\p{Joining_Type=Dual_Joining}")  # Arabic, N'Ko and the like
_SIMILAR = 0.6
_HTML = {
    SAME: "{}",
    ADDED: "<ins>{}</ins>",
    MOVED: "<mark>{}</mark>",
    DROPPED: '<del title="{}"></del>',
}


def _tokens(text: str) -> tuple[list[str], list[str]]:
    """A text's words and marks, and the space before each. The last space is the one that ends the text."""
    starts = {character.start() for character in _CHARACTER.finditer(text)}
    tokens: list[str] = []
    spaces: list[str] = []
    end = 0
    for found in _TOKEN.finditer(text):
        if tokens and found.start() == end and end not in starts:  # it belongs to the character before it
            tokens[-1] += found[0]
        else:
            tokens.append(found[0])
            spaces.append(text[end : found.start()])
        end = found.end()
    return tokens, [*spaces, text[end:]]


def _stretches(ours: Sequence[str], theirs: Sequence[str]) -> Iterator[tuple[range, range, range]]:
    """Go through both in step. Yield our unmatched positions, theirs, and then our matched ones."""
    done, their_done = 0, 0
    for block in Indel.opcodes(ours, theirs).as_matching_blocks():
        yield range(done, block.a), range(their_done, block.b), range(block.a, block.a + block.size)
        done, their_done = block.a + block.size, block.b + block.size


def _character_pieces(word: str, other: str) -> Iterator[Piece]:
    ours, theirs = _CHARACTER.findall(word), _CHARACTER.findall(other)
    for added, dropped, same in _stretches(ours, theirs):
        yield "".join(theirs[at] for at in dropped), DROPPED
        yield "".join(ours[at] for at in added), ADDED
        yield "".join(ours[at] for at in same), SAME


def _variant_of(word: str, candidates: dict[int, str]) -> int | None:
    """The position of the candidate that is another form of the word, if any is."""
    if _JOINED_LETTER.search(word):  # a mark inside such a word would break its letters apart
        return None
    alike = {at: Indel.normalized_similarity(word, other) for at, other in candidates.items()}
    return max((at for at in alike if alike[at] >= _SIMILAR), key=alike.__getitem__, default=None)


def _take(tokens: Sequence[str], positions: range, wanted: Counter[str]) -> set[int]:
    """The positions that hold wanted tokens, which are counted off."""
    taken = set()
    for at in positions:
        if wanted[tokens[at]]:
            wanted[tokens[at]] -= 1
            taken.add(at)
    return taken


def highlights(text: str, against: str) -> list[Piece]:
    """Cut `text` into pieces that are the same as in `against`, added to it, or moved.

    Those pieces join to give `text`. A dropped piece holds words of `against`, where `text` lacks them.
    """
    (ours, spaces), (theirs, their_spaces) = _tokens(text), _tokens(against)
    stretches = list(_stretches(ours, theirs))
    unmatched = Counter(ours[at] for added, _, _ in stretches for at in added)
    moved_here = unmatched & Counter(theirs[at] for _, dropped, _ in stretches for at in dropped)
    moved_away = moved_here.copy()
    pieces: list[Piece] = []
    for added, dropped, same in stretches:
        moved, elsewhere = _take(ours, added, moved_here), _take(theirs, dropped, moved_away)
        lacking = {at: theirs[at] for at in dropped if at not in elsewhere}
        for at in added:
            variant = None if at in moved else _variant_of(ours[at], lacking)
            if variant is None:
                kind = MOVED if at in moved else ADDED
                continues_a_run = at != added.start and pieces[-1][1] == kind
                pieces += [(spaces[at], kind if continues_a_run else SAME), (ours[at], kind)]
            else:
                pieces += [(spaces[at], SAME), *_character_pieces(ours[at], lacking.pop(variant))]
        pieces.append(("".join(their_spaces[at] + word for at, word in lacking.items()).strip(), DROPPED))
        pieces += [(spaces[at] + ours[at], SAME) for at in same]
    pieces.append((spaces[-1], SAME))
    runs = groupby((piece for piece in pieces if piece[0]), key=lambda piece: piece[1])
    return [("".join(part for part, _ in run), kind) for kind, run in runs]


def highlighted_html(text: str, against: str) -> str:
    """`text` as escaped HTML, with `<ins>` for added, `<mark>` for moved and an empty `<del>` for dropped.

    The dropped words are the `title` of their `<del>`, so the HTML still reads and copies as `text`.
    """
    return "".join(_HTML[kind].format(html.escape(piece)) for piece, kind in highlights(text, against))
