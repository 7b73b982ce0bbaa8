"""Tells the files that hold no sentences: scripts, documents, parts of a model, and empty files."""

import re
from pathlib import PurePosixPath

from tmcore.corpus.formats import TABLE_SUFFIXES, suffix_of
from tmcore.corpus.formats.text import layout
from tmcore.corpus.returned import is_returned
from tmcore.corpus.sources import DataFile

_OTHER_SUFFIX = re.compile(
    r"\.(md|rst|py|sh|ipynb|toml|ya?ml|cfg|ini|log|pdf|docx?|html|png|jpg|svg|tex|bib|model|vocab|codes|lock"
    r"|dtd|tmlens|md5|sha256|partial|jinja|ids|err|bak)"
)
_MODEL_FILE = re.compile(
    r"(\w*config|tokenizer|vocab|merges|special_tokens_map|added_tokens|trainer_state|dict\..+)\.(json|txt)"
    r"|vocab\.\w+"
)
_WEIGHTS = {".bin", ".pt", ".pth", ".ckpt", ".safetensors", ".npz", ".gguf", ".onnx"}


def has_other_suffix(name: str) -> bool:
    return bool(_OTHER_SUFFIX.fullmatch(suffix_of(name)))


def why_no_data(file: DataFile, is_named: bool) -> str:
    """Return "" if the file may hold sentences. `is_named` says that its language or folder suggests so."""
    suffix, held = suffix_of(file.name), layout(file)
    if held == "nothing":
        return "it is empty"
    if _MODEL_FILE.fullmatch(PurePosixPath(file.name).name) or (suffix in _WEIGHTS and held == "binary"):
        return "it is part of a model"
    if is_returned(file):
        return "it holds a collaborator's answers, which count when named beside the study"
    if held == "binary" and suffix not in TABLE_SUFFIXES and (not is_named or has_other_suffix(file.name)):
        return "this kind of file is not read"
    return (
        "this kind of file is not read"
        if has_other_suffix(file.name) and not (is_named or held == "fairseq")
        else ""
    )
