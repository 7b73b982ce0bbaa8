"""Random sequences of what a user does, against a plain model of what should then be there."""

import random
from dataclasses import dataclass, field

import pytest

from tmcore.corpus.sources import in_memory
from tmcore.workspace import memory
from tmcore.workspace.editing import Editor
from tmcore.workspace.workspace import Workspace

SYSTEMS = ["alpha", "bravo", "charlie"]
WORDS = {
    "en": "the door cup window is are red blue small old and of with near under table garden house",
    "de": "die Tür Tasse Fenster ist sind rot blau klein alt und von mit bei unter Tisch Garten Haus",
}


def sentences(rng, language, count):
    return [" ".join(rng.choices(WORDS[language].split(), k=9)) + "." for _ in range(count)]


def as_files(texts):
    return [in_memory(name, "".join(f"{line}\n" for line in lines).encode()) for name, lines in texts.items()]


@dataclass
class Expected:
    texts: dict  # of the splits, by file name
    languages: tuple = ("en", "de")
    systems: dict = field(default_factory=lambda: {"en": {}, "de": {}})
    notes: dict = field(default_factory=dict)  # by English test sentence
    seed: int = 12345
    name: str = ""


class User:
    def __init__(self, rng, folder):
        self.rng, self.folder, self.expected = rng, folder, {}
        self.workspace = Workspace(folder / "workspace")
        self.new()

    @property
    def model(self):
        return self.expected[self.shown]

    @property
    def study(self):
        return self.workspace.find(self.shown)

    def upload(self, texts):
        self.study.edit(lambda editor: editor.add_files(as_files(texts)))

    def press_remove(self, name):
        self.study.edit(lambda editor: editor.remove_files([name]))

    def press_swap(self):
        self.study.edit(Editor.swap)

    def type_note(self, line, text):
        with self.study.editing_notes() as annotations:
            annotations.notes[line] = text

    def new(self):
        texts = {
            f"{split}.{tag}": sentences(self.rng, tag, 6) for split in ("train", "test") for tag in WORDS
        }
        if self.rng.random() < 0.5:
            study = self.workspace.add_uploads(as_files(texts))
        else:
            (place := self.folder / f"study{self.rng.getrandbits(32)}").mkdir()
            for file in as_files(texts):
                (place / file.name).write_bytes(file.read())
            [study] = self.workspace.add_from_disk([place])
        study.edit(lambda editor: editor.set_languages("en", "de"))
        self.shown, self.expected[study.id] = study.id, Expected(texts, name=study.open().corpus.name)

    def add(self):
        name, target = self.rng.choice(SYSTEMS), self.model.languages[1]
        self.model.systems[target][name] = sentences(self.rng, target, 6)
        self.upload({f"{name}.{target}": self.model.systems[target][name]})

    def add_bad_file(self):
        name = f"{self.rng.choice(SYSTEMS)}.{self.model.languages[1]}"
        self.upload({name: sentences(self.rng, self.model.languages[1], 4)})
        assert name in self.study.record.recipe.waiting[name].cause
        if self.rng.random() < 0.5:
            self.study.edit(lambda editor: editor.discard([name]))

    def remove(self):
        target = self.model.languages[1]
        if self.model.systems[target]:
            name = self.rng.choice(list(self.model.systems[target]))
            del self.model.systems[target][name]
            self.press_remove(f"{name}.{target}")

    def extend_train(self):
        for tag in WORDS:
            self.model.texts[f"train.{tag}"] += sentences(self.rng, tag, 1)
        self.upload({name: lines for name, lines in self.model.texts.items() if "train" in name})

    def reorder_test(self):
        order = self.rng.sample(range(6), 6)
        reordered = {f"test.{tag}": [self.model.texts[f"test.{tag}"][at] for at in order] for tag in WORDS}
        self.model.texts |= reordered
        self.upload(reordered)

    def swap(self):
        self.model.languages = self.model.languages[::-1]
        self.press_swap()

    def note(self):
        line, text = self.rng.randint(1, 6), f"note {self.rng.getrandbits(16)}"
        self.model.notes[self.model.texts["test.en"][line - 1]] = text
        self.type_note(line, text)

    def change_setting(self):
        self.model.seed = self.rng.randint(0, 99)
        self.study.change_settings(seed=self.model.seed)

    def rename(self):
        self.model.name = f"name {self.rng.getrandbits(32)}"
        self.study.rename(self.model.name)

    def delete(self):
        if len(self.expected) > 1:
            self.workspace.delete(self.study)
            del self.expected[self.shown]
            self.switch()

    def switch(self):
        self.shown = self.rng.choice(list(self.expected))

    def reload(self):
        self.workspace = Workspace(self.workspace.folder, self.workspace.memory)

    def restart(self):
        self.workspace = Workspace(self.workspace.folder)
        self.workspace.tidy()

    def check(self):
        assert {study.id for study in self.workspace.studies()} == self.expected.keys()
        for id, model in self.expected.items():
            study, (source, target) = self.workspace.find(id).open(), model.languages
            assert (study.corpus.name, study.settings.seed) == (model.name, model.seed)
            assert (study.corpus.source_lang, study.corpus.target_lang) == (source, target)
            for split, pairs in study.corpus.splits.items():
                assert [pairs.source, pairs.target] == [
                    model.texts[f"{split}.{tag}"] for tag in model.languages
                ]
            assert study.corpus.systems == model.systems[target]
            english = model.texts["test.en"]
            assert {english[line - 1]: note for line, note in study.annotations.notes.items()} == model.notes


STEPS = [User.add, User.note, User.swap, User.remove] * 3 + [User.switch, User.reload, User.restart] * 2
STEPS += [User.new, User.add_bad_file, User.extend_train, User.reorder_test, User.change_setting]
STEPS += [User.rename, User.delete]


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 6))])
def test_nothing_is_lost_and_nothing_else_changes(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "MAX_STUDIES", 2)
    user = User(random.Random(seed), tmp_path)
    for step in user.rng.choices(STEPS, k=50):
        step(user)
        user.check()
        assert len(user.workspace.memory) <= 2
