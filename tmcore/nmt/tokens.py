"""Text to token ids and back, so that translations are spaced the way the training targets are."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import chain

import regex

from tmcore.languages import WORD

PAD, UNKNOWN, START, END = range(4)
_RESERVED = 4
_MIN_COUNT = 2  # words seen once stand in for the unknown words of dev and test

# Marks the side on which a token touches its neighbour. Being white space, it is never part of the text.
_GLUE = "\t"
_PIECE = regex.compile(rf"&#?\w+;|{WORD.pattern}")  # Moses writes punctuation as XML entities
_SPACE_AT_GLUE = regex.compile(f"[ {_GLUE}]*{_GLUE}[ {_GLUE}]*")


def _is_spaced_word(piece: str) -> bool:
    return WORD.fullmatch(piece + "a") is not None


@lru_cache(maxsize=2**16)
def _split_chunk(chunk: str) -> tuple[str, ...]:
    """Punctuation carries the glue, so that a word is the same token wherever it stands."""
    tokens: list[str] = []
    for piece in _PIECE.findall(chunk):
        if tokens and _is_spaced_word(piece):
            tokens[-1] += _GLUE
        elif tokens:
            piece = _GLUE + piece
        tokens.append(piece)
    return tuple(tokens)


def tokenise(text: str, whole: Collection[str] = ()) -> list[str]:
    """Words, punctuation marks and single characters of unspaced scripts. Those in `whole` are not split."""
    return [
        token for chunk in text.split() for token in ((chunk,) if chunk in whole else _split_chunk(chunk))
    ]


def detokenise(tokens: Iterable[str]) -> str:
    return _SPACE_AT_GLUE.sub("", " ".join(tokens))


def as_copied(token: str, unspaced: bool) -> str:
    """A source token as it stands in a translation, whose script decides the spacing."""
    return _GLUE * unspaced + token.strip(_GLUE)


class Vocabulary:
    def __init__(self, sentences: Iterable[Sequence[str]], max_size: int) -> None:
        common = Counter(chain.from_iterable(sentences)).most_common(max_size)
        self.tokens = [""] * _RESERVED + [token for token, count in common if count >= _MIN_COUNT]
        self._ids = {token: number for number, token in enumerate(self.tokens) if token}

    def __len__(self) -> int:
        return len(self.tokens)

    def encode(self, tokens: Iterable[str]) -> list[int]:
        return [self._ids.get(token, UNKNOWN) for token in tokens] + [END]
