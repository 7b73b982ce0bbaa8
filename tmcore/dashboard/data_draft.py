"""The files behind the open study, with roles that can still change. Nothing here calls streamlit."""

import os
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from tmcore.cache import cache_folder
from tmcore.corpus import Corpus, datasets
from tmcore.corpus.archive import find_saved
from tmcore.corpus.assemble import assemble, extend
from tmcore.corpus.inputs import Inputs, open_inputs
from tmcore.corpus.model import counted
from tmcore.corpus.plan import Choices, Plan, Role
from tmcore.corpus.roles import guess
from tmcore.corpus.roles.direction import LanguageChoiceError, safe_tag
from tmcore.corpus.sources import DataFile, in_zip
from tmcore.errors import InputError
from tmcore.study import Study

_PREVIEW_BYTES = 5 * 1024**2  # a larger file is not read just to show that it is not used
_fetching = threading.Lock()


@dataclass(frozen=True)
class Draft:
    inputs: Inputs
    plan: Plan
    base: Corpus | None = None  # a study that was loaded elsewhere, to which these files only add
    corpus: Corpus | None = None  # None: there is a problem
    problem: str = ""
    corrected: bool = False
    previews: tuple[str, ...] = ()  # one a role
    reverse: "Draft | None" = field(default=None, repr=False)  # what a swap goes back to
    saved: Study | None = None  # the saved study that was opened


def _preview(inputs: Inputs, role: Role) -> str:
    if not (role.kind or role.column or inputs.files[role.file].size < _PREVIEW_BYTES):
        return ""
    try:
        cells = inputs.sheet(role).columns[role.column]
    except InputError:
        return ""
    return f"{counted(len(cells), 'row' if role.column else 'line')}: {next(filter(None, cells), '')[:120]}"


def _built(draft: Draft) -> Draft:
    inputs, plan = draft.inputs, draft.plan
    draft = replace(draft, previews=tuple(_preview(inputs, role) for role in plan.roles))
    try:
        corpus = extend(draft.base, inputs, plan) if draft.base else assemble(inputs, plan)
    except InputError as error:
        return replace(draft, corpus=None, problem=str(error))
    return replace(draft, corpus=corpus, problem="")


def _guessed(inputs: Inputs, source: str = "", target: str = "", swap: bool = False) -> Draft:
    try:
        return _built(Draft(inputs, guess.guess_plan(inputs, Choices(source, target, swap=swap))))
    except LanguageChoiceError as error:
        return Draft(inputs, Plan("", "", (), error.languages), problem=str(error))


def from_files(paths: Sequence[Path | DataFile], root: Path | None = None) -> Draft:
    if find_saved(paths, root):
        study = Study.load(paths, root=root)
        return replace(around(study.corpus), saved=study)
    return _guessed(open_inputs(paths, root=root))


def from_uploads(files: Sequence[DataFile]) -> Draft:
    """The uploader keeps earlier files. A later zip or saved study that is whole in itself replaces them."""
    bundles = [at for at, file in enumerate(files) if at and (file.is_zip or find_saved([file]))]
    if bundles:
        with suppress(InputError):
            if (draft := from_files(files[bundles[-1] :])).corpus:
                return draft
    return from_files(files)


def from_data_set(name: str) -> Draft:
    with _fetching:
        folder = datasets.fetch(name, cache_folder() / "datasets" / name, os.environ.get("TMLENS_MIRROR"))
    return from_files([folder])


def around(corpus: Corpus) -> Draft:
    return Draft(Inputs(), Plan(corpus.source_lang, corpus.target_lang, ()), corpus, corpus)


def with_additions(draft: Draft, files: Sequence[DataFile]) -> Draft:
    roles = list(draft.plan.roles)
    for file in files:
        for member in in_zip(file) if file.is_zip else [file]:
            roles += guess.guess_addition(draft.inputs, draft.inputs.add(member), draft.plan.target_lang)
    return with_roles(draft, roles)


def with_roles(draft: Draft, roles: Sequence[Role]) -> Draft:
    return _built(replace(draft, plan=replace(draft.plan, roles=tuple(roles)), corrected=True, reverse=None))


def with_languages(draft: Draft, source: str, target: str) -> Draft:
    """Where the files name languages, this chooses among them. Elsewhere it only names the two sides."""
    plan = draft.plan
    if plan.roles and (len(plan.languages) < 2 or {source, target}.isdisjoint(plan.languages)):
        named = replace(plan, source_lang=safe_tag(source), target_lang=safe_tag(target))
        return _built(replace(draft, plan=named, reverse=None))
    return _guessed(draft.inputs, source, target)


def swapped(draft: Draft) -> Draft:
    if draft.reverse:
        return replace(draft.reverse, reverse=draft)
    if draft.base and draft.corpus:
        turned = around(draft.corpus.swapped())
    elif draft.corrected or len(draft.plan.languages) < 2:
        turned = _built(replace(draft, plan=guess.swapped(draft.plan)))
    else:  # a new guess also finds the outputs in the other language
        turned = _guessed(draft.inputs, draft.plan.source_lang, draft.plan.target_lang, swap=True)
    return replace(turned, reverse=draft)
