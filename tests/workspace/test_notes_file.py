"""Notes on disk: the first format, damage, and changes to the study."""

import shutil
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tmcore.annotations import Annotations
from tmcore.corpus.sources import in_memory
from tmcore.errors import InputError
from tmcore.study import Study
from tmcore.workspace import old_notes
from tmcore.workspace.workspace import Workspace

FIXTURES = Path(__file__).parents[1] / "fixtures"
VERSION_1 = FIXTURES / "version-1.tmlens"


@pytest.fixture
def first_format(tmp_path, monkeypatch):
    """Notes in the first format, from two browsers. They are never regenerated."""
    folder = shutil.copytree(FIXTURES / "notes-version-1", tmp_path / "notes")
    monkeypatch.setenv("TMLENS_NOTES", str(folder))
    return folder


def write_note(study, line, text):
    with study.editing_notes() as annotations:
        annotations.notes[line] = text


def restarted(study):
    return Workspace(study.workspace.folder).find(study.id)


def prepend(folder, pattern, line):
    for path in folder.glob(pattern):
        path.write_text(f"{line} {path.name}\n{path.read_text()}")


def test_old_notes_of_every_browser_are_taken_over_once(first_format, workspace, folder):
    before = {path: path.read_bytes() for path in first_format.rglob("*.json")}
    [study] = workspace.add_from_disk([folder])
    annotations = study.open().annotations
    assert (annotations.starred, annotations.title, annotations.notes[9]) == (
        {7, 200},
        "Notices",
        "from localhost",
    )
    assert sorted(annotations.notes[7].split(" | ")) == ["ask about this", "ŕ is spelled r"]
    write_note(study, 7, "settled")
    assert restarted(study).open().annotations.notes == {7: "settled", 9: "from localhost"}
    assert {path: path.read_bytes() for path in first_format.rglob("*.json")} == before


def test_a_guest_gets_only_the_old_notes_of_their_browser(first_format, tmp_path):
    guest = Workspace(tmp_path / "guest", old_folders=[old_notes.folder_of("second browser")])
    assert guest.add_sample("matched").open().annotations == Annotations(
        notes={7: "ask about this", 9: "from localhost"}
    )
    assert (
        Workspace(tmp_path / "new", old_folders=[]).add_sample("matched").open().annotations == Annotations()
    )


def test_old_notes_on_a_saved_study_go_on_from_it(first_format, workspace):
    [study] = workspace.add_from_disk([VERSION_1])
    notes = {2: "added after saving", 3: "The memory has the wrong day."}
    assert study.open().annotations == Annotations({3}, notes, "Kitchen", "Four lines.")


def test_a_damaged_old_file_is_named_and_the_others_are_read(first_format, workspace):
    [path] = old_notes.folder_of("second browser").iterdir()
    path.write_text("{")
    study = workspace.add_sample("matched")
    assert study.open().annotations.notes == {7: "ŕ is spelled r"}
    assert f"{path} is damaged" in study.warnings()[0]


def test_a_saved_study_opens_whole_and_again_with_only_its_own_notes(workspace):
    upload, loaded = [in_memory("a.tmlens", VERSION_1.read_bytes())], Study.load(VERSION_1)
    first = workspace.add_uploads(upload)
    study = restarted(first).open()
    assert (study.corpus, study.settings, study.annotations) == (
        loaded.corpus,
        loaded.settings,
        loaded.annotations,
    )
    write_note(first, 2, "later")
    assert workspace.add_uploads(upload).open().annotations == loaded.annotations


def test_notes_survive_edits_on_disk_other_options_and_a_move(workspace, folder):
    [study] = workspace.add_from_disk([folder])
    write_note(study, 7, "mine")
    prepend(folder, "train.*", "One more line of")
    assert (len(study.open().corpus.train), study.open().annotations.notes) == (551, {7: "mine"})
    for pattern in "test.*", "systems/*", "labels/*":
        prepend(folder, pattern, "A new first line of")
    assert study.open().annotations.notes == {8: "mine"}

    [other] = workspace.add_from_disk([folder], {"source_lang": "en", "target_lang": "de"})
    assert other != study and other.open().annotations.notes == {8: "mine"}
    workspace.delete(other)
    [moved] = workspace.add_from_disk([folder.rename(folder.with_name("moved"))])
    with pytest.raises(InputError, match="not found"):
        study.open()
    workspace.delete(study)
    assert restarted(moved).open().annotations.notes == {8: "mine"}
    workspace.delete(moved)
    assert not list(workspace.folder.rglob("*.json"))


def test_notes_stay_when_an_option_adds_an_output(workspace, folder, tmp_path):
    by_options = {
        split: [str(folder / f"{split}.{tag}") for tag in ("en", "de")] for split in ("train", "test")
    }
    for paths, options, lines in ([], by_options, 200), ([VERSION_1], {}, 4):
        (tmp_path / "new.de").write_text("Ein Satz.\n" * lines)
        write_note(workspace.add_from_disk(paths, options)[0], 2, "mine")
        [study] = workspace.add_from_disk(paths, options | {"systems": [{"file": str(tmp_path / "new.de")}]})
        assert "new" in study.corpus.systems and study.open().annotations.notes[2] == "mine"


def test_a_note_lands_on_the_sentence_that_the_user_saw(workspace, folder):
    [study] = workspace.add_from_disk([folder])
    seen = study.corpus.test
    for pattern in "test.*", "systems/*", "labels/*":
        prepend(folder, pattern, "A new first line of")
    with study.editing_notes(seen) as annotations:
        annotations.notes[7] = "late"
    assert study.open().annotations.notes == {8: "late"}


def test_writers_side_by_side_lose_nothing(workspace):
    study = workspace.add_sample("matched")
    dashboards = [study, restarted(study)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda line: write_note(dashboards[line % 2], line, "x"), range(1, 21)))
    assert [len(each.open().annotations.notes) for each in dashboards] == [20, 20]


def test_a_damaged_file_is_set_aside_and_a_newer_one_is_left_alone(workspace):
    study = workspace.add_sample("matched")
    write_note(study, 1, "first")
    [path] = workspace.folder.glob("notes/*")
    path.write_text('{"version": 99}')
    with pytest.raises(InputError, match="newer TM Lens"):
        write_note(study, 2, "second")
    assert path.read_text() == '{"version": 99}'
    path.write_text('{"version": 2, "lines": [{"note": "fir')
    write_note(study, 2, "second")
    [aside] = path.parent.glob("*.damaged-*")
    assert aside.read_text().endswith("fir") and str(aside) in study.warnings()[0]
    assert study.open().annotations.notes == {2: "second"}


def test_only_the_account_can_read_the_workspace(workspace):
    write_note(workspace.add_uploads([in_memory("a.tmlens", VERSION_1.read_bytes())]), 1, "private")
    assert {stat.S_IMODE(path.stat().st_mode) for path in workspace.folder.rglob("*") if path.is_file()} == {
        0o600
    }


@pytest.mark.slow
def test_save_never_replaces_notes(tmp_path):
    path = shutil.copy(VERSION_1, tmp_path / "a.tmlens")
    study = Study.load(VERSION_1)
    for lacking in {"notes": {}}, {"starred": {1}}, {"notes": {3: "Another note."}}, {"title": ""}:
        with pytest.raises(InputError, match="that this study lacks"):
            Study(study.corpus, annotations=Annotations(**vars(study.annotations) | lacking)).save(path)
    assert path.read_bytes() == VERSION_1.read_bytes()
    study.annotations.notes[1] = "One more."
    study.save(path)
    assert Study.load(path).annotations == study.annotations
