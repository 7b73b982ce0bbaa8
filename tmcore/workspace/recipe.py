"""How a study is made from its files: what it was opened with, and what the user changed since."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tmcore.corpus import Corpus, load_corpus
from tmcore.corpus.archive import find_saved
from tmcore.corpus.benchmarks import find_benchmark
from tmcore.corpus.inputs import STUDY_FILE, Inputs
from tmcore.corpus.loading import build_corpus, open_plan
from tmcore.corpus.plan import Plan, Role
from tmcore.corpus.sources import DataFile
from tmcore.corpus.study_file import ROLE_KEYS
from tmcore.errors import InputError
from tmcore.locations import SAMPLE_FOLDER

OpenUpload = Callable[[str, str], DataFile]  # from its name and digest


@dataclass(frozen=True)
class Waiting:
    """A file that was dropped on a study and is not part of it, until the user decides."""

    digest: str
    cause: str
    is_asked: bool = False  # the form offers its best role
    is_other_study: bool = False


@dataclass(frozen=True)
class Recipe:
    """Files on disk are read where they lie each time, so that edits to them show."""

    # What it was opened with.
    sample: str = ""
    paths: list[str] = field(default_factory=list)  # absolute
    uploads: dict[str, str] = field(default_factory=dict)  # name -> digest
    options: dict[str, Any] = field(default_factory=dict)  # keywords of `load_corpus`
    root: str = ""  # nothing outside this folder is read
    direction: str = ""  # of the benchmark that `paths` names
    # What the user changed.
    added: dict[str, str] = field(default_factory=dict)  # later uploads, which replace files of that name
    removed: list[str] = field(default_factory=list)
    is_swapped: bool = False
    languages: list[str] = field(default_factory=list)  # source and target, before the swap
    roles: list[Role] = field(default_factory=list)  # after the swap
    answered: list[str] = field(default_factory=list)  # the text of questions
    lower_is_better: dict[str, bool] = field(default_factory=dict)
    waiting: dict[str, Waiting] = field(default_factory=dict)

    @classmethod
    def from_json(cls, given: dict[str, Any]) -> Recipe:
        roles = [Role(**role) for role in given["roles"]]
        waiting = {name: Waiting(**file) for name, file in given["waiting"].items()}
        return replace(cls(**given), roles=roles, waiting=waiting)

    def swapped(self) -> Recipe:
        return replace(self, is_swapped=not self.is_swapped, roles=[role.swapped() for role in self.roles])

    def with_waiting(self, files: dict[str, Waiting]) -> Recipe:
        return replace(self, waiting=self.waiting | files)

    def without_waiting(self, names: Collection[str]) -> Recipe:
        return replace(self, waiting={name: file for name, file in self.waiting.items() if name not in names})

    def stating(self, roles: Iterable[Role], before: Plan) -> Recipe:
        """Record those of the roles that no later guess may change.

        A file on disk whose role is as it was `before` goes on following study.toml and the loader.
        """
        stated, unchanged = set(map(role_key, self.roles)), set(before.roles)

        def is_final(role: Role) -> bool:
            is_upload = not self.reads_disk or role.file in self.added
            return is_upload or role_key(role) in stated or role not in unchanged

        return replace(self, roles=list(filter(is_final, roles)))

    @property
    def digests(self) -> set[str]:
        """Those of the uploads that it needs."""
        return {
            *self.uploads.values(),
            *self.added.values(),
            *(file.digest for file in self.waiting.values()),
        }

    @property
    def places(self) -> list[Path]:
        return [SAMPLE_FOLDER / self.sample] if self.sample else list(map(Path, self.paths))

    @property
    def reads_disk(self) -> bool:
        """Tell whether any of its files lies outside the workspace's uploads."""
        return bool(self.places) or any(key in self.options for key in ROLE_KEYS)

    @property
    def root_folder(self) -> Path | None:
        return Path(self.root) if self.root else None


@dataclass(frozen=True)
class Loaded:
    """A recipe's files and plan, with the corpus that they give or the reason why they give none."""

    inputs: Inputs
    plan: Plan
    corpus: Corpus | None = None
    problem: str = ""
    saved_file: DataFile | None = None
    saved: Corpus | None = None  # as the saved study holds it; the plan only adds to it
    first_files: frozenset[str] = frozenset()  # the names of those that it was opened with
    has_files: bool = True  # False: they could not even be listed

    @property
    def open_questions(self) -> list[str]:
        """Those that must be answered before there is a corpus."""
        return [question.text for question in self.plan.questions if question.about != "scores"]

    def breaks(self, before: Loaded) -> bool:
        """Tell whether there was a study before, and now there is neither a study nor a question."""
        return bool(before.corpus) and not self.corpus and not self.open_questions

    def files_on_disk(self, recipe: Recipe) -> list[str]:
        """List the files and folders whose change would change the study."""
        used = {role.file for role in self.plan.roles if role.kind}
        files = [file for name, file in self.inputs.files.items() if name in used or not self.corpus]
        paths = [Path(file.identity) for file in files if file.identity]
        paths += [Path(path) for path in self.corpus.read_from if path] if self.corpus else []
        folders = [place for place in recipe.places if not place.is_file()]
        nested = [up for path in paths for up in path.parents if any(map(up.is_relative_to, folders))]
        study_files = [folder / STUDY_FILE for folder in folders]
        return sorted(set(map(str, [*recipe.places, *paths, *nested, *study_files])))


def role_key(role: Role) -> tuple[str, str, str]:
    return role.file, role.sheet, role.column


def load(recipe: Recipe, open_upload: OpenUpload) -> Loaded:
    try:
        opened = _open(recipe, open_upload)
    except InputError as error:
        return Loaded(Inputs(), Plan("", "", ()), problem=str(error), has_files=False)
    inputs = opened.inputs.without([*recipe.removed, *recipe.added])
    for name, digest in recipe.added.items():
        inputs.add(open_upload(name, digest))
    plan = _edited(opened.plan, recipe, inputs)
    return built(
        recipe, replace(opened, inputs=inputs, plan=plan, first_files=frozenset(opened.inputs.files))
    )


def built(recipe: Recipe, loaded: Loaded) -> Loaded:
    """Build the corpus of a plan."""
    base = loaded.saved and _without_parts(loaded.saved, recipe.removed)
    if base and recipe.is_swapped:
        base = base.swapped()
    try:
        corpus = build_corpus(loaded.inputs, loaded.plan, nfc=recipe.options.get("nfc", True), base=base)
    except InputError as error:
        return replace(loaded, corpus=None, problem=str(error))
    return replace(loaded, corpus=corpus, problem="")


def _open(recipe: Recipe, open_upload: OpenUpload) -> Loaded:
    files: list[Path | DataFile] = [*recipe.places, *(open_upload(*file) for file in recipe.uploads.items())]
    if recipe.direction:
        benchmark = find_benchmark(recipe.places[0], recipe.root_folder)
        for direction in benchmark.directions if benchmark else ():
            if direction.name == recipe.direction:
                inputs, plan = direction.open()
                return Loaded(inputs, plan.accepted() if recipe.options.get("accept_guess") else plan)
        raise InputError(f"{recipe.places[0].name} no longer has the direction {recipe.direction}.")
    if saved_file := find_saved(files, recipe.root_folder):
        saved = load_corpus(files, root=recipe.root_folder, **recipe.options)
        plan = Plan(saved.source_lang, saved.target_lang, ())
        return Loaded(Inputs(), plan, saved_file=saved_file, saved=saved)
    options = {name: value for name, value in recipe.options.items() if name != "nfc"}
    return Loaded(*open_plan(files, root=recipe.root_folder, **options))


def _edited(plan: Plan, recipe: Recipe, inputs: Inputs) -> Plan:
    """Lay the user's changes over the suggested plan."""
    if recipe.languages:
        plan = replace(plan, source_lang=recipe.languages[0], target_lang=recipe.languages[1])
    if recipe.is_swapped:
        plan = plan.swapped()
    stated = {role_key(role): role for role in recipe.roles}
    roles = [  # in the suggested order, which is that of joined parts
        stated.pop(role_key(role), role)
        for role in plan.roles
        if role.file not in recipe.added or role_key(role) in stated
    ]
    questions = [
        question
        for question in plan.questions
        if question.text not in recipe.answered and question.metric not in recipe.lower_is_better
    ]
    return replace(
        plan,
        roles=tuple(role for role in [*roles, *stated.values()] if role.file in inputs.files),
        questions=tuple(questions),
        lower_is_better=plan.lower_is_better | recipe.lower_is_better,
    )


def removable_parts(saved: Corpus) -> list[str]:
    """Name what can be taken out of a saved study, which has no files of its own."""
    return [
        *(f"{split} set" for split in saved.splits if split != "test" and saved.has_test),
        *(f"reference {number}" for number in range(2, len(saved.extra_references) + 2)),
        *(f"system {name}" for name in saved.systems),
        *(f"labels {name}" for name in saved.labels),
        *(f"scores {name}" for name in saved.own_scores),
    ]


def _without_parts(saved: Corpus, removed: Iterable[str]) -> Corpus:
    gone = set(removed)

    def rest(kind: str, named: dict[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in named.items() if f"{kind} {name}" not in gone}

    def scores(by_metric: dict[str, Any]) -> dict[str, Any]:
        return {metric: rest("system", by_system) for metric, by_system in rest("scores", by_metric).items()}

    references = enumerate(saved.extra_references, 2)
    return replace(
        saved,
        train=None if "train set" in gone else saved.train,
        dev=None if "dev set" in gone else saved.dev,
        extra_references=[lines for number, lines in references if f"reference {number}" not in gone],
        systems=rest("system", saved.systems),
        labels=rest("labels", saved.labels),
        own_scores=scores(saved.own_scores),
        ratings=scores(saved.ratings),
    )
