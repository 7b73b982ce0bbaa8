"""What depends on a language or its script."""

from collections.abc import Sequence
from functools import partial

import regex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_UNSPACED_CHARACTER = regex.compile(f"[{_UNSPACED}]")

# A run of letters and digits, one character of a script written without spaces, or one other mark.
WORD = regex.compile(rf"[^\W{_UNSPACED}]+|[^\s\x1c-\x1f]\p{{M}}*")
# The same without punctuation, except inside a word: many languages write a glottal stop as an apostrophe.
_LETTER = rf"[^\s\p{{P}}{_UNSPACED}]"
_DICTIONARY_WORD = regex.compile(rf"{_LETTER}+(?:\p{{P}}{_LETTER}+)*|[{_UNSPACED}]\p{{M}}*")

_TWO_LETTER_CODES = {
    "cmn": "zh", "zho": "zh", "chi": "zh", "yue": "zh", "chinese": "zh",
    "jpn": "ja", "jp": "ja", "japanese": "ja",
    "kor": "ko", "korean": "ko",
    "eng": "en", "english": "en",
}  # fmt: skip


def base_language(tag: str | None) -> str:
    """`zh-CN`, `zho_Hans` and `ZH` are all `zh`."""
    code = regex.split("[-_]", (tag or "").lower())[0]
    return _TWO_LETTER_CODES.get(code, code)


def _lowercased(pattern: regex.Pattern[str], text: str) -> list[str]:
    text = text.lower()
    is_one_word = text.isalpha() and (text.isascii() or max(text) < "\u0800")  # skips the slower pattern
    return [text] if is_one_word else pattern.findall(text)


words_and_marks = partial(_lowercased, WORD)
dictionary_words = partial(_lowercased, _DICTIONARY_WORD)


def is_unspaced(segments: Sequence[str]) -> bool:
    """Whether much of the text is in a script that puts no spaces between words."""
    text = "".join("".join(segments[:: max(1, len(segments) // 200)]).split())
    return len(_UNSPACED_CHARACTER.findall(text)) > 0.3 * len(text)
