"""The Mismatch page, and the repairs on the Data page, in a browser."""

import io
import re
import zipfile

from playwright.sync_api import expect

from tests.dashboard.data_page import FILES, HOSTILE, click, sidebar, start_study
from tests.figure_text import TEXT_FAULTS


def place(visitor, x, y):
    area = visitor.page.locator(".nsewdrag").first.bounding_box()
    return area["x"] + x * area["width"], area["y"] + y * area["height"]


def drag(visitor, start, end):
    mouse = visitor.page.mouse
    mouse.move(*place(visitor, *start))
    mouse.down()
    mouse.move(*place(visitor, *end), steps=4)
    mouse.up()
    visitor.settle()


def main(visitor):
    return visitor.page.get_by_test_id("stMain")


def test_a_region_of_the_map_leads_to_its_sentences(dashboard, visitor):
    page = visitor.page
    visitor.visit(f"{dashboard}/mismatch?study=mismatched")
    expect(page.locator(".annotation").filter(has_text="Target side (de)")).to_be_visible()
    assert page.evaluate(TEXT_FAULTS) == []

    page.mouse.move(*place(visitor, 0.25, 0.5))
    expect(page.locator(".hovertext")).to_contain_text(re.compile(r"(train|dev|test), line \d+\w"))

    drag(visitor, (0.503, 0.003), (0.999, 0.997))
    expect(main(visitor)).to_contain_text("850 sentences on the target side: 59% train, 24% test and 18% dev")
    expect(main(visitor)).to_contain_text("100 of 500 pairs")
    page.get_by_text("200 from test").click()
    expect(main(visitor)).to_contain_text("200 of 200 sentences")

    visitor.choose("Colour by", "Colour by MT minus TM")
    expect(page.locator(".legend").first).to_contain_text("TM (dev) better")
    expect(main(visitor)).to_contain_text("850 sentences on the target side")

    drag(visitor, (0.02, 0.05), (0.25, 0.95))
    expect(main(visitor)).to_contain_text("sentences on the source side")
    expect(page.locator(".chip").first).to_be_visible()
    click(visitor, "Clear")
    expect(main(visitor)).not_to_contain_text("You selected")


def test_each_piece_of_evidence_leads_to_sentences(dashboard, visitor):
    page = visitor.page
    visitor.visit(f"{dashboard}/mismatch?study=mismatched&evidence=Evidence")
    expect(page.get_by_role("row").filter(has_text="Is test closer to dev than to train?")).to_contain_text(
        "Yes."
    )
    typical = page.locator(".typical").inner_text()
    click(visitor, "Show another")
    expect(page.locator(".typical")).not_to_have_text(typical, use_inner_text=True)

    visitor.open_tab("What differs")
    word = page.locator(".chips").filter(has_text="Words").first.locator(".chip").nth(1)
    word.click()
    expect(page.locator(".pairs .shaded").first).to_have_text(word.inner_text(), ignore_case=True)

    visitor.open_tab("Which part of train helps")
    bar = page.locator(".barlayer .point").first
    bar.hover(force=True)
    expect(page.locator(".hovertext")).to_be_visible()
    bar.click(force=True)
    expect(main(visitor)).to_contain_text("Lines 1 to 10 of train hold the best match of")

    visitor.open_tab("Where train misleads")
    for part in "Closest match in dev", "TM (dev)", "Closest match in train", "TM (train)":
        expect(page.locator(".card").first).to_contain_text(part)


def test_every_tab_opens_before_there_is_a_test_set(dashboard, visitor):
    files = {
        name.replace("test.", "dev."): text
        for name, text in FILES.items()
        if name not in ("mine.de", "other.de")
    }
    files["dev.en"] += "PRIVATE words\n"
    files["dev.de"] += f"{HOSTILE}\n"
    start_study(visitor, dashboard, files)
    visitor.go_to("Mismatch")
    for name in visitor.page.get_by_role("tab").all_inner_texts():
        visitor.open_tab(name)
    expect(main(visitor)).to_contain_text("1 of 3 dev sentences also occur in train")


def test_repairs_are_shown_first_and_then_kept_as_a_new_study(dashboard, visitor):
    page = visitor.page
    start_study(visitor, dashboard)
    page.get_by_text("Drop repeated pairs").click()
    table = {"name": "rules.tsv", "mimeType": "text/plain", "buffer": "ü\tue\n".encode()}
    page.locator("input[type=file]").last.set_input_files(table)
    expect(page.get_by_text("To the side")).to_be_visible()
    visitor.settle()
    click(visitor, "Try the repairs")
    expect(main(visitor)).to_contain_text("Dropped 1 repeated pair: 1 from train.")
    expect(sidebar(visitor)).to_contain_text("train 4")

    with page.expect_download() as download:
        page.get_by_role("button", name="Download its files").click()
    files = zipfile.ZipFile(io.BytesIO(download.value.path().read_bytes()))
    assert files.read("test.de").decode() == "die rote Tasse\neine blaue Tuer\n"

    click(visitor, "Keep as a new study")
    expect(sidebar(visitor)).to_contain_text("doors (cleaned)")
    expect(sidebar(visitor)).to_contain_text("train 3")
    visitor.choose("Switch study", "doors")
    expect(sidebar(visitor)).to_contain_text("train 4")
