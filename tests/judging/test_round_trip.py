import json
import shutil

import pytest
from playwright.sync_api import expect

from tests.dashboard.conftest import WITHOUT_GPU
from tests.judging.conftest import SYSTEM, TM, command
from tests.report.conftest import HOSTILE
from tmcore import Study
from tmcore.analysis.judging import bring_back
from tmcore.corpus.sources import in_memory
from tmcore.report.judging import comparisons_page
from tmcore.report.page import report_bytes

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True}


def place_of(page, study, name):
    """Whether the output of `name` is the first candidate or the second."""
    row = study.corpus.test.source.index(page.text_content("#judged-source"))
    return page.locator(".choices span").all_text_contents().index(study.output(name)[row])


def save(page, name, folder):
    page.fill("#person", name)
    with page.expect_download() as started:
        page.click("#save")
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def test_two_raters_answer_offline_and_their_files_come_back(
    browser, open_report, study, sample_data, tmp_path
):
    sending = "report", sample_data / "matched", "--judge", 12, "--between", SYSTEM, "--between", TM, "--out"
    command(*sending, report := tmp_path / "report.html")
    command(*sending, alone := tmp_path / "alone.html", "--judge-only")
    requests = []

    def start_browser():
        options = {"executable_path": browser_path, "args": WITHOUT_GPU, "offline": True}
        profile = browser.browser_type.launch_persistent_context(tmp_path / "profile", **options)
        profile.set_default_timeout(120_000)
        page = profile.new_page()
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report.as_uri())
        page.wait_for_selector("body[data-ready]")
        page.get_by_role("link", name="compare translations").click()
        return page

    # Awa uses the report and its keys. She always prefers MT, and closes her browser half way.
    browser_path = shutil.which("chromium") or shutil.which("google-chrome")
    page = start_browser()
    for _ in range(5):
        page.keyboard.press(str(place_of(page, study, SYSTEM) + 1))
    page.get_by_role("link", name="comment on sentences").click()
    page.select_option("#order", "line")
    page.locator("#list .comment button").nth(0).click()
    page.locator("#list textarea").nth(1).press_sequentially("12 <b>is</b> wrong")
    page.context.close()

    page = start_browser()
    expect(page.locator("#position")).to_have_text("6 / 12")
    page.keyboard.press("4")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("[data-choice=neither]")).to_have_attribute("aria-pressed", "true")
    for _ in range(7):
        page.keyboard.press(str(place_of(page, study, SYSTEM) + 1))
    expect(page.locator("#finished")).to_be_visible()
    files = [save(page, "Awa Traoré", tmp_path)]
    page.context.close()
    assert set(requests) == {report.as_uri()}

    # Ben uses the page of its own on a phone, and disagrees twice.
    page = open_report(alone.read_bytes(), **PHONE)
    for at in range(12):
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        page.locator(".choices button").nth(2 if at < 2 else place_of(page, study, SYSTEM)).tap()
        expect(page.locator("#answer-count")).to_have_text(f"({at + 1})")
    files.append(save(page, "Ben", tmp_path))

    back = Study.load([sample_data / "matched", *files, files[0]])
    assert back.annotations.notes == {1: "Awa Traoré: ★", 2: "Awa Traoré: 12 <b>is</b> wrong"}
    assert back.annotations.starred == {1}
    assert back.raters().iloc[0, :4].tolist() == ["Awa Traoré", "Ben", 12, pytest.approx(100 * 10 / 12)]
    agreement = command("table", "agreement", sample_data / "matched", *files, "--format", "json")
    assert {row["pairs"] for row in json.loads(agreement.stdout)} == {12}

    page = open_report(report_bytes(back))
    expect(page.locator("#judgements summary").first).to_contain_text(f"{SYSTEM} to {TM} on 12 of the 12")
    expect(page.locator("#marked .note .text").last).to_have_text("Awa Traoré: 12 <b>is</b> wrong")


def test_other_words_and_hostile_text_stay_text(open_report, hostile, tmp_path):
    words = {"question": HOSTILE[4], "both": "كلاهما", "save": HOSTILE[0], "language": '"><b>'}
    page = open_report(comparisons_page(hostile, 7, HOSTILE[:2], words))
    assert page.title() == page.inner_text("h2") == HOSTILE[4]
    for _ in range(7):
        assert {page.inner_text("#judged-source"), page.inner_text(".choices span")} < set(HOSTILE)
        page.get_by_role("button", name="كلاهما").click()
    assert page.locator("img, b").count() == 0
    file = save(page, HOSTILE[6], tmp_path)
    assert file.name == "answers-x-a.json"
    said = bring_back(Study(hostile.corpus), in_memory(file.name, file.read_bytes()))
    assert said.endswith(f"7 comparisons from {HOSTILE[6]}.")


def test_a_double_click_a_second_tab_and_a_second_person(open_report, study):
    page = open_report(comparisons_page(study, 5))
    page.locator("[data-choice=both]").dblclick()
    expect(page.locator("#position")).to_have_text("2 / 5")

    other = page.context.new_page()
    other.goto(page.url)
    other.wait_for_selector("body[data-ready]")
    other.click("#step-on")
    other.keyboard.press("1")
    expect(page.locator("#answer-count")).to_have_text("(2)")

    page.click("#save")
    expect(page.locator("#person:invalid")).to_be_focused()
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#erase")
    expect(page.locator("#position")).to_have_text("1 / 5")
    expect(other.locator("#progress")).to_have_attribute("value", "0")


def test_a_browser_without_storage_says_so_and_still_saves(open_report, study, tmp_path):
    page = open_report(comparisons_page(study, 5))
    page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error('full') } }")
    for key in "12":
        page.keyboard.press(key)
    expect(page.locator("#not-kept")).to_be_visible()
    assert list(json.loads(save(page, "Awa", tmp_path).read_text())["choices"].values()) == [
        "first",
        "second",
    ]
