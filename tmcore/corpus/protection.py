"""Keeps what TM Lens writes apart from what it reads."""

from collections.abc import Iterable
from pathlib import Path

from tmcore.corpus.model import Corpus
from tmcore.errors import InputError
from tmcore.files import refuse_inputs


def protect_inputs(corpus: Corpus, outputs: Iterable[Path]) -> None:
    """Refuse an output that is one of the corpus's files."""
    refuse_inputs(corpus.read_from, outputs)


def output_file(path: str | Path, *suffixes: str) -> Path:
    """Check the suffix of a file to write, so that a slip such as `--out train.de` costs nothing."""
    path = Path(path).expanduser()
    if path.suffix.lower() not in suffixes or path.is_dir():
        raise InputError(f"Cannot write to {path}: name a file that ends in {' or '.join(suffixes)}.")
    return path
