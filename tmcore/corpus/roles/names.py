"""What a file's name and folders say about it."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import PurePosixPath

from tmcore.corpus import vocabulary as words
from tmcore.corpus.formats import TABLE_SUFFIXES, suffix_of, uncompressed
from tmcore.corpus.plan import Concern, Role

NO_ROLE = "its name does not tell what it is for"
UNNAMED_SCORES = "scores need a metric and a system: scores/METRIC/SYSTEM.txt"

_TEXT_SUFFIXES = {".txt", ".text", ".sgm"}
_NOT_DATA = {
    ".md", ".rst", ".py", ".sh", ".ipynb", ".toml", ".yaml", ".yml", ".cfg", ".ini", ".log", ".pdf", ".html",
    ".png", ".jpg", ".svg", ".tex", ".bib", ".model", ".vocab", ".codes", ".ckpt", ".safetensors", ".npy",
    ".npz", ".pkl", ".lock", ".dtd", ".tmlens", ".md5", ".sha256", ".partial",
}  # fmt: skip
_NOT_FOLDER_ROLES = {"mt", "nmt", "smt", "llm", "gpt", "out", "doc", "docs", "original"}
_TAG = re.compile(rf"(?<![^\W_])[A-Za-z]+(?:[-_]{words.SUBTAG}(?![^\W_]))*(?![^\W_])")
_PAIR = re.compile(r"(?<![^\W_])[a-z]{2,3}[-2][a-z]{2,3}(?![^\W_])")


@dataclass(eq=False)
class Clue:
    """What is known so far of a text file, a table, or one column."""

    file: str
    sheet: str = ""
    column: str = ""
    split: str = ""
    kind: str = ""
    language: str = ""
    name: str = ""
    key: str = ""  # the name without language and side: equal for the two halves of a part
    depth: int = 0  # how many of its folders say nothing about its role
    certain: bool = False  # its role was stated, or its folder has only that role
    loose: bool = False
    sided: bool = False  # the user said which side it is, whatever its language

    @property
    def is_attached(self) -> bool:
        """It has one item a test sentence, and is neither side."""
        return self.kind in ("system", "labels", "scores")

    @property
    def in_split(self) -> bool:
        return bool(self.split) and not self.is_attached

    def role(self, kind: str) -> Role:
        split = self.split if kind in ("source", "target") else ""
        return Role(self.file, self.sheet, self.column, kind, split, self.name)

    def unused(self, reason: str = "", concern: Concern = "info") -> Role:
        return Role(
            self.file, self.sheet, self.column, "", "", self.name, reason, False, concern if reason else ""
        )


def is_asked(tag: str, asked: Collection[str]) -> bool:
    return any(words.same_language(tag, language) for language in asked)


def is_data(file: str, asked: Collection[str]) -> bool:
    suffix = suffix_of(file)
    return suffix not in _NOT_DATA or is_asked(suffix[1:], asked)


def language_in(text: str, asked: Collection[str]) -> str:
    """The language in `train.hsb-de.de`, `eng_Latn.dev`, `train_pt-BR` or `test.quechua`."""
    text = _PAIR.sub(lambda pair: pair[0] if words.is_code(pair[0]) or is_asked(pair[0], asked) else "", text)
    tags = _TAG.findall(text)[::-1]
    last = text.rpartition(".")[2] if "." in text else ""
    if last and is_asked(last, asked):
        return last
    if last in tags and (words.is_code(last) or (last.isalpha() and not words.is_common_word(last))):
        return "" if words.kind_in(last) and last != "mt" else last
    sure = [tag for tag in tags if is_asked(tag, asked) or (words.is_known_language(tag) and tag != "mt")]
    # An unlisted code counts only where nothing else explains it.
    others = [tag for tag in tags if not words.is_common_word(tag) and not words.kind_in(tag)]
    shaped = others if len(others) == 1 and words.is_code(others[0]) and not words.kind_in(text) else []
    return next(iter(sure + shaped), "")


def _folder_kind(folder: str) -> str:
    plain = all(word in words.KINDS for word in words.words(folder))
    return words.kind_in(folder) if plain and folder.lower() not in _NOT_FOLDER_ROLES else ""


def clue_from_name(file: str, asked: Collection[str]) -> Clue:
    path = PurePosixPath(uncompressed(file))
    stem = path.stem if path.suffix.lower() in _TEXT_SUFFIXES | TABLE_SUFFIXES else path.name
    language = language_in(stem, asked)
    rest = re.sub(rf"(?s)(.*)(?<![^\W_]){re.escape(language)}(?![^\W_])", r"\1", stem) if language else stem
    clue = Clue(file, split=words.split_in(rest), kind=words.kind_in(rest), language=language)
    clue.name = (
        re.sub(r"(?<=.)\.(hyp|out|pred|sys|output|tgt|trg|target|mt)$", "", stem.removesuffix(f".{language}"))
        or stem
    )
    if clue.split and clue.kind in ("system", "scores") and words.split_in(words.tokens(rest)[0]):
        clue.kind = clue.kind if clue.split != "train" else ""  # `train.nmt.de` is a part, not an output
    plain_folders = []
    for folder in reversed(path.parent.parts):
        kind, split = _folder_kind(folder), words.split_in(folder)
        if kind in ("system", "labels", "scores") and not clue.certain:
            clue.kind, clue.split, clue.certain = kind, "", True
            clue.depth = int(folder.lower() not in ("systems", "labels", "scores"))
        elif not clue.language and (is_asked(folder, asked) or words.is_known_language(folder)):
            clue.language = folder
        elif kind and not clue.kind:
            clue.kind = kind
        elif split and clue.split in ("", split) and words.split_in(words.tokens(folder)[0]):
            clue.split = "" if clue.certain else split
        else:
            clue.depth += 1
            plain_folders.append(folder)
    if clue.kind == "system" and clue.certain:
        clue.name = stem.removesuffix(f".{language}") or stem
    if clue.kind == "scores" and clue.certain:
        clue.name = f"{path.parent.name}/{stem}"
    sides = ("source", "target", "reference")
    key = [token for token in words.tokens(rest) if words.kind_in(token) not in sides]
    clue.key = "/".join([*reversed(plain_folders), ".".join(key)])
    return clue
