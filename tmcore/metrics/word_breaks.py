"""Chooses the sacrebleu tokeniser that finds the words of a text."""

from collections.abc import Sequence

import regex

from tmcore.languages import base_language, is_unspaced

_TOKENIZER_OF_LANGUAGE = {"zh": "zh", "ja": "ja-mecab", "ko": "ko-mecab"}
_ETHIOPIC_WORDSPACE = "\u1361"
_SAMPLED_LINES = 200
_CHINESE_OR_JAPANESE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")


def _sample(segments: Sequence[str]) -> Sequence[str]:
    return segments[:: max(1, len(segments) // _SAMPLED_LINES)]


def _tokenizer_for_script(segments: Sequence[str]) -> str:
    if is_unspaced(segments):
        return "char"
    text = "".join(_sample(segments))
    return "intl" if text.count(_ETHIOPIC_WORDSPACE) > text.count(" ") else "13a"


def tokenizer_for(lang: str | None, segments: Sequence[str]) -> str:
    """BLEU's tokeniser: sacrebleu's choice for the language, or else one that suits the script.

    13a finds words only between spaces. So text without them goes by characters, and text that parts its
    words with the Ethiopic wordspace by `intl`, which cuts there.
    """
    return _TOKENIZER_OF_LANGUAGE.get(base_language(lang)) or _tokenizer_for_script(segments)


def tokenizer_before_ter(segments: Sequence[str]) -> str | None:
    """The tokeniser to apply first, where TER's own would take whole clauses for words.

    TER's own cuts at spaces, and has a rule for Chinese and Japanese.
    """
    others = [_CHINESE_OR_JAPANESE.sub("x", segment) for segment in _sample(segments)]
    tokenizer = _tokenizer_for_script(others)
    return None if tokenizer == "13a" else tokenizer
