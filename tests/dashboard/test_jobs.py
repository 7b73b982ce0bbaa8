import sys
import time

from playwright.sync_api import expect

# A search that goes on until a file appears, so that the test does not race it.
HELD_SEARCH = """
import pathlib, time
from tmcore import progress
from tmcore.analysis import memories
from tmcore.cli import main
search = memories.search

def held(*given, **named):
    with open("log", "a") as log:
        print("start", file=log, flush=True)
        try:
            while not pathlib.Path("go").exists():
                progress.report("Held search", 1, 2)
                time.sleep(0.05)
        finally:
            print("stop", file=log)
    return search(*given, **named)

memories.search = held
main()
"""


def test_long_work_survives_clicks_and_can_be_cancelled(start_dashboard, visitor, tmp_path):
    page, log = visitor.page, tmp_path / "log"
    page.goto(start_dashboard("--no-cache", program=[sys.executable, "-c", HELD_SEARCH], cwd=tmp_path))
    expect(page.get_by_text("Held search")).to_be_visible()
    page.get_by_role("link", name="Lengths").click()
    expect(page.locator("h1")).to_have_text("Lengths")
    page.reload()
    expect(page.get_by_text("Held search")).to_be_visible()
    assert log.read_text().split() == ["start"]

    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("Cancelled")).to_be_visible()
    for _ in range(200):
        if "stop" in log.read_text():
            break
        time.sleep(0.05)
    assert log.read_text().split() == ["start", "stop"]

    (tmp_path / "go").touch()
    page.get_by_role("button", name="Start again").click()
    expect(page.locator(".answer")).to_contain_text("leads the TM")
