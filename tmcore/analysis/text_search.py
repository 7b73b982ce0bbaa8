"""Finding text whatever its case, its accents and its kind of apostrophe."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np

APOSTROPHE = re.compile("[’‘ʼʻʹ`´′ꞌꞋ]")
# Accents, Hebrew and Arabic vowel points, and invisible marks. The vowel signs of Indic scripts and of
# Thai are letters to their readers, and stay.
IGNORED = re.compile(
    "[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670"
    "\u00ad\u200b-\u200f\u2060\ufeff]"
)


def folded(text: str) -> str:
    """The form of a text that a search compares."""
    if not text.isascii():
        decomposed = unicodedata.normalize("NFKD", APOSTROPHE.sub("'", text))
        text = unicodedata.normalize("NFC", IGNORED.sub("", decomposed.casefold()))
    return " ".join(text.lower().replace("`", "'").split())


def as_typed(text: str) -> str:
    """The form that an exact search compares. Only the encoding of accents is evened out."""
    return unicodedata.normalize("NFC", text)


class TextIndex:
    """Texts that are searched again and again. Each form of them is made once."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = list(texts)
        self._forms: dict[bool, list[str]] = {}

    def matching(self, query: str, exact: bool = False) -> np.ndarray:
        form = as_typed if exact else folded
        if exact not in self._forms:
            self._forms[exact] = list(map(form, self._texts))
        wanted = form(query)
        return np.array([wanted in text for text in self._forms[exact]], bool)


def matching(texts: Iterable[str], query: str, exact: bool = False) -> np.ndarray:
    """Tell which texts hold the query. Unless `exact`, case, accents and kinds of apostrophe are ignored."""
    return TextIndex(texts).matching(query, exact)
