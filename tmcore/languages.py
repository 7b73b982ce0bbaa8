"""What depends on a language or its script."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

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

_FLORES_VARIETY = r"simpl|trad|[a-z]{4}\d{4}"  # as in zho_simpl and cat_Latn_vale1252
# A region or script. Lower-case regions are listed, since `en-de` is a pair and `pt-br` is not.
SUBTAG = (
    rf"(?:{_FLORES_VARIETY}|[A-Z]{{2}}|419|br|us|gb|cn|tw|hk|mx|[A-Z][a-z]{{3}}|latn|cyrl|arab|han[st]|deva)"
)
_CODE = re.compile(rf"(?:[a-z]{{2,3}}|[A-Z]{{2,3}})(?:[-_]{SUBTAG})*")
# langcodes folds each into a neighbour, Dari into Persian and Twi into Akan, but data sets hold both.
_VARIETIES = {
    "prs": "prs", "dari": "prs", "tw": "tw", "twi": "tw", "fat": "fat", "tl": "tl", "tgl": "tl",
    "tagalog": "tl", "swc": "swc", "cnr": "cnr",
}  # fmt: skip


def _code_of_name(name: str) -> str:
    """Look up a language's English name, or any name of a language that has a two-letter code."""
    from language_data.names import name_to_code

    for names_in in "en", "und":
        code = name_to_code("language", name, names_in)
        # The look-up also takes any word that begins with a name, such as `marian` for Maria.
        is_whole = code and code != name_to_code("language", name[:-1], names_in)
        if is_whole and (names_in == "en" or len(code) == 2):
            return str(code)
    return ""


@lru_cache(4096)
def _standard_code(word: str) -> str:
    """`eng` and `english` are `en`, and `swh` is `sw`. Return "" for a word that is no language."""
    import langcodes

    code = _code_of_name(word) if len(word) > 3 else {"jp": "ja"}.get(word, word)
    if not code.isalpha() or not code.isascii() or not langcodes.tag_is_valid(code):
        return ""
    return langcodes.standardize_tag(code, macro=True).partition("-")[0]


@lru_cache(4096)
def _parsed(tag: str) -> tuple[str, tuple[str, ...]]:
    first, *rest = re.split("[-_]", tag.lower())
    return _standard_code(first) or first, tuple(rest)


def is_language(text: str) -> bool:
    """Whether this is an ISO 639 code, perhaps with a script or region, or a language's name."""
    if _CODE.fullmatch(text):
        import langcodes

        return text.lower() == "jp" or langcodes.tag_is_valid(re.sub(f"_({_FLORES_VARIETY})$", "", text))
    return len(text) > 3 and text.replace(" ", "").isalpha() and bool(_standard_code(text.lower()))


def is_major_language(text: str) -> bool:
    """Whether this language has a two-letter code. Most words of three letters are some other's code."""
    return is_language(text) and len(_parsed(text)[0]) == 2


@lru_cache(4096)
def _identity(tag: str) -> object:
    return _parsed(tag), _VARIETIES.get(re.split("[-_]", tag.lower())[0])


def same_tag(a: str, b: str) -> bool:
    return _identity(a) == _identity(b)


def same_language(a: str, b: str) -> bool:
    """`en`, `EN-us` and `English` agree; `en-US` and `en-GB` do not."""
    (base_a, rest_a), (base_b, rest_b) = _parsed(a), _parsed(b)
    return bool(a and b) and base_a == base_b and (rest_a == rest_b or not rest_a or not rest_b)


def is_among(tag: str, languages: Iterable[str]) -> bool:
    return any(same_language(tag, language) for language in languages)


def distinct_tags(tags: Iterable[str]) -> list[str]:
    """Return the first spelling of each tag."""
    found: dict[object, str] = {}
    for tag in filter(None, tags):
        found.setdefault(_identity(tag), tag)
    return list(found.values())


def agreed_language(tags: Iterable[str]) -> str:
    """Return the language that all the tags are of, or "" if there is none."""
    found = sorted(distinct_tags(tags), key=len)
    return found[0] if found and all(same_language(tag, found[0]) for tag in found) else ""


def base_language(tag: str | None) -> str:
    """Return the code of the broadest language: `zh-CN`, `zho_Hans`, `yue` and `Chinese` are all `zh`."""
    from langcodes.data_dicts import MACROLANGUAGES

    code = _parsed(tag or "")[0]
    return str(MACROLANGUAGES.get(code, code))


def is_related(a: str, b: str) -> bool:
    """Whether one is a macrolanguage and the other a lesser member of it, as `Quechua` and `quy` are."""
    codes = _parsed(a)[0], _parsed(b)[0]
    macro, member = sorted(codes, key=lambda code: code != base_language(a))
    return len(member) == 3 and macro != member and base_language(member) == macro


def is_unspaced(segments: Sequence[str]) -> bool:
    """Whether much of the text is in a script that puts no spaces between words."""
    text = "".join("".join(segments[:: max(1, len(segments) // 200)]).split())
    return len(_UNSPACED_CHARACTER.findall(text)) > 0.3 * len(text)
