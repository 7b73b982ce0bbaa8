"""The ways in: a whole study, one set of pairs, or one file of lines."""

from pathlib import Path
from typing import Any

from tmcore.corpus import sources
from tmcore.corpus.archive import Paths, find_saved, read_corpus
from tmcore.corpus.assemble import assemble, assemble_pairs, extend
from tmcore.corpus.formats.text import read_text
from tmcore.corpus.inputs import open_inputs
from tmcore.corpus.model import Corpus, Pairs
from tmcore.corpus.plan import ONLY_PAIRS, Choices
from tmcore.corpus.roles.guess import guess_plan
from tmcore.corpus.segments import clean
from tmcore.corpus.study_file import ROLE_KEYS, Given, given_roles
from tmcore.errors import InputError, check_choice


def load_corpus(
    paths: Paths = (),
    source_lang: str | None = None,
    target_lang: str | None = None,
    *,
    nfc: bool = True,
    root: Path | None = None,
    source_column: str | None = None,
    target_column: str | None = None,
    swap: bool = False,
    **roles: Any,
) -> Corpus:
    """Load a folder, zip, study.toml, saved study or loose files. With `root`, nothing outside it is read.

    `roles` are train, dev, test, references, systems, labels and scores, written as in study.toml.
    """
    for key in roles:
        check_choice("argument", key, ROLE_KEYS)
    listed, given = [paths] if isinstance(paths, str | Path) else paths, given_roles(roles)
    if not listed and not given:
        raise InputError("Name a study: a folder, a zip, a study.toml or its files.")
    choices = Choices(source_lang, target_lang, source_column, target_column, swap)
    if saved := find_saved(listed, root):
        if any(entry.split for entry in given):
            raise InputError(
                f"{saved.name} holds its own splits. Only outputs, references, labels and scores add."
            )
        corpus, added = read_corpus(saved, choices, nfc), open_inputs([], given, root)
        return extend(corpus, added, guess_plan(added, Choices(corpus.source_lang, corpus.target_lang)))
    inputs = open_inputs(listed, given, root)
    return assemble(inputs, guess_plan(inputs, choices), nfc)


def read_pairs(
    path: str | Path,
    target_path: str | Path | None = None,
    *,
    source_lang: str | None = None,
    target_lang: str | None = None,
    source_column: str | int | None = None,
    target_column: str | int | None = None,
    nfc: bool = True,
) -> Pairs:
    """Read one file that holds both sides, in any format, or a source file and a target file."""
    files = [str(file) for file in (path, target_path) if file is not None]
    inputs = open_inputs([], [Given(file, ONLY_PAIRS) for file in files])
    choices = Choices(source_lang, target_lang, str(source_column or ""), str(target_column or ""))
    return assemble_pairs(inputs, guess_plan(inputs, choices), nfc)


def read_lines(path: str | Path, nfc: bool = True) -> list[str]:
    """Every line of a text file, blank ones included."""
    file = sources.on_disk(sources.locate(Path(path), None), Path(path).name, None)
    sheet = read_text(file)
    return clean(file.name, sheet.columns[""], sheet.lines, nfc)[0]
