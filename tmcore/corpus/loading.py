"""The ways in: a whole study, one set of pairs, or one file of lines."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tmcore.corpus import sources
from tmcore.corpus.archive import Paths, find_saved, read_corpus
from tmcore.corpus.assemble import build_corpus, build_pairs
from tmcore.corpus.benchmarks import Benchmark, read_benchmark
from tmcore.corpus.formats.text import read_text
from tmcore.corpus.inputs import Inputs, open_inputs
from tmcore.corpus.model import Corpus, Pairs
from tmcore.corpus.plan import ONLY_PAIRS, Choices, Plan
from tmcore.corpus.roles.suggest import suggest_additions, suggest_plan
from tmcore.corpus.segments import clean
from tmcore.corpus.sources import DataFile
from tmcore.corpus.study_file import DIRECTION_KEYS, ROLE_KEYS, Given, given_roles, stated_directions
from tmcore.errors import InputError, check_choice


def _open(paths: Paths, root: Path | None, stated: dict[str, Any]) -> Inputs:
    for key in stated:
        check_choice("argument", key, (*ROLE_KEYS, *DIRECTION_KEYS))
    inputs = open_inputs([paths] if isinstance(paths, str | Path) else paths, given_roles(stated), root)
    inputs.lower_is_better |= stated_directions(stated)
    return inputs


def _stated_benchmark(paths: Paths, root: Path | None, stated: dict[str, Any]) -> Benchmark | None:
    """Open the benchmark.toml that `paths` names, or whose folder it names, unless roles are stated."""
    named = [paths] if isinstance(paths, str | Path) else list(paths)
    if len(named) == 1 and isinstance(path := named[0], str | Path) and not any(stated.values()):
        return read_benchmark(path, root)
    return None


def open_plan(
    paths: Paths = (),
    source_lang: str | None = None,
    target_lang: str | None = None,
    *,
    root: Path | None = None,
    source_column: str | None = None,
    target_column: str | None = None,
    swap: bool = False,
    accept_guess: bool = False,
    **stated: Any,
) -> tuple[Inputs, Plan]:
    """Find a study's files and suggest their roles. The arguments are those of `load_corpus`."""
    if benchmark := _stated_benchmark(paths, root, stated):
        source, target = (target_lang, source_lang) if swap else (source_lang, target_lang)
        inputs, plan = benchmark.direction(source, target).open()
        return inputs, plan.accepted() if accept_guess else plan
    inputs = _open(paths, root, stated)
    if not paths and not inputs.given:
        raise InputError("Name a study: a folder, a zip, a study.toml or its files.")
    plan = suggest_plan(inputs, Choices(source_lang, target_lang, source_column, target_column, swap))
    return inputs, plan.accepted() if accept_guess else plan


def with_files(inputs: Inputs, plan: Plan, files: Iterable[DataFile]) -> Plan:
    """Add files to `inputs`, and return the plan with roles suggested for them."""
    return suggest_additions(inputs, plan, [inputs.add(replace(file, loose=True)) for file in files])


def study_files(paths: Paths = (), root: Path | None = None, **stated: Any) -> list[DataFile]:
    """List every file that loading may read, study.toml included. No text is decoded."""
    if saved := find_saved(paths, root):
        return [saved, *_open((), root, stated).all_files]
    if benchmark := _stated_benchmark(paths, root, stated):
        return [file for direction in benchmark.directions for file in direction.inputs().all_files]
    return _open(paths, root, stated).all_files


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
    accept_guess: bool = False,
    **stated: Any,
) -> Corpus:
    """Load a folder, zip, study.toml, saved study or loose files. With `root`, nothing outside it is read.

    Where the files leave a choice that would change the scores, raise AmbiguousRoles, unless `accept_guess`.
    `stated` takes the keys of study.toml: train, dev, test, references, systems, labels, scores,
    lower_is_better and higher_is_better.
    """
    if not (saved := find_saved(paths, root)):
        columns: dict[str, Any] = {"source_column": source_column, "target_column": target_column}
        inputs, plan = open_plan(
            paths,
            source_lang,
            target_lang,
            root=root,
            swap=swap,
            accept_guess=accept_guess,
            **columns,
            **stated,
        )
        return build_corpus(inputs, plan, nfc)
    base, inputs = (
        read_corpus(saved, Choices(source_lang, target_lang, swap=swap), nfc),
        _open((), root, stated),
    )
    if any(entry.split for entry in inputs.given):
        raise InputError(
            f"{saved.name} holds its own splits. Only outputs, references, labels and scores add."
        )
    plan = Plan(base.source_lang, base.target_lang, (), lower_is_better=inputs.lower_is_better)
    plan = suggest_additions(inputs, plan, list(inputs.files))
    return build_corpus(inputs, plan.accepted() if accept_guess else plan, nfc, base)


def open_pairs(files: Sequence[str | Path], choices: Choices) -> tuple[Inputs, Plan]:
    """Suggest the roles in one file with both sides, or in a source file and a target file."""
    inputs = open_inputs([], [Given(str(file), ONLY_PAIRS) for file in files])
    return inputs, suggest_plan(inputs, choices)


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
    choices = Choices(source_lang, target_lang, str(source_column or ""), str(target_column or ""))
    return build_pairs(*open_pairs([file for file in (path, target_path) if file is not None], choices), nfc)


def read_lines(path: str | Path, nfc: bool = True) -> list[str]:
    """Every line of a text file, blank ones included."""
    file = sources.on_disk(sources.locate(Path(path), None), Path(path).name, None)
    sheet = read_text(file)
    if "" not in sheet.columns:
        raise sheet.unclear(file.name, "holds several texts")
    return clean(file.name, sheet.columns[""], sheet.lines, nfc)[0]
