"""The words by which people name splits, roles and languages, in file names and column headers."""

import re
from collections.abc import Iterable
from itertools import islice

from tmcore.languages import base_language, is_unspaced


def _index(words_by_meaning: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, words in words_by_meaning.items() for word in words.split()}


_SPLITS = _index({
    "train": "train training trn memory tm",
    "dev": "dev devel development val valid validation tune tuning",
    "test": "test testing tst eval evaluation heldout",
    "devtest": "devtest develtest",
})  # fmt: skip
_SPLIT_TOKEN = re.compile(rf"(?:news|wmt|flores|general)?({'|'.join(_SPLITS)})(?:set|data)?\d*")

KINDS = _index({
    "source": "source sources src input inputs original",
    "target": "target targets tgt trg",
    "reference": "reference references ref refs gold",
    "system": "system systems sys hyp hyps hypo hypothesis hypotheses output outputs out pred preds "
              "prediction predictions candidate submission submissions mt nmt smt llm gpt",
    "labels": "label labels domain domains doc docs docid docids document documents genre category topic",
    "scores": "score scores",
})  # fmt: skip

# A column or file of sentences with one of these in its name holds a person's translation.
HUMAN = {"human", "truth", "groundtruth", "expected", "golden", "translator", "professional"}
# So does one of these beside a single draft. Among several outputs it may be just another.
REVISED = {"correct", "corrected", "edit", "edited", "postedit", "postedited", "pe", "revised", "final"}
# Marks of a copy that was prepared for training, and of one that was not.
PROCESSED = {
    "tok", "tokenized", "tokenised", "bpe", "spm", "sp", "lc", "lower", "lowercased", "norm", "normalized",
    "normalised", "tc", "true", "truecased", "clean", "cleaned",
}  # fmt: skip
UNPROCESSED = {"raw", "detok", "orig"}
# Columns and suffixes that tell about a sentence but are not one.
METADATA = {
    "id", "ids", "idx", "index", "key", "num", "number", "nr", "line", "row", "unnamed", "url", "date",
    "note", "notes", "comment", "comments", "status", "lang", "language", "locale", "meta", "align", "split",
    "context", "instruction", "author", "translator", "file", "filename",
}  # fmt: skip
TEXT_WORDS = {"text", "sentence", "sentences", "segment", "translation", "translations"}
_FILLERS = {"txt", "raw", "all", "set", "new", "old", "of", "and", "detok", "mono", "data", "final", "sgm"}

_LANGUAGES = _index({
    "af": "afr afrikaans", "am": "amh amharic", "ar": "ara arb arabic", "ay": "aym aymara",
    "bg": "bul bulgarian", "bn": "ben bengali", "ca": "cat catalan", "cs": "ces czech", "cy": "cym welsh",
    "da": "dan danish", "de": "deu ger german deutsch", "el": "ell greek", "en": "eng english",
    "es": "spa spanish español", "et": "est estonian", "eu": "eus basque", "fa": "fas pes persian",
    "fi": "fin finnish", "fr": "fra fre french français", "ga": "gle irish", "gn": "grn guarani",
    "ha": "hau hausa", "he": "heb hebrew", "hi": "hin hindi", "hr": "hrv croatian", "hu": "hun hungarian",
    "id": "ind indonesian", "is": "isl icelandic", "it": "ita italian", "iu": "iku inuktitut",
    "ja": "jpn japanese", "km": "khm khmer", "ko": "kor korean", "lt": "lit lithuanian", "lv": "lav latvian",
    "mt": "mlt maltese", "ne": "nep npi nepali", "nl": "nld dutch", "no": "nor norwegian", "pl": "pol polish",
    "pt": "por portuguese", "qu": "que quechua", "ro": "ron romanian", "ru": "rus russian",
    "sk": "slk slovak", "sl": "slv slovenian", "sr": "srp serbian", "sv": "swe swedish",
    "sw": "swa swh swahili", "ta": "tam tamil", "th": "tha thai", "tr": "tur turkish", "uk": "ukr ukrainian",
    "ur": "urd urdu", "vi": "vie vietnamese", "yo": "yor yoruba", "zh": "zho chinese", "zu": "zul zulu",
    "rm": "roh romansh rumantsch",
})  # fmt: skip
_LANGUAGES |= {code: code for code in _LANGUAGES.values()}

# A region or script. Lower-case regions are listed, since `en-de` is a pair and `pt-br` is not.
SUBTAG = r"(?:[A-Z]{2}|419|br|us|gb|cn|tw|hk|mx|(?i:latn|cyrl|arab|han[stg]|deva|beng|ethi|jpan|cans|tibt))"
_CODE = re.compile(rf"(?:[a-z]{{2,3}}|[A-Z]{{2,3}})(?:[-_]{SUBTAG})*")


def tokens(text: str) -> list[str]:
    """`newsTest2019_src.de` is news, test2019, src, de."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())


def words(text: str) -> list[str]:
    """Tokens without their numbering: `ref2` is ref."""
    return [token.rstrip("0123456789") or token for token in tokens(text)]


def split_in(text: str) -> str:
    found = [_SPLITS[match[1]] for token in tokens(text) if (match := _SPLIT_TOKEN.fullmatch(token))]
    return "devtest" if found[:2] == ["dev", "test"] else next(iter(found), "")


def kind_in(text: str) -> str:
    """Of several role words, the most particular wins: `source_domain` is labels, `target_pred` a system."""
    found = {KINDS.get(word) for word in words(text)}
    order = ("scores", "system", "labels", "reference", "target", "source")
    return next((kind for kind in order if kind in found), "")


def sample_of(cells: Iterable[str | None]) -> list[str]:
    """Enough of a column to tell what it holds."""
    return [cell.strip() for cell in islice(filter(None, cells), 200)]


def is_prose(cells: Iterable[str | None]) -> bool:
    """Whether these are sentences, which overrules a name that suggests labels or notes."""
    sample = sample_of(cells)
    has_words = 2 * sum(cell.count(" ") > 1 for cell in sample) > len(sample) or is_unspaced(sample)
    return has_words and 2 * len(set(sample)) > len(sample) and sum(map(len, sample)) > 10 * len(sample)


def is_later_reference(name: str) -> bool:
    """`ref2` never displaces the target beside it."""
    return bool(re.search(r"ref(erence)?[\W_]?[2-9](?!\d)", name, re.IGNORECASE))


def is_common_word(text: str) -> bool:
    word = text.lower()
    return bool(split_in(word)) or any(word in v for v in (KINDS, PROCESSED, METADATA, TEXT_WORDS, _FILLERS))


def is_known_language(tag: str) -> bool:
    return tag.lower() in _LANGUAGES or (bool(_CODE.fullmatch(tag)) and base_language(tag) in _LANGUAGES)


def is_code(text: str) -> bool:
    """Whether this has the shape of a language code. Most languages studied here are on no short list."""
    return bool(_CODE.fullmatch(text)) and (is_known_language(text) or not is_common_word(text))


def _parsed(tag: str) -> tuple[str, list[str]]:
    first, *rest = re.split("[-_]", tag.lower())
    return _LANGUAGES.get(first, first), rest


def same_tag(a: str, b: str) -> bool:
    return _parsed(a) == _parsed(b)


def same_language(a: str, b: str) -> bool:
    """`en`, `EN-us` and `English` agree; `en-US` and `en-GB` do not."""
    (base_a, rest_a), (base_b, rest_b) = _parsed(a), _parsed(b)
    return bool(a and b) and base_a == base_b and (rest_a == rest_b or not rest_a or not rest_b)


def language_pairs(text: str) -> list[tuple[str, str]]:
    """Anything like `es-tar`, `en_de` or `en2fr` in a name."""
    found = re.findall(r"(?<![^\W_])(?=([a-z]{2,3})(?:-to-|[-_2])([a-z]{2,3})(?![^\W\d_]))", text.lower())
    return [(a, b) for a, b in found if a != b and is_code(a) and is_code(b)]
