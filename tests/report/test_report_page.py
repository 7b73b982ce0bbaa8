import shutil
import zipfile

import pytest
from playwright.sync_api import expect

from tests.dashboard.data_page import click
from tmcore.study import Study


def download(visitor, label):
    with visitor.page.expect_download() as started:
        visitor.page.get_by_role("button", name=label).click()
    return started.value.path()


def test_from_an_uploaded_saved_study_to_each_download(
    start_dashboard, visitor, version_1, unpacked, tmp_path
):
    pytest.importorskip("choreographer")
    page = visitor.page
    visitor.visit(f"{start_dashboard(cwd=tmp_path)}/data")
    click(visitor, "New study")
    page.locator("input[type=file]").first.set_input_files(version_1)
    expect(page.get_by_test_id("stSidebar")).to_contain_text("kitchen")
    visitor.go_to("Report")
    expect(page.get_by_text("This report holds the 4 test sentences")).to_be_visible()
    expect(page.get_by_label("Title")).to_have_value("Kitchen")

    page.get_by_label("Title").fill("Pantry")  # and no Enter before the click
    held = unpacked(download(visitor, "Download the report").read_bytes())
    assert all(text in held for text in ("<title>Pantry", "Suppe", "wrong day", "seed:7"))
    assert "Suppe" not in unpacked(download(visitor, "Download figures only").read_bytes())

    visitor.open_tab("Save")
    page.get_by_role("button", name="Save this study").click()
    saved = Study.load(shutil.copy(download(visitor, "Download kitchen.tmlens"), tmp_path / "a.tmlens"))
    assert (saved.annotations.title, saved.annotations.starred) == ("Pantry", {1, 3})

    visitor.open_tab("Exports")
    for format in "pdf", "png":
        page.get_by_role("button", name=format, exact=True).click()
    visitor.settle()
    page.get_by_role("button", name="Prepare the zip").click()
    names = zipfile.ZipFile(download(visitor, "Download kitchen-export.zip")).namelist()
    assert "tables/scores.tex" in names and "memory.tmx" not in names
    page.get_by_role("button", name="Download figure").click()
    with page.expect_download() as started:
        page.get_by_test_id("stPopoverBody").get_by_role("button", name="PDF").click()
    assert started.value.path().read_bytes().startswith(b"%PDF")
    page.keyboard.press("Escape")

    visitor.open_tab("Side by side")
    visitor.choose("Your studies", "Sample: matched")
    page.keyboard.press("Escape")
    page.get_by_test_id("stPopoverButton").click()
    table = download(visitor, "Markdown").read_text()
    assert "kitchen" in table and "Sample" in table and "cannot tell" in table
