"""The words by which people name splits and roles, and what the cells of a column look like."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice

from tmcore.languages import is_language, is_major_language, is_unspaced


def _index(words_by_meaning: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, words in words_by_meaning.items() for word in words.split()}


SPLITS = _index({
    "train": "train training trn memory tm",
    "dev": "dev devel development val valid validation tune tuning",
    "test": "test testing tst eval evaluation heldout",
    "devtest": "devtest develtest",
})  # fmt: skip
_SPLIT_TOKEN = re.compile(rf"(?:news|wmt|flores|general)?({'|'.join(SPLITS)})(?:set|data)?\d*")

# The most particular kind comes first: `source_domain` is labels, and `predicted_target` a system.
_WORDS_BY_KIND = {
    "scores": "score scores",
    "system": "system systems sys hyp hyps hypo hypos hypothesis hypotheses output outputs out pred preds "
              "predict predicted prediction predictions generated candidate submission submissions mt nmt "
              "smt llm machine model translated response completion",
    "labels": "label labels domain domains doc docs docid docids document documents genre category topic",
    "reference": "reference references ref refs gold",
    "human": "human truth groundtruth expected golden translator professional",
    "postedit": "postedit postedited pe final",
    "revised": "correct corrected correction edit edited revised revision reviewed actual approved validated",
    "target": "target targets tgt trg",
    "source": "source sources src input inputs original",
    "translation": "translation translations",
}  # fmt: skip
KINDS = _index(_WORDS_BY_KIND)
# These mark an output, and also tell it from other outputs.
SYSTEM_NAMES = {
    "baseline", "bing", "byt", "chatgpt", "claude", "deepl", "gemini", "gemma", "google", "gpt", "llama",
    "madlad", "marian", "mbart", "mistral", "nllb", "qwen",
}  # fmt: skip
FURTHER = {"second", "third", "extra", "other", "further", "additional", "alt", "alternative"}
# Marks of a copy, by how far it has been prepared for training.
_PROCESSING = {word: int(degree) for word, degree in _index({
    "1": "raw detok orig",
    "2": "tok tokenized tokenised lc lower lowercased norm normalized normalised tc true truecased "
         "clean cleaned",
    "9": "bpe spm sp",
}).items()}  # fmt: skip
# Columns that tell about a sentence but are not one.
METADATA = {
    "id", "ids", "idx", "index", "key", "num", "number", "nr", "line", "row", "unnamed", "url", "date",
    "note", "notes", "comment", "comments", "status", "lang", "language", "locale", "meta", "align", "split",
    "context", "instruction", "prompt", "author", "file", "filename", "lp", "timestamp", "rater", "annotator",
}  # fmt: skip
TEXT_WORDS = {"text", "txt", "sentence", "sentences", "segment", "translation", "translations"}
CORPUS_WORDS = {"corpus", "parallel", "bitext", "data", "all"}
_FILLERS = {"set", "new", "old", "of", "and", "to", "mono", "sgm"}
_COMMON = {*KINDS, *SYSTEM_NAMES, *_PROCESSING, *METADATA, *TEXT_WORDS, *CORPUS_WORDS, *_FILLERS}

_NOT_ROLE_FOLDERS = {
    "mt", "nmt", "smt", "llm", "model", "out", "doc", "docs", "original", "final", "human", "translations",
}  # fmt: skip
_SYSTEM_HEADER = re.compile(r"(mt[\W_]?)?(system|sys|model|engine)([\W_]?(name|id))?", re.IGNORECASE)
_NUMBER = re.compile(r"[-+−]?[\d.,]+(e[-+]?\d+)?|true|false|n/?a|nan|none|null|", re.IGNORECASE)


def tokens(text: str) -> list[str]:
    """`newsTest2019_src.de` is news, test2019, src, de."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()
    joined = re.sub(r"(?<=post)[\W_](?=edit)|(?<=ground)[\W_](?=truth)|(?<=expected)[\W_]output", "", spaced)
    return re.findall(r"[^\W_]+", joined)


def word_of(token: str) -> str:
    """Drop the numbering: `ref2` is ref, and `bpe32k` is bpe."""
    return re.sub(r"(?<=\D)\d+k?$", "", token)


def words(text: str) -> list[str]:
    return list(map(word_of, tokens(text)))


def split_in(text: str) -> str:
    found = [SPLITS[match[1]] for token in tokens(text) if (match := _SPLIT_TOKEN.fullmatch(token))]
    return "devtest" if found[:2] == ["dev", "test"] else next(iter(found), "")


def kind_in(text: str) -> str:
    found = {"system" if word in SYSTEM_NAMES else KINDS.get(word) for word in words(text)}
    return next((kind for kind in _WORDS_BY_KIND if kind in found), "")


def explains(token: str, kind: str) -> bool:
    """Whether this word says no more about a text than its split and its kind do."""
    own = {"reference": ("reference", "human", "target"), "postedit": ("postedit", "human")}.get(
        kind, (kind,)
    )
    return token in TEXT_WORDS or token in SPLITS or KINDS.get(token) in own or token in ("set", "data")


def folder_kind(folder: str) -> str:
    """Return the kind of what lies in a folder such as `systems` or `system-outputs`, if its name tells."""
    is_plain = all(word in KINDS for word in tokens(folder)) and folder.lower() not in _NOT_ROLE_FOLDERS
    return kind_in(folder) if is_plain or folder.lower() == "metric-scores" else ""


def processing(tokens: Iterable[str]) -> tuple[int, list[str]]:
    """Return how far these words say that a copy was processed, and the other words."""
    degrees = [(token, _PROCESSING.get(word_of(token), 0)) for token in tokens]
    return sum(degree for _, degree in degrees), [token for token, degree in degrees if not degree]


def is_plainly(name: str, kind: str) -> bool:
    """Whether the name says this kind and nothing else, as `Source text` and `refA` do."""
    return {KINDS.get(word) for word in words(name) if word not in TEXT_WORDS and len(word) > 1} == {kind}


def system_column(headers: Iterable[str]) -> str | None:
    """Find the column that may name a system on each row."""
    return next(filter(_SYSTEM_HEADER.fullmatch, headers), None)


def is_common_word(text: str) -> bool:
    return text.lower() in _COMMON or bool(_SPLIT_TOKEN.fullmatch(text.lower()))


def names_language(text: str, major: bool = False) -> bool:
    """Whether this is a language, and not also one of our words, as `dev`, `mt` and `label` are."""
    return not is_common_word(text) and (is_major_language(text) if major else is_language(text))


def sample_of(cells: Iterable[str | None]) -> list[str]:
    """Return enough of a column to tell what it holds."""
    return [cell.strip() for cell in islice(filter(None, cells), 200)]


def is_numeric(cells: Iterable[str | None]) -> bool:
    return all(map(_NUMBER.fullmatch, sample_of(cells)))


def is_repetitive(cells: Iterable[str | None]) -> bool:
    sample = sample_of(cells)
    return 2 * len(set(sample)) <= len(sample)


def mean_length(cells: Iterable[str | None]) -> float:
    sample = sample_of(cells)
    return sum(map(len, sample)) / max(1, len(sample))


def is_remark(cells: Sequence[str | None], sentence_length: float, is_unexplained: bool) -> bool:
    """Whether these are labels or codes such as `GEN 1:1`, to judge by the sentences beside them."""
    sample = sample_of(cells)
    is_short = mean_length(sample) < 0.4 * sentence_length and not is_unspaced(sample)
    is_codes = all(re.search(r"\d|://", cell) for cell in sample)
    is_constant = len(sample) > 1 and is_repetitive(sample)
    return (is_short and (is_constant or is_codes)) or (
        is_unexplained and is_codes and " " not in "".join(sample)
    )


def is_prose(cells: Iterable[str | None]) -> bool:
    """Whether these are sentences, which overrules a name that suggests labels or notes."""
    sample = sample_of(cells)
    has_words = 2 * sum(cell.count(" ") > 1 for cell in sample) > len(sample) or is_unspaced(sample)
    return has_words and not is_repetitive(sample) and sum(map(len, sample)) > 10 * len(sample)
