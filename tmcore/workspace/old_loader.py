"""The plan functions of tmcore.corpus, on top of its present guessing."""

from dataclasses import replace
from typing import Any

from tmcore.corpus.assemble import assemble, extend
from tmcore.corpus.inputs import open_inputs
from tmcore.corpus.plan import Choices
from tmcore.corpus.roles import guess
from tmcore.corpus.study_file import given_roles

Benchmark = Any


def find_benchmark(path: Any, root: Any) -> Any:
    return None


def without(inputs: Any, names: Any) -> Any:
    kept = {
        key: {n: v for n, v in getattr(inputs, key).items() if n not in names}
        for key in ("files", "_texts", "_tables")
    }
    return replace(inputs, **kept)


def open_plan(paths: Any, root: Any, **options: Any) -> Any:
    choices = Choices(**{key: options.pop(key) for key in vars(Choices()) if key in options})
    inputs = open_inputs(paths, given_roles(options), root)
    return inputs, guess.guess_plan(inputs, choices)


def build_corpus(inputs: Any, plan: Any, nfc: bool, base: Any) -> Any:
    return extend(base, inputs, plan) if base else assemble(inputs, plan, nfc)


def with_files(inputs: Any, plan: Any, files: Any) -> Any:
    new = [
        role for file in files for role in guess.guess_addition(inputs, inputs.add(file), plan.target_lang)
    ]
    return replace(plan, roles=(*plan.roles, *new))
