"""Adding, replacing and removing a study's files."""

import shutil
import zipfile
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest

from tmcore.corpus import load_corpus
from tmcore.corpus.sources import in_memory
from tmcore.errors import InputError
from tmcore.study import Annotations, Settings
from tmcore.workspace.editing import Editor
from tmcore.workspace.workspace import Workspace

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "version-1.tmlens"
SAMPLE_SYSTEMS = ["flan-t5-base", "flan-t5-small", "t5-small"]
OTHER = {
    "train.en": "the red door\n",
    "train.de": "die rote Tür\n",
    "test.en": "the red cup\nthe blue door\n",
    "test.de": "die rote Tasse\ndie blaue Tür\n",
    "mine.de": "die rote Tür\ndie blaue Tür\n",
}


def files(texts):
    return [
        in_memory(name, text if isinstance(text, bytes) else text.encode()) for name, text in texts.items()
    ]


def drop(study, texts):
    study.edit(lambda editor: editor.add_files(files(texts)))


def reopened(study):
    return Workspace(study.workspace.folder).find(study.id).corpus


def waiting(study):
    return study.record.recipe.waiting


@pytest.fixture
def study(workspace, folder):
    return workspace.add_from_disk([folder])[0]


@pytest.fixture
def output(folder):
    return (folder / "systems" / "t5-small.de").read_text()


@pytest.mark.parametrize("order", ["train.en train.de test.en test.de", "test.de test.en train.de train.en"])
def test_files_that_come_one_at_a_time_make_one_study(workspace, folder, order):
    first, *rest = [*order.split(), "dev.en", "dev.de"]
    study = workspace.add_uploads(files({first: (folder / first).read_text()}))
    for name in rest:
        drop(study, {name: (folder / name).read_text()})
    study.edit(lambda editor: editor.set_languages("en", "de"))
    expected = {name: pairs.source for name, pairs in load_corpus(folder, "en", "de").splits.items()}
    assert {name: pairs.source for name, pairs in reopened(study).splits.items()} == expected
    assert workspace.studies() == [study] and not waiting(study)


def test_a_bad_file_waits_and_neither_blocks_others_nor_its_mended_form(study, output):
    drop(study, {"short.de": "Ein Satz.\n", "good.de": output})
    assert list(reopened(study).systems) == [*SAMPLE_SYSTEMS, "good"]
    assert "short.de has 1 line" in waiting(study)["short.de"].cause
    drop(study, {"later.de": output, "broken.zip": b"PK\3\4 and no more"})
    drop(study, {"short.de": output})
    assert list(reopened(study).systems) == [*SAMPLE_SYSTEMS, "good", "later", "short"]
    assert list(waiting(study)) == ["broken.zip"]


def test_a_file_replaces_its_namesake_and_undo_restores_it(study, folder, output):
    before = study.corpus.systems
    drop(study, {"t5-small.de": "Neu.\n" + output.partition("\n")[2]})
    assert reopened(study).systems == before | {"t5-small": ["Neu.", *before["t5-small"][1:]]}
    assert (folder / "systems" / "t5-small.de").read_text() == output
    study.undo()
    assert reopened(study).systems == before


def test_removing_takes_both_sides_and_refuses_to_break_the_study(study):
    study.edit(lambda editor: editor.remove_files(["dev.de"]))
    assert list(reopened(study).splits) == ["train", "test"]
    with pytest.raises(InputError, match="Nothing was changed"):
        study.edit(lambda editor: editor.remove_files(["test.de", "test.en"]))
    study.edit(Editor.put_back)
    assert len(reopened(study).dev) == 150


def test_stated_roles_stay_while_the_folder_changes(study, folder, output):
    role = next(role for role in study.opened().loaded.plan.roles if role.name == "t5-small")
    study.edit(lambda editor: editor.set_roles([replace(role, kind="reference")]))
    (folder / "systems" / "new.de").write_text(output)
    assert list(study.corpus.systems) == ["flan-t5-base", "flan-t5-small", "new"]
    assert study.corpus.extra_references == [output.splitlines()]


@pytest.mark.parametrize("other", [OTHER, {"a.tmlens": VERSION_1.read_bytes()}])
def test_another_study_is_held_back(study, other):
    before = study.corpus
    drop(study, other)
    assert reopened(study) == before
    assert {name for name, file in waiting(study).items() if file.is_other_study} == other.keys()
    study.edit(lambda editor: editor.discard(other))
    assert not list((study.folder / "files").iterdir())


def test_a_zip_of_the_same_study_updates_it(workspace, folder, output):
    def zipped():
        return {
            "notices.zip": Path(shutil.make_archive(folder, "zip", folder.parent, folder.name)).read_bytes()
        }

    study = workspace.add_uploads(files(zipped()))
    (folder / "systems" / "new.de").write_text(output)
    drop(study, zipped())
    assert sorted(reopened(study).systems) == sorted([*SAMPLE_SYSTEMS, "new"]) and not waiting(study)
    assert len(reopened(study).train) == 550


def test_a_saved_study_can_be_changed_too(workspace):
    [study] = workspace.add_from_disk([VERSION_1])
    drop(study, {"new.de": "Die Suppe ist heiß.\nDer Tee ist kalt.\nDas Brot ist alt.\nDer Tag ist lang.\n"})
    study.edit(Editor.swap)
    assert (reopened(study).source_lang, reopened(study).systems) == ("de", {})
    study.edit(Editor.swap)
    assert list(reopened(study).systems) == ["draft", "new"]
    study.edit(lambda editor: editor.remove_files(["system draft", "dev set"]))
    assert (list(reopened(study).systems), reopened(study).dev) == (["new"], None)


def test_nothing_is_evicted_or_listed_twice(workspace, folder, sample_data):
    for _ in range(2):
        workspace.add_sample("matched")
        workspace.add_from_disk([sample_data / "matched"])
        workspace.add_from_disk([folder])
        workspace.add_from_disk([Path(folder.name)], root=folder.parent)
    assert len(workspace.studies()) == 2
    for _ in range(10):
        workspace.add_uploads(files(OTHER))
    assert len({study.open().corpus.name for study in workspace.studies()}) == 12
    assert len(workspace.memory) == 8


def test_options_of_the_command_last_until_the_next_start(study):
    study.change_settings(seed=1)
    study.set_options({"lowercase": True, "seed": 2})
    assert (study.open().settings.lowercase, study.open().settings.seed) == (True, 2)
    study.set_options({})
    assert (study.open().settings.lowercase, study.open().settings.seed) == (False, 1)


def test_a_damaged_study_hides_no_other_and_can_be_deleted(workspace, study):
    sample = workspace.add_sample("matched")
    (study.folder / "study.json").write_text("{")
    workspace.tidy()
    assert workspace.studies() == [sample, study] and sample.open()
    with pytest.raises(InputError, match=r"study\.json is damaged"):
        study.open()
    workspace.delete(study)
    assert workspace.studies() == [sample]


def test_a_file_without_a_use_is_refused_with_its_cause(study):
    before = study.corpus
    drop(study, {"empty.de": "", "t5-small.de": "", "study.toml": 'name = "x"'})
    assert reopened(study) == before and waiting(study).keys() == {
        "empty.de",
        "systems/t5-small.de",
        "study.toml",
    }
    assert "it is empty" in waiting(study)["empty.de"].cause


def test_a_refused_file_neither_spoils_a_later_one_nor_comes_in_with_it(study, folder, output):
    drop(study, {"nllb.en": (folder / "test.en").read_text().upper()})
    drop(study, {"nllb.en": "One line.\n"})
    drop(study, {"nllb.de": output})
    assert "nllb" in study.corpus.systems and list(waiting(study)) == ["nllb.en"]
    study.edit(Editor.swap)
    assert len(reopened(study).systems["nllb"]) == 200


def test_a_longer_test_set_comes_in_once_all_its_files_are_there(study, folder):
    for path in *folder.glob("test.*"), *folder.glob("*/*"):
        assert len(study.corpus.test) == 200
        drop(study, {path.name: f"{path.read_text()}New.\n"})
    assert len(reopened(study).test) == 201 and not waiting(study)


@pytest.mark.parametrize("is_swapped", [False, True])
def test_an_answer_about_the_direction_is_final(workspace, folder, is_swapped):
    shutil.rmtree(folder / "systems")
    [study] = workspace.add_from_disk([folder])
    plan = study.opened().loaded.plan
    assert [question.about for question in plan.questions] == ["languages"]
    study.edit(Editor.swap if is_swapped else lambda editor: editor.set_roles([]))
    source = plan.target_lang if is_swapped else plan.source_lang
    assert study.corpus.source_lang == source
    (folder / "systems").mkdir()
    (folder / "systems" / f"back.{source}").write_text((folder / f"test.{source}").read_text().upper())
    assert (reopened(study).source_lang, reopened(study).systems) == (source, {})


def test_a_lone_damaged_file_makes_no_study(workspace):
    with pytest.raises(InputError, match=r"a\.zip is damaged"):
        workspace.add_uploads(files({"a.zip": b"PK\3\4 and no more"}))
    assert not workspace.studies()


def test_a_zipped_benchmark_stays_until_its_last_direction_goes(workspace, sample_data, tmp_path):
    with zipfile.ZipFile(tmp_path / "both.zip", "w") as archive:
        for path in sample_data.glob("m*/**/*.*"):
            archive.write(path, path.relative_to(sample_data))
    workspace.add_uploads(files({"both.zip": (tmp_path / "both.zip").read_bytes()}))
    workspace.tidy()
    first, second = workspace.studies()
    assert (first.benchmark, len(first.corpus.train)) == ("both", 550)
    assert 1 < workspace.size([first, second]) / sum(each.file_size for each in archive.filelist) < 1.1
    workspace.delete(first)
    assert len(reopened(second).train) == 500
    workspace.delete(second)
    assert not list(workspace.folder.glob("benchmarks/*"))


def test_a_cleaned_study_has_files_of_its_own_and_keeps_settings_and_notes(workspace, study, output):
    made = workspace.add_corpus(study.corpus, Settings(seed=1), Annotations(notes={3: "kept"}))
    drop(made, {"t5-small.de": output.upper()})
    opened = Workspace(workspace.folder).find(made.id).open()
    assert (opened.settings.seed, opened.annotations.notes) == (1, {3: "kept"})
    assert opened.corpus.systems == study.corpus.systems | {"t5-small": output.upper().splitlines()}


def test_an_upload_cannot_name_files_outside_itself(workspace, folder, tmp_path):
    for name, place in product(["study.toml", "benchmark.toml"], [folder, "../../../../notices"]):
        source, target = ("{src}", "{tgt}") if name == "benchmark.toml" else ("en", "de")
        lines = [f'{s} = ["{place}/{s}.{source}", "{place}/{s}.{target}"]' for s in ("train", "test")]
        with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
            archive.writestr(name, "\n".join(['source_lang = "en"', 'target_lang = "de"', *lines]))
        with pytest.raises(InputError, match=r"not found among the files|is outside the folder"):
            workspace.add_uploads(files({"a.zip": (tmp_path / "a.zip").read_bytes()})).open()


def test_a_workspace_in_a_users_folder_spares_their_files(workspace):
    theirs = [workspace.folder / name for name in ("studies/pilot/test.en", "benchmarks/a/b", "notes/c.json")]
    for path in theirs:
        path.parent.mkdir(parents=True)
        path.write_text("mine")
    workspace.delete(workspace.add_uploads(files(OTHER)))
    workspace.tidy()
    assert not workspace.studies() and [path.read_text() for path in theirs] == ["mine"] * 3


def test_a_new_direction_of_a_benchmark_gets_the_others_settings(workspace, folder, tmp_path):
    for name in "first", "second":
        shutil.copytree(folder, tmp_path / "all" / name)
    for study in workspace.add_from_disk([tmp_path / "all"]):
        study.change_settings(seed=1)
    shutil.copytree(folder, tmp_path / "all" / "third")
    assert [study.settings.seed for study in workspace.add_from_disk([tmp_path / "all"])] == [1, 1, 1]
