"""The words by which people name splits and roles."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from tmcore.languages import is_language, is_major_language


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
              "smt llm machine model translated response completion draft",
    "labels": "label labels domain domains doc docs docid docids document documents genre category topic",
    "reference": "reference references ref refs gold",
    "human": "human truth groundtruth expected golden translator professional native",
    "postedit": "postedit postedited pe final",
    "revised": "correct corrected correction edit edited revised revision reviewed actual approved validated "
               "fixed checked verified proofread reviewer",
    "target": "target targets tgt trg dst",
    "source": "source sources src input inputs original",
    "translation": "translation translations",
}  # fmt: skip
KINDS = _index(_WORDS_BY_KIND)
# These mark an output, and also tell it from other outputs.
SYSTEM_NAMES = {
    "baseline", "bing", "byt", "chatgpt", "claude", "deepl", "gemini", "gemma", "google", "gpt", "llama",
    "madlad", "marian", "mbart", "mistral", "nllb", "qwen",
}  # fmt: skip
_FURTHER_WORDS = {"second", "third", "extra", "other", "further", "additional", "alt", "alternative"}
# Marks of a copy, by how far it has been prepared for training.
_PROCESSING = {word: int(degree) for word, degree in _index({
    "1": "raw detok orig",
    "2": "tok tokenized tokenised lc lower lowercased norm normalized normalised tc true truecased "
         "clean cleaned processed preprocessed",
    "9": "bpe spm sp",
}).items()}  # fmt: skip
# Columns that tell about a sentence but are not one.
METADATA = {
    "id", "ids", "idx", "index", "key", "num", "number", "nr", "line", "row", "unnamed", "url", "date",
    "note", "notes", "comment", "comments", "status", "lang", "language", "locale", "meta", "align", "split",
    "context", "instruction", "prompt", "author", "file", "filename", "lp", "timestamp", "rater", "annotator",
    "remark", "remarks", "gloss", "glosses", "morphemes", "ipa",
}  # fmt: skip
# These also name the conditions of an experiment, as in `with_context`.
CONDITIONS = {"context", "prompt", "instruction", "lang", "language", "gloss", "glosses", "align"}
TEXT_WORDS = {"text", "txt", "sentence", "sentences", "segment", "translation", "translations"}
CORPUS_WORDS = {"corpus", "parallel", "bitext", "data", "all"}
_FILLERS = {"set", "new", "old", "of", "and", "to", "mono", "sgm", "run"}
_COMMON = {*KINDS, *SYSTEM_NAMES, *_PROCESSING, *METADATA, *TEXT_WORDS, *CORPUS_WORDS, *_FILLERS}

_NOT_ROLE_FOLDERS = {
    "mt", "nmt", "smt", "llm", "model", "out", "doc", "docs", "original", "final", "human", "translations",
}  # fmt: skip
_SYSTEM_HEADER = re.compile(r"(mt[\W_]?)?(system|sys|model|engine)([\W_]?(name|id))?", re.IGNORECASE)
_NUMBERED = re.compile(
    r"(?<![^\W_])(ref(?:erence)?s?|targets? )[\W_]?(\d\d?|[a-hp])(?![^\W_])", re.IGNORECASE
)
_SERIES = re.compile(rf"train(?=[-_]?\d)|(?:{'|'.join(SPLITS)})(?=\.|$|-\d+-of-\d)", re.IGNORECASE)
OUTPUT_SUFFIX = r"(?<=.)\.(hyp|out|pred|sys|output|tgt|trg|target|mt)$"
FIRST_NUMBERS = ("", "00", "01", "0a")  # of a main reference
FURTHER = "further"  # the number of a reference that is not the main one


def tokens(text: str) -> list[str]:
    """`newsTest2019_src.de` is news, test2019, src, de."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower()
    joined = re.sub(r"(?<=post)[\W_](?=edit)|(?<=ground)[\W_](?=truth)|(?<=expected)[\W_]output", "", spaced)
    joined = re.sub(r"(?<=gold)[\W_]standard", "", joined)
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
    if text.endswith(".ref"):  # such as fairseq's gen.out.ref
        return "reference"
    found = {"system" if word in SYSTEM_NAMES else KINDS.get(word) for word in words(text)}
    return next((kind for kind in _WORDS_BY_KIND if kind in found), "")


def series_of(name: str) -> str:
    """Return the split's word if the name is that of a documented part, such as `train.news` or `train2`."""
    return match[0].lower() if (match := _SERIES.match(name)) else ""


def unexplained(name: str, kind: str) -> tuple[str, ...]:
    """Return the words of a name that say more than its split and its kind do."""
    own = {"reference": ("reference", "human", "target"), "postedit": ("postedit", "human")}.get(kind, [kind])
    split = split_in(name)  # `train_dev` is more than train
    plain = {*TEXT_WORDS, "set", "data", *(word for word in SPLITS if split in (SPLITS[word], "devtest"))}
    return tuple(token for token in tokens(name) if token not in plain and KINDS.get(token) not in own)


def read_name(name: str) -> tuple[str, str, tuple[str, ...]]:
    """Return a name's kind, its number among references, and the words that neither explains."""
    number = ""
    if numbered := _NUMBERED.search(name):
        number, name = numbered[2].lower().zfill(2), name.replace(numbered[0], numbered[1])
    kind = kind_in(name)
    extra = unexplained(name, kind)
    if kind == "reference" and _FURTHER_WORDS.intersection(extra):
        return kind, FURTHER, tuple(word for word in extra if word not in _FURTHER_WORDS)
    return kind, number, extra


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


def scores_name(path: PurePosixPath) -> str:
    """Name the scores in a file by its place: `metric/system`, `metric`, or "" if that does not tell."""
    folders = [folder.lower() for folder in path.parent.parts]
    if folders[-1:] == ["human-scores"] and path.name.endswith(".seg.score"):  # of WMT: en-de.mqm.seg.score
        return path.name.split(".")[-3]
    if folders[-1:] == ["scores"]:
        return path.name
    return f"{path.parent.name}/{path.name}" if folders[-2:-1] == ["scores"] else ""


def without_shared(names: list[str]) -> list[str]:
    """Drop the words with which all these names begin or end."""
    pieces = [re.split(r"([/_]|(?<!\d)\.|\.(?!\d))", name) for name in names]  # words and separators in turn
    for end in 0, -1:
        while len(names) > 1 and min(map(len, pieces)) > 1 and len({name[end] for name in pieces}) == 1:
            pieces = [name[:-2] if end else name[2:] for name in pieces]
    return list(map("".join, pieces))
