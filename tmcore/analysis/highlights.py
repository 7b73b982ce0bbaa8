"""Where a text differs from another, by word and, inside similar words, by character."""

from rapidfuzz.distance import Indel

from tmcore.languages import WORD

SAME, WORD_DIFFERS, CHARACTER_DIFFERS = "same", "word", "character"
_SIMILAR = 0.6


def highlights(text: str, against: str) -> list[tuple[str, str]]:
    """`text` cut into (piece, kind). The pieces join to give the text unchanged."""
    spans, others = [found.span() for found in WORD.finditer(text)], WORD.findall(against)
    kinds = [SAME] * len(text)
    blocks = Indel.opcodes([text[start:end] for start, end in spans], others).as_matching_blocks()
    done, other_done = 0, 0
    for block in blocks:
        for start, end in spans[done : block.a]:
            kinds[start:end] = _character_kinds(text[start:end], others[other_done : block.b])
        done, other_done = block.a + block.size, block.b + block.size
    cuts = [i for i in range(len(text)) if not i or kinds[i] != kinds[i - 1]]
    return [(text[start:end], kinds[start]) for start, end in zip(cuts, [*cuts[1:], len(text)], strict=False)]


def _character_kinds(word: str, candidates: list[str]) -> list[str]:
    nearest = max(candidates, key=lambda other: Indel.normalized_similarity(word, other), default="")
    if Indel.normalized_similarity(word, nearest) < _SIMILAR:
        return [WORD_DIFFERS] * len(word)
    kinds = [CHARACTER_DIFFERS] * len(word)
    for block in Indel.opcodes(word, nearest).as_matching_blocks():
        kinds[block.a : block.a + block.size] = [SAME] * block.size
    # A word that only lacks characters has none to mark, yet it is not the same word.
    return kinds if CHARACTER_DIFFERS in kinds else [*kinds[:-1], CHARACTER_DIFFERS]
