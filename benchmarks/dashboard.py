"""From a click in Chromium until the page has run and drawn. The browser shares the server's cores."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.server import owners_page, running_dashboard
from benchmarks.spliced import write_study
from benchmarks.timing import Row

# Notes the last click, and the first frame drawn after the last change to the page.
_STOPWATCH = """
const UNSEEN = ".hoverlayer, canvas";  // a table's canvas later gains a copy for screen readers
addEventListener("mouseup", e => { window.started = e.timeStamp }, true);
new MutationObserver(changes => {
  const main = document.querySelector("[data-testid=stMainBlockContainer]");
  if (changes.some(change => main?.contains(change.target) && !change.target.closest?.(UNSEEN)))
    requestAnimationFrame(() => setTimeout(() => { window.drawn = performance.now() }));
}).observe(document, {subtree: true, childList: true, characterData: true});
"""


def _seconds(page: Page, action: Callable[[], object]) -> float:
    action()
    page.wait_for_timeout(1000)  # Playwright's own queries would slow the page down
    page.wait_for_function("document.querySelector('[data-test-script-state=notRunning]')", polling=250)
    page.wait_for_timeout(1500)
    return page.evaluate("(window.drawn - window.started) / 1000")


def _steps(page: Page) -> dict[str, Callable[[], object]]:
    def go_to(title: str) -> Callable[[], object]:
        return page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click

    def tab(name: str) -> Callable[[], object]:
        return page.get_by_role("tab", name=name).click

    def choose(label: str, position: int) -> Callable[[], object]:
        def act() -> None:
            page.get_by_role("combobox", name=label).first.click()
            page.get_by_role("option").nth(position).click()

        return act

    def draw_box() -> None:
        page.get_by_role("button", name="Box Select").first.click()
        area = page.locator(".nsewdrag").first.bounding_box()
        assert area
        for share, press in (0.15, page.mouse.down), (0.6, page.mouse.up):
            page.mouse.move(area["x"] + share * area["width"], area["y"] + share * area["height"], steps=3)
            press()

    return {
        "Baselines: change metric": choose("Metric", 2),
        "open Sentences": go_to("Sentences"),
        "Sentences: change system": choose("System", 2),
        "Sentences: select a box": draw_box,
        "open the arrows": tab("From one system"),
        "arrows: change system": choose("System", 3),
        "arrows: select a box": draw_box,
        "open Lengths": go_to("Lengths"),
        "Lengths: change metric": choose("Metric", 1),
        "open Systems": go_to("Systems"),
        "Systems: change baseline": choose("Against", 4),
        "open Head to head": tab("Head to head"),
        "open Words": tab("Words"),
        "Words: change system": choose("System", 1),
        "open By group": tab("By group"),
        "open TM first, then MT": tab("TM first"),
        "open Mismatch": go_to("Mismatch"),
        "open Matches": tab("Matches"),
        "open What differs": tab("What differs"),
        "What differs: change unit": choose("Compare", 2),
        "open Data": go_to("Data"),
        "open Schemes": go_to("Schemes"),
        "open Report": go_to("Report"),
    }


def measure(data: Path) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        # Without a GPU, plain software drawing is quicker than an emulated one.
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        studies = {
            "es-tar": data / "es-tar",
            "3,000 sentences, ten systems": write_study(data, Path(scratch), 130_000, 3000, 10),
        }
        for name, study in studies.items():
            with running_dashboard(study) as address:
                page = owners_page(browser, viewport={"width": 1400, "height": 1000})
                page.add_init_script(_STOPWATCH)
                page.goto(address)
                page.wait_for_selector(".js-plotly-plot", timeout=120_000)
                page.wait_for_timeout(6000)  # a reader's first look
                for step, action in _steps(page).items():
                    yield Row(step, name, _seconds(page, action), target="0.5 s", interface="dashboard")
                page.close()
