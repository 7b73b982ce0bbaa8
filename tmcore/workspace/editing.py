"""The changes that a user can make to a study's files and roles. Each gives a new recipe."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tmcore.corpus.plan import Plan, Role, safe_tag
from tmcore.corpus.sources import DataFile
from tmcore.workspace.dropping import Fitting
from tmcore.workspace.recipe import Loaded, Recipe, Waiting, load, role_key
from tmcore.workspace.uploads import Uploads

_SIDES = ("source", "target")
_OTHER_STUDY = "It belongs to a study with another test set."


@dataclass(frozen=True)
class Editor:
    """Changes `recipe`, which gives `loaded`. `StoredStudy.edit` checks the new recipe and stores it."""

    recipe: Recipe
    loaded: Loaded
    uploads: Uploads

    def add_files(self, files: Sequence[DataFile]) -> Recipe:
        """Add files, or replace those of the same name. A file that does not fit waits, with its cause."""
        dropped = self.uploads.store(files)
        if self._is_still_gathering():
            gathered = replace(self.recipe, uploads=self.recipe.uploads | dropped)
            if not load(gathered, self.uploads.open).breaks(self.loaded):
                return gathered
        if self._fitting.is_other_study(dropped):
            held = {name: Waiting(dropped[name], _OTHER_STUDY, is_other_study=True) for name in dropped}
            return self.recipe.with_waiting(held)
        fitting = self._fitting.with_dropped(dropped)
        # Earlier refused files get another try, since a split's two sides may come one at a time.
        waiting = fitting.recipe.waiting
        refused = {name: file.digest for name, file in waiting.items() if not file.is_other_study}
        if refused.keys() & (self.recipe.waiting.keys() - dropped.keys()):
            fitting = fitting.with_dropped(refused)
        return fitting.recipe

    def insist(self) -> Recipe:
        """Add the files that were held back as another study's."""
        held = {name: file.digest for name, file in self.recipe.waiting.items() if file.is_other_study}
        return self._fitting.with_dropped(held).recipe

    def discard(self, names: Collection[str]) -> Recipe:
        return self.recipe.without_waiting(names)

    def ask_role(self, name: str) -> Recipe:
        """Put a refused file in the form, for the user to give it a role."""
        asked = {n: replace(file, is_asked=True) for n, file in self.recipe.waiting.items() if n == name}
        return self.recipe.with_waiting(asked)

    def offered(self) -> Loaded:
        """Return what the form shows: the plan, with the best guess for each file that is asked about."""
        asked = self._asked()
        return self._fitting.suggested(asked) if asked else self.loaded

    def set_roles(self, changed: Sequence[Role]) -> Recipe:
        """Accept what the form offers, with these changes. That answers its questions."""
        asked, plan = self._asked(), self.offered().plan
        by_key = {role_key(role): role for role in changed}
        roles = plan.with_roles(by_key.get(role_key(role), role) for role in plan.roles).roles
        recipe = self._direction_settled(replace(self.discard(asked), added=self.recipe.added | asked))
        if questions := self.loaded.open_questions:  # the accepted guess is final too
            used = [role for role in roles if role.kind]
            recipe = replace(recipe, roles=[*recipe.roles, *used], answered=[*recipe.answered, *questions])
        return recipe.stating(roles, self.loaded.plan)

    def remove_files(self, names: Sequence[str]) -> Recipe:
        if set(names) <= self._asked().keys():
            return self.discard(names)
        if self._is_still_gathering() and set(names) < self.recipe.uploads.keys():
            uploads = {name: digest for name, digest in self.recipe.uploads.items() if name not in names}
            return replace(self.recipe, uploads=uploads)
        recipe, names = self.recipe, [*names, *_partners(names, self.loaded.plan)]
        original = [name for name in names if name not in recipe.added or name in self.loaded.first_files]
        return replace(
            recipe,
            added={name: digest for name, digest in recipe.added.items() if name not in names},
            removed=list(dict.fromkeys([*recipe.removed, *original])),
            roles=[role for role in recipe.roles if role.file not in names],
        )

    def put_back(self) -> Recipe:
        """Restore what was removed of the files that the study was opened with."""
        return replace(self.recipe, removed=[])

    def swap(self) -> Recipe:
        return self._direction_settled(self.recipe).swapped()

    def set_languages(self, source: str, target: str) -> Recipe:
        """Choose among the languages that the files name. Where they name none, only name the two sides."""
        recipe, plan = self.recipe, self.loaded.plan
        if self.loaded.corpus and (target, source) == (plan.source_lang, plan.target_lang):
            return self.swap()
        if len(plan.languages) < 2 or not {source, target} <= set(plan.languages) or recipe.direction:
            tags = [safe_tag(source), safe_tag(target)]
            return replace(recipe, languages=tags[::-1] if recipe.is_swapped else tags)
        # The roles of other languages no longer hold, so all are suggested again.
        options = _in_direction(recipe, source, target)
        chosen = replace(recipe, options=options, added={}, is_swapped=False, languages=[], roles=[])
        fitting = Fitting(chosen, load(chosen, self.uploads.open), self.uploads)
        return fitting.with_added(recipe.added).recipe

    def set_score_direction(self, metric: str, lower_is_better: bool) -> Recipe:
        return replace(self.recipe, lower_is_better=self.recipe.lower_is_better | {metric: lower_is_better})

    @property
    def _fitting(self) -> Fitting:
        return Fitting(self.recipe, self.loaded, self.uploads)

    def _is_still_gathering(self) -> bool:
        """Tell whether the uploads do not yet make a whole study, and no role was stated.

        Until then, all roles are suggested afresh with each file.
        """
        recipe, corpus = self.recipe, self.loaded.corpus
        is_whole = corpus and corpus.has_source and corpus.has_references
        return bool(recipe.uploads) and not (is_whole or recipe.roles or self.loaded.saved)

    def _direction_settled(self, recipe: Recipe) -> Recipe:
        """State the guessed languages, so that files which come later cannot turn the direction round."""
        plan = self.loaded.plan
        if recipe.languages or not any(question.about == "languages" for question in plan.questions):
            return recipe
        languages = [plan.source_lang, plan.target_lang]
        source, target = languages[::-1] if recipe.is_swapped else languages
        return replace(recipe, options=_in_direction(recipe, source, target))

    def _asked(self) -> dict[str, str]:
        return {name: file.digest for name, file in self.recipe.waiting.items() if file.is_asked}


def _in_direction(recipe: Recipe, source: str, target: str) -> dict[str, Any]:
    return recipe.options | {"source_lang": source, "target_lang": target, "swap": False}


def _partners(names: Sequence[str], plan: Plan) -> list[str]:
    """List the text files that hold the other side of these in train or dev, and are no use alone."""
    partners: list[str] = []
    for split in "train", "dev":
        sources, targets = ([r.file for r in plan.used(side, split) if not r.column] for side in _SIDES)
        for pair in zip(sources, targets, strict=True) if len(sources) == len(targets) else ():
            if any(name in names for name in pair):
                partners += pair
    return partners
