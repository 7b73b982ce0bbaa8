"""Stars and notes, in a browser."""

import shutil
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.server import KEY, running_dashboard
from tests.dashboard.data_page import click, note_box, sidebar, start_study, type_into
from tmcore.study import Study

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "version-1.tmlens"


def test_notes_outlast_killed_servers_edits_and_another_host_name(visitor, browser, sample_data, tmp_path):
    folder, workspace = shutil.copytree(sample_data / "matched", tmp_path / "study"), tmp_path / "workspace"
    with (
        running_dashboard(folder, workspace=workspace) as first,
        running_dashboard(folder, workspace=workspace) as second,
    ):
        type_into(visitor, note_box(visitor, first, 7), "ŕ is spelled r")
        visitor.page.get_by_text("Star", exact=True).click()
        visitor.settle()
        type_into(visitor, note_box(visitor, second, 8), "from the other window")
    for path in folder.glob("train.*"):
        path.write_text(path.read_text() + f"One more line of {path.name}\n")

    with running_dashboard(folder, workspace=workspace) as address, browser.new_page() as page:
        expect(note_box(visitor, address, 8)).to_have_value("from the other window")
        expect(sidebar(visitor)).to_contain_text("train 551")
        page.goto(f"{address.replace('127.0.0.1', 'localhost')}/sentences?line=7&key={KEY}")
        expect(page.get_by_role("textbox", name="Note", exact=True)).to_have_value("ŕ is spelled r")
        expect(page.get_by_role("checkbox", name="Star", exact=True)).to_be_checked()

        [path] = workspace.glob("notes/*.json")
        path.write_bytes(path.read_bytes()[:60])
        expect(note_box(visitor, address, 7)).to_have_value("")
        expect(visitor.page.get_by_test_id("stAlert").first).to_contain_text("notes file was damaged")


def test_two_tabs_keep_both_notes(dashboard, new_visitor):
    first, second = new_visitor(), new_visitor()
    boxes = [note_box(visitor, dashboard, 7) for visitor in (first, second)]
    type_into(first, boxes[0], "from the first")
    type_into(second, boxes[1], "from the second")
    expect(second.page.get_by_test_id("stToast")).to_contain_text("Both versions are kept")
    expect(boxes[1]).to_have_value("from the first | from the second")
    type_into(second, boxes[1], "settled")
    expect(note_box(first, dashboard, 7)).to_have_value("settled")
    expect(note_box(first, dashboard, 7, "mismatched")).to_have_value("")


def test_a_saved_study_is_fresh_and_says_when_its_notes_have_moved_on(dashboard, new_visitor, tmp_path):
    saving, noting = new_visitor(), new_visitor()
    start_study(saving, dashboard, {"kitchen.tmlens": VERSION_1.read_bytes()})
    saving.go_to("Report")
    saving.open_tab("Save")
    click(saving, "Save this study")
    type_into(noting, note_box(noting, dashboard, 2), "later")
    expect(sidebar(noting)).to_contain_text("changed here since its file was saved")
    with saving.page.expect_download() as started:
        click(saving, "Download kitchen.tmlens")
    notes = Study.load(shutil.copy(started.value.path(), tmp_path / "a.tmlens")).annotations.notes
    assert notes == {2: "later", 3: "The memory has the wrong day."}

    start_study(noting, dashboard, {"kitchen.tmlens": VERSION_1.read_bytes()})
    expect(note_box(noting, dashboard, 2)).to_have_value("")


def test_a_note_that_cannot_be_stored_stays_in_its_box_and_says_so(start_dashboard, visitor, tmp_path):
    box = note_box(visitor, start_dashboard(workspace=tmp_path), 3)
    (tmp_path / "notes").symlink_to(tmp_path / "gone" / "notes")
    type_into(visitor, box, "still here")
    expect(visitor.page.get_by_test_id("stToast")).to_contain_text("could not be stored")
    expect(box).to_have_value("still here")
