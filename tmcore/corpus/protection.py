"""Keeps what TM Lens writes apart from what it reads."""

from collections.abc import Iterable
from pathlib import Path

from tmcore.corpus.model import Corpus
from tmcore.errors import InputError


def protect_inputs(corpus: Corpus, outputs: Iterable[Path]) -> None:
    """Refuses an output that is one of the corpus's files, under whatever name or link."""
    inputs = [Path(path) for path in corpus.read_from if path and Path(path).exists()]
    for output in filter(Path.exists, outputs):
        if any(map(output.samefile, inputs)):
            raise InputError(
                f"{output} is an input of this study, and is never overwritten. Choose another name."
            )


def output_file(path: str | Path, *suffixes: str) -> Path:
    """A slip such as `--out train.de` must not cost a file."""
    path = Path(path).expanduser()
    if path.suffix.lower() not in suffixes or path.is_dir():
        raise InputError(f"Cannot write to {path}: name a file that ends in {' or '.join(suffixes)}.")
    return path
