"""Finds languages in the names of files and columns."""

import re
from collections.abc import Collection

from tmcore.corpus import vocabulary as words
from tmcore.languages import SUBTAG, is_among, is_language, same_tag

_START, _END = r"(?<![^\W_])", r"(?![^\W_])"
_TAG = rf"[^\W\d_]+(?:[-_]{SUBTAG}{_END})*"
_PAIR = re.compile(rf"{_START}(?=(({_TAG})(?:[-_]to[-_]|[-_2])({_TAG})){_END})")
_TWO_WORDS = re.compile(rf"{_START}(?=([^\W\d_]{{2,}} [^\W\d_]{{3,}}){_END})")


def _without(text: str, start: int, end: int) -> str:
    """Cut out a word, with one of the separators beside it."""
    return text[: start - 1] + text[end:] if start else text[end + 1 :]


def pair_in(text: str, known: Collection[str]) -> tuple[tuple[str, ...], str]:
    """Find a direction such as `en-de`, `fr_bam` or `ende`. Return it, and the text without it."""
    found = []
    for match in _PAIR.finditer(text):
        whole, *pair = match.groups()
        is_one_tag = (is_language(whole) and not whole.isupper()) or any(same_tag(whole, k) for k in known)
        familiar = [is_among(tag, known) or words.names_language(tag, major=True) for tag in pair]
        # Nearly any three letters are a code, so a rare one counts only in a name such as `es-tar`.
        stands_alone = whole in re.split("[._]", text) and all(map(words.names_language, pair))
        if not is_one_tag and not same_tag(*pair) and (all(familiar) or (any(familiar) and stands_alone)):
            found.append((-sum(is_among(tag, known) for tag in pair), match.span(1), tuple(pair)))
    for match in re.finditer(rf"{_START}([a-z]{{2}})([a-z]{{2}}){_END}", text):
        if match[1] != match[2] and all(is_among(tag, known) for tag in match.groups()):
            found.append((0, match.span(), match.groups()))
    _, span, best = min(found, default=(0, None, ()))
    return best, _without(text, *span) if span else text


def language_in(text: str, known: Collection[str], is_header: bool = False) -> tuple[str, str]:
    """Find the language in `train.de`, `eng_Latn.dev` or `Source (French)`. Return it, and the rest."""
    for tag in sorted(known, key=len, reverse=True):
        if f".{text}".lower().endswith(f".{tag}".lower()):
            return text[-len(tag) :], _without(text, len(text) - len(tag), len(text))
    unexplained = [token for token in words.tokens(text) if not words.is_common_word(words.word_of(token))]
    has_role = bool(words.split_in(text)) or words.kind_in(text) not in ("", "system", "labels")
    may_stand_alone = has_role or (is_header and not words.kind_in(text))
    for match in _TWO_WORDS.finditer(text):  # such as Tok Pisin
        if (is_header or has_role) and is_language(match[1]):
            return match[1], _without(text, *match.span(1))
    found = []
    for match in re.finditer(f"{_START}{_TAG}{_END}", text):
        tag = match[0] if is_language(match[0]) else re.split("[-_]", match[0])[0]
        start, end = match.start(), match.start() + len(tag)
        is_alone = len(unexplained) == len(words.tokens(tag)) and (may_stand_alone or tag == text)
        if text[:start].endswith(".") and end == len(text) and words.names_language(tag):
            found.append((0, -start, end))
        elif is_among(tag, known) and not words.is_common_word(tag):
            found.append((1, -start, end))
        elif (is_alone or (has_role and not is_header)) and words.names_language(tag, major=not is_alone):
            found.append((2, -start, end))
    _, start, end = min(found, default=(0, 0, 0))
    return (text[-start:end], _without(text, -start, end)) if found else ("", text)
