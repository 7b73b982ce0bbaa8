"""A memory to look sentences up in, which needs no test set."""

from collections.abc import Sequence
from pathlib import Path

from tmcore.corpus.archive import find_saved, read_corpus
from tmcore.corpus.inputs import open_inputs
from tmcore.corpus.loading import read_pairs
from tmcore.corpus.model import Corpus, Pairs
from tmcore.corpus.pairing import joined, read_split
from tmcore.corpus.plan import Choices
from tmcore.corpus.roles.guess import guess_plan
from tmcore.errors import InputError


def load_memory(
    paths: Sequence[Path], queries: list[str], source_lang: str | None, target_lang: str | None
) -> Corpus:
    """The train and dev of a study, or the pairs of one or two files, with `queries` as the test set."""
    test = Pairs(queries, [""] * len(queries))
    if saved := find_saved(paths):
        whole = read_corpus(saved, Choices(source_lang, target_lang))
        return Corpus(
            whole.name, whole.source_lang, whole.target_lang, test, whole.train, whole.dev, nfc=whole.nfc
        )
    if len(paths) <= 2 and not any(
        path.is_dir() or path.suffix.lower() in (".toml", ".zip") for path in paths
    ):
        pairs = read_pairs(*paths, source_lang=source_lang, target_lang=target_lang)
        return Corpus(paths[0].name, source_lang or "", target_lang or "", test, pairs)
    inputs = open_inputs(paths)
    plan = guess_plan(inputs, Choices(source_lang, target_lang))
    train, dev = (
        joined(pieces) if (pieces := read_split(inputs, plan, split, True)) else None
        for split in ("train", "dev")
    )
    if not train and not dev:
        raise InputError(f"{paths[0]} has no train or dev split. To search other files, name them directly.")
    return Corpus(paths[0].name, plan.source_lang, plan.target_lang, test, train, dev)
