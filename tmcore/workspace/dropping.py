"""Fits dropped files into a study. A file that does not fit waits, with its cause."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from tmcore.corpus.archive import SUFFIX
from tmcore.corpus.loading import with_files
from tmcore.corpus.plan import STATED, Plan
from tmcore.corpus.sources import DataFile, in_zip, without_top_folder
from tmcore.corpus.vocabulary import split_in
from tmcore.errors import InputError
from tmcore.workspace.recipe import Loaded, Recipe, Waiting, built, load, role_key
from tmcore.workspace.uploads import Uploads

Digests = dict[str, str]  # of uploads, by file name


@dataclass(frozen=True)
class Fitting:
    """A study that files are being added to. `recipe` gives `loaded`."""

    recipe: Recipe
    loaded: Loaded
    uploads: Uploads

    def is_other_study(self, dropped: Digests) -> bool:
        """Tell whether the files make a study by themselves, on a mostly different test set."""
        corpus, names = self.loaded.corpus, [name.lower() for name in dropped]
        if any(name.endswith(SUFFIX) for name in names):
            return True
        may_hold_a_test_set = any(name.endswith(".zip") or "test" in split_in(name) for name in names)
        if not (corpus and corpus.has_test and may_hold_a_test_set):
            return False
        recipe = Recipe(uploads=dropped)
        alone = load(recipe, self.uploads.open)
        other = built(recipe, replace(alone, plan=alone.plan.accepted())).corpus
        if not (other and other.has_source and other.has_references):
            return False
        if not any("test" in split_in(role.place) for role in alone.plan.used("source", "test")):
            return False
        known = {*corpus.test.source, *corpus.test.target}
        pairs = zip(other.test.source, other.test.target, strict=True)
        shared = sum(not known.isdisjoint(pair) for pair in pairs)
        return 2 * shared < min(len(other.test), len(corpus.test))

    def with_dropped(self, dropped: Digests) -> Fitting:
        """Add the files, and those inside zips."""
        fitting = replace(self, recipe=self.recipe.without_waiting(dropped))
        files: Digests = {}
        zipped: Digests = {}
        for name, digest in dropped.items():
            if not (file := self.uploads.open(name, digest)).is_zip:
                files[self._replaced_name(name)] = digest
                continue
            try:
                members = self.uploads.store(self._members(file))
                zipped |= {self._replaced_name(name): digest for name, digest in members.items()}
            except InputError as error:
                fitting = fitting._with_waiting({name: Waiting(digest, str(error))})
        return fitting.with_added(zipped | files, need_a_role=files)

    def with_added(self, files: Digests, need_a_role: Collection[str] = ()) -> Fitting:
        """Add all the files at once. Failing that, add those that fit.

        Args:
            need_a_role: Those that are refused if no use is found for them. The others are then left out.
        """
        if not files:
            return self
        trial = self.suggested(files)
        plan, asked_before = trial.plan, self.loaded.plan.questions
        questions = [q for q in plan.questions if q.about != "scores" and q not in asked_before]
        used = {role.file for role in plan.roles if role.kind}
        useless = [name for name in files if name in need_a_role and name not in used]
        if useless and not questions:
            refused = {name: Waiting(files[name], self._why_useless(name, plan)) for name in useless}
            rest = {name: digest for name, digest in files.items() if name not in useless}
            return self._with_waiting(refused).with_added(rest, need_a_role)

        trial = built(self.recipe, trial)
        errors = [role.why for role in plan.roles if role.file in files and role.concern == "error"]
        errors += self._problems_after_a_swap(trial, files)
        if not (questions or errors) and (trial.corpus or not self.loaded.corpus):
            recipe = replace(self.recipe.without_waiting(files), added=self.recipe.added | files)
            return Fitting(recipe.stating(plan.roles, self.loaded.plan), trial, self.uploads)
        if len(groups := _smaller_groups(files, plan)) > 1:
            fitting = self
            for group in groups:
                fitting = fitting.with_added(group, need_a_role)
            return fitting
        asked = " ".join(f"{question.text} Best guess: {question.guess}" for question in questions)
        cause = asked or trial.problem or " ".join(errors)
        return self._with_waiting({name: Waiting(files[name], cause, bool(asked)) for name in files})

    def suggested(self, files: Digests) -> Loaded:
        """Suggest roles for the files. One that replaces another takes over its roles and its place."""
        inputs, plan = self.loaded.inputs.without(files), self.loaded.plan
        texts = {role.file for role in plan.roles if role.kind and not role.column} & files.keys()
        for name in texts:
            inputs.add(self.uploads.open(name, files[name]))
        guessed = [self.uploads.open(name, digest) for name, digest in files.items() if name not in texts]
        known = tuple(role for role in plan.roles if role.file in inputs.files)
        suggested = with_files(inputs, replace(plan, roles=known), guessed)
        # A replaced table keeps the roles of the columns that it still has.
        new = {role_key(role): role for role in suggested.roles}
        kept = [role for role in plan.roles if role_key(role) in new and (role.kind or role.why == STATED)]
        for role in kept:
            del new[role_key(role)]
        settled = {role.file for role in kept}
        questions = tuple(q for q in suggested.questions if q in plan.questions or not settled & {*q.files})
        plan = replace(suggested, roles=(*kept, *new.values()), questions=questions)
        return replace(self.loaded, inputs=inputs, plan=plan)

    def _with_waiting(self, files: dict[str, Waiting]) -> Fitting:
        return replace(self, recipe=self.recipe.with_waiting(files))

    def _members(self, file: DataFile) -> list[DataFile]:
        """List a zip's files. Its top folder is dropped only where they then replace the study's."""
        members = in_zip(file)
        _, inner = without_top_folder(members)
        chosen = inner if any(member.name in self.loaded.inputs.files for member in inner) else members
        return [member for member in chosen if not member.name.endswith(".toml")]

    def _replaced_name(self, name: str) -> str:
        """An upload has no folder, so `nllb.de` replaces `systems/nllb.de` if that is the only such file."""
        alike = [known for known in self.loaded.inputs.files if PurePosixPath(known).name == name]
        return alike[0] if len(alike) == 1 else name

    def _why_useless(self, name: str, plan: Plan) -> str:
        if name.lower().endswith(".toml"):
            return "It is read only when a study is started. Change the roles in the list instead."
        if self.loaded.saved and split_in(name):
            return "A saved study holds its own splits. To change them, start a new study from the files."
        why = next((role.why for role in plan.roles if role.file == name), "it holds no text")
        return why if why.endswith(".") else f"It has no role here: {why}."

    def _problems_after_a_swap(self, trial: Loaded, files: Digests) -> list[str]:
        """Check the files that are for the other direction, which building this one does not read."""
        reverse = {role.file for role in trial.plan.roles if role.kind and role.reverse} & files.keys()
        if not reverse:
            return []
        problem = built(self.recipe.swapped(), replace(trial, plan=trial.plan.swapped())).problem
        return [problem] if any(name in problem for name in reverse) else []


def _smaller_groups(files: Digests, plan: Plan) -> list[Digests]:
    """Split the files up, but keep the two sides of a split together."""
    splits = {role.file: role.split for role in plan.roles if role.split}
    groups: dict[tuple[str, str], Digests] = {}
    for name, digest in files.items():
        key = ("split", splits[name]) if name in splits else ("file", name)
        groups.setdefault(key, {})[name] = digest
    return list(groups.values())
