"""What depends on a language or its script."""

from collections.abc import Sequence

import regex

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_UNSPACED_CHARACTER = regex.compile(f"[{_UNSPACED}]")

# A run of letters and digits, one character of a script written without spaces, or one other mark.
WORD = regex.compile(rf"[^\W{_UNSPACED}]+|[^\s\x1c-\x1f]\p{{M}}*")
# The same without punctuation, except inside a word: many languages write a glottal stop as an apostrophe.
_LETTER = rf"[^\s\p{{P}}{_UNSPACED}]"
DICTIONARY_WORD = regex.compile(rf"{_LETTER}+(?:\p{{P}}{_LETTER}+)*|[{_UNSPACED}]\p{{M}}*")
# For RE2: a run of letters that both patterns take as one word.
SPACED_LETTERS = rf"[^\P{{L}}{_UNSPACED}]+"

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


def is_unspaced(segments: Sequence[str]) -> bool:
    """Whether much of the text is in a script that puts no spaces between words."""
    text = "".join("".join(segments[:: max(1, len(segments) // 200)]).split())
    return len(_UNSPACED_CHARACTER.findall(text)) > 0.3 * len(text)
