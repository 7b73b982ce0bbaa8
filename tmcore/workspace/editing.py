"""The changes that a user can make to a study's files and roles. Each gives a new recipe."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from tmcore.corpus.archive import SUFFIX
from tmcore.corpus.loading import with_files
from tmcore.corpus.plan import STATED, Plan, Role, safe_tag
from tmcore.corpus.sources import DataFile, in_zip, without_top_folder
from tmcore.corpus.vocabulary import split_in
from tmcore.errors import InputError
from tmcore.workspace.recipe import Loaded, Recipe, Waiting, built, load, role_key
from tmcore.workspace.uploads import Uploads

_SIDES = ("source", "target")
_OTHER_STUDY = "It belongs to a study with another test set."


@dataclass(frozen=True)
class Editor:
    """Changes `recipe`, which gives `loaded`. A change that would break a working study is refused."""

    recipe: Recipe
    loaded: Loaded
    uploads: Uploads

    def add_files(self, files: Sequence[DataFile]) -> Recipe:
        """Add files, or replace those of the same name. A file that does not fit waits, with its cause."""
        dropped = self.uploads.store(files)
        if self._is_still_gathering():
            gathered = replace(self.recipe, uploads=self.recipe.uploads | dropped)
            if not self._breaks(load(gathered, self.uploads.open)):
                return gathered
        if self._is_other_study(dropped):
            held = {
                name: Waiting(digest, _OTHER_STUDY, is_other_study=True) for name, digest in dropped.items()
            }
            return replace(self.recipe, waiting=self.recipe.waiting | held)
        # Earlier refused files get another try, since a split's two sides may come one at a time.
        refused = {name: file.digest for name, file in self.recipe.waiting.items() if not file.is_other_study}
        return self._unpacked_and_added(refused | dropped)

    def insist(self) -> Recipe:
        """Add the files that were held back as another study's."""
        held = {name: file.digest for name, file in self.recipe.waiting.items() if file.is_other_study}
        return self._unpacked_and_added(held)

    def discard(self, names: Iterable[str]) -> Recipe:
        gone = set(names)
        return replace(
            self.recipe, waiting={n: file for n, file in self.recipe.waiting.items() if n not in gone}
        )

    def ask_role(self, name: str) -> Recipe:
        """Put a refused file in the form, for the user to give it a role."""
        asked = {n: replace(file, is_asked=True) for n, file in self.recipe.waiting.items() if n == name}
        return replace(self.recipe, waiting=self.recipe.waiting | asked)

    def offered(self) -> Loaded:
        """Return what the form shows: the plan, with the best guess for each file that is asked about."""
        asked = self._asked()
        return self._with_uploads(asked) if asked else self.loaded

    def set_roles(self, changed: Sequence[Role]) -> Recipe:
        """Accept what the form offers, with these changes. That answers its questions."""
        asked, plan = self._asked(), self.offered().plan
        by_key = {role_key(role): role for role in changed}
        roles = plan.with_roles(by_key.get(role_key(role), role) for role in plan.roles).roles
        recipe = replace(self.discard(asked), added=self.recipe.added | asked)
        if questions := self.loaded.open_questions:  # the accepted guess is final too
            used = [role for role in roles if role.kind]
            recipe = replace(recipe, roles=[*recipe.roles, *used], answered=[*recipe.answered, *questions])
        return self._checked(self._stating(recipe, roles))

    def remove_files(self, names: Sequence[str]) -> Recipe:
        if set(names) <= self._asked().keys():
            return self.discard(names)
        if self._is_still_gathering() and set(names) < self.recipe.uploads.keys():
            uploads = {name: digest for name, digest in self.recipe.uploads.items() if name not in names}
            return self._checked(replace(self.recipe, uploads=uploads))
        recipe, names = self.recipe, [*names, *_partners(names, self.loaded.plan)]
        original = [name for name in names if name not in recipe.added or name in self.loaded.first_files]
        return self._checked(
            replace(
                recipe,
                added={name: digest for name, digest in recipe.added.items() if name not in names},
                removed=list(dict.fromkeys([*recipe.removed, *original])),
                roles=[role for role in recipe.roles if role.file not in names],
            )
        )

    def put_back(self) -> Recipe:
        """Restore what was removed of the files that the study was opened with."""
        return self._checked(replace(self.recipe, removed=[]))

    def swap(self) -> Recipe:
        roles = [role.swapped() for role in self.recipe.roles]
        return self._checked(replace(self.recipe, is_swapped=not self.recipe.is_swapped, roles=roles))

    def set_languages(self, source: str, target: str) -> Recipe:
        """Choose among the languages that the files name. Where they name none, only name the two sides."""
        recipe, plan = self.recipe, self.loaded.plan
        if self.loaded.corpus and (target, source) == (plan.source_lang, plan.target_lang):
            return self.swap()
        if len(plan.languages) < 2 or not {source, target} <= set(plan.languages) or recipe.direction:
            tags = [safe_tag(source), safe_tag(target)]
            return self._checked(replace(recipe, languages=tags[::-1] if recipe.is_swapped else tags))
        # The roles of other languages no longer hold, so all are suggested again.
        options = recipe.options | {"source_lang": source, "target_lang": target, "swap": False}
        chosen = replace(recipe, options=options, added={}, is_swapped=False, languages=[], roles=[])
        editor = Editor(chosen, load(chosen, self.uploads.open), self.uploads)
        return self._checked(editor._added(recipe.added).recipe if recipe.added else chosen)

    def set_score_direction(self, metric: str, lower_is_better: bool) -> Recipe:
        return replace(self.recipe, lower_is_better=self.recipe.lower_is_better | {metric: lower_is_better})

    def _is_still_gathering(self) -> bool:
        """Tell whether this study's uploads still lack a side of the test set, and no role was stated yet.

        Until then, all roles are suggested afresh with each file.
        """
        recipe, corpus = self.recipe, self.loaded.corpus
        is_whole = corpus and corpus.has_source and corpus.has_references
        return bool(recipe.uploads) and not (is_whole or recipe.roles or self.loaded.saved)

    def _stating(self, recipe: Recipe, roles: Iterable[Role]) -> Recipe:
        """Record the roles that no later guess may change. Other files on disk follow study.toml."""
        stated, before = set(map(role_key, recipe.roles)), set(self.loaded.plan.roles)
        fixed = [
            role
            for role in roles
            if not recipe.places
            or role.file in recipe.added
            or role_key(role) in stated
            or role not in before
        ]
        return replace(recipe, roles=fixed)

    def _asked(self) -> dict[str, str]:
        return {name: file.digest for name, file in self.recipe.waiting.items() if file.is_asked}

    def _checked(self, recipe: Recipe) -> Recipe:
        if self._breaks(changed := load(recipe, self.uploads.open)):
            raise InputError(f"Nothing was changed. {changed.problem}")
        return recipe

    def _breaks(self, changed: Loaded) -> bool:
        return bool(self.loaded.corpus) and not changed.corpus and not changed.open_questions

    def _is_other_study(self, dropped: dict[str, str]) -> bool:
        corpus, names = self.loaded.corpus, [name.lower() for name in dropped]
        if any(name.endswith(SUFFIX) for name in names):
            return True
        if not (
            corpus and corpus.has_test and any(n.endswith(".zip") or "test" in split_in(n) for n in names)
        ):
            return False
        recipe = Recipe(uploads=dropped)
        alone = load(recipe, self.uploads.open)
        other = built(recipe, replace(alone, plan=alone.plan.accepted())).corpus
        if not (other and other.has_source and other.has_references):
            return False
        if not any("test" in split_in(role.place) for role in alone.plan.used("source", "test")):
            return False
        known = {*corpus.test.source, *corpus.test.target}
        shared = sum(
            not known.isdisjoint(pair) for pair in zip(other.test.source, other.test.target, strict=True)
        )
        return 2 * shared < min(len(other.test), len(corpus.test))

    def _unpacked_and_added(self, dropped: dict[str, str]) -> Recipe:
        recipe, files = self.discard(dropped), {}
        for name, digest in dropped.items():
            file = self.uploads.open(name, digest)
            try:
                members = self.uploads.store(self._members(file)) if file.is_zip else {name: digest}
            except InputError as error:
                recipe = replace(recipe, waiting=recipe.waiting | {name: Waiting(digest, str(error))})
            else:
                files |= {self._replaced_name(name): digest for name, digest in members.items()}
        return replace(self, recipe=recipe)._added(files).recipe

    def _members(self, file: DataFile) -> list[DataFile]:
        """A zip's top folder is dropped only where its files then replace the study's."""
        members = in_zip(file)
        _, inner = without_top_folder(members)
        chosen = inner if any(member.name in self.loaded.inputs.files for member in inner) else members
        return [member for member in chosen if not member.name.endswith(".toml")]

    def _replaced_name(self, name: str) -> str:
        """An upload has no folder, so `nllb.de` replaces `systems/nllb.de` if that is the only such file."""
        alike = [known for known in self.loaded.inputs.files if PurePosixPath(known).name == name]
        return alike[0] if len(alike) == 1 else name

    def _added(self, files: dict[str, str]) -> "Editor":
        """Add all the files at once. Failing that, add those that fit, and let the others wait."""
        if not files:
            return self
        trial = self._with_uploads(files)
        asks = [
            q for q in trial.plan.questions if q.about != "scores" and q not in self.loaded.plan.questions
        ]
        errors = [role.why for role in trial.plan.roles if role.file in files and role.concern == "error"]
        trial = built(self.recipe, trial)
        if not (asks or errors) and (trial.corpus or not self.loaded.corpus):
            recipe = replace(self.discard(files), added=self.recipe.added | files)
            return Editor(self._stating(recipe, trial.plan.roles), trial, self.uploads)
        if len(groups := _smaller_groups(files, trial.plan)) > 1:
            editor = self
            for group in groups:
                editor = editor._added(group)
            return editor
        questions = " ".join(f"{question.text} Best guess: {question.guess}" for question in asks)
        cause = questions or trial.problem or " ".join(errors)
        waiting = {name: Waiting(digest, cause, is_asked=bool(asks)) for name, digest in files.items()}
        return replace(self, recipe=replace(self.recipe, waiting=self.recipe.waiting | waiting))

    def _with_uploads(self, files: dict[str, str]) -> Loaded:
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


def _partners(names: Sequence[str], plan: Plan) -> list[str]:
    """List the text files that hold the other side of these in train or dev, and are no use alone."""
    partners = []
    for split in "train", "dev":
        sources, targets = ([r.file for r in plan.used(side, split) if not r.column] for side in _SIDES)
        for pair in zip(sources, targets, strict=True) if len(sources) == len(targets) else ():
            if any(name in names for name in pair):
                partners += pair
    return partners


def _smaller_groups(files: dict[str, str], plan: Plan) -> list[dict[str, str]]:
    """Split the files up, but keep the two sides of a split together."""
    splits = {role.file: role.split for role in plan.roles if role.split}
    groups: dict[tuple[str, str], dict[str, str]] = {}
    for name, digest in files.items():
        groups.setdefault((splits.get(name, ""), "" if name in splits else name), {})[name] = digest
    return list(groups.values())
