"""`tmlens init`: write the suggested roles as a file to edit."""

from pathlib import Path
from typing import Annotated

import typer

from tmcore.cli.console import errors, output
from tmcore.cli.inputs import CorpusInputs
from tmcore.cli.options import with_option_groups
from tmcore.errors import InputError


def _suggestion(inputs: CorpusInputs, folder: Path | None, destination: Path) -> tuple[str, str, list[str]]:
    """Return the file's usual name, its text, and what to tell the user about it."""
    from tmcore.corpus import AmbiguousRoles
    from tmcore.corpus.archive import find_saved
    from tmcore.corpus.benchmarks import BENCHMARK_FILE, find_benchmark
    from tmcore.corpus.benchmarks.suggesting import benchmark_file_text
    from tmcore.corpus.inputs import STUDY_FILE
    from tmcore.corpus.loading import build_corpus, open_plan
    from tmcore.corpus.plan_file import study_file_text

    keywords = {key: value for key, value in inputs.keywords().items() if key not in ("nfc", "accept_guess")}
    if saved := find_saved(inputs.paths or []):
        raise InputError(f"{saved.name} is a saved study, which needs no study.toml.")
    if folder and not keywords and not (folder / STUDY_FILE).exists():
        if text := benchmark_file_text(folder, destination):
            return BENCHMARK_FILE, text, []
        if benchmark := find_benchmark(folder):
            raise InputError(
                f"{benchmark.name} opens as it lies, and needs no file. For one direction, add -s and -t."
            )
    files, plan = open_plan(inputs.paths or [], **keywords)
    if not any(role.is_used for role in plan.roles):
        build_corpus(files, plan.accepted())  # says why
    remarks = [f"Check this: {AmbiguousRoles([question])}" for question in plan.questions]
    remarks += dict.fromkeys(f"Warning: {role.why}" for role in plan.roles if role.concern == "error")
    return STUDY_FILE, study_file_text(files, plan, destination), remarks


@with_option_groups
def init(
    inputs: CorpusInputs,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Where to write it, or - to print it. Default: in the study's folder."
        ),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
) -> None:
    """Write the suggested roles as a commented study.toml, or a benchmark.toml for many directions."""
    from tmcore.corpus.protection import output_file
    from tmcore.files import write_bytes

    paths, is_printed = inputs.paths or [], str(out) == "-"
    folder = paths[0].resolve() if len(paths) == 1 and paths[0].is_dir() else None
    path = output_file(out, ".toml") if out and not is_printed else None
    destination = path.parent if path else paths[0] if folder else Path()
    name, text, remarks = _suggestion(inputs, folder, destination.resolve())
    path = path or destination / name
    if is_printed:
        output().out(text, end="")
    elif path.exists() and not force:
        raise InputError(f"{path} exists. Replace it with --force, or name another file with --out.")
    else:
        write_bytes(path, text.encode())
        command = "run" if name.startswith("study") else "compare"
        output().print(f"Wrote {path}. Check it, and then: tmlens {command} {path}")
    for remark in remarks:
        errors().print(remark)
