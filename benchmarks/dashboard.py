"""From a click in Chromium until the page has run and drawn. The browser shares the server's cores."""

import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.server import owners_page, running_dashboard
from benchmarks.spliced import write_study
from benchmarks.timing import Row

Step = tuple[str, Callable[[], object]]

_READING_SECONDS = 20  # on the first page. Meanwhile the server prepares the others, the map included.

# Notes the last click or key, and the first frame drawn after the last change to the page.
_STOPWATCH = """
const UNSEEN = ".hoverlayer, canvas";  // a table's canvas later gains a copy for screen readers
for (const kind of ["mouseup", "keydown"])
  addEventListener(kind, e => { window.started = e.timeStamp }, true);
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


def _steps(page: Page) -> Iterator[Step]:
    """Every page and tab, and the usual choices. A step is looked up only once the one before it is done."""

    def go_to(title: str) -> Step:
        return f"open {title}", page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click

    def tab(name: str) -> Step:
        return f"open {name}", page.get_by_role("tab", name=name, exact=True).click

    def other_tabs() -> Iterator[Step]:
        return map(tab, page.get_by_role("tab").all_inner_texts()[1:])

    def choose(label: str, position: int) -> Callable[[], object]:
        def act() -> None:
            page.get_by_role("combobox", name=label).first.click()
            page.get_by_role("option").nth(position).click()

        return act

    def draw_box() -> None:
        page.locator(".nsewdrag").first.scroll_into_view_if_needed()
        area = page.locator(".nsewdrag").first.bounding_box()
        assert area
        for share, press in (0.15, page.mouse.down), (0.6, page.mouse.up):
            page.mouse.move(area["x"] + share * area["width"], area["y"] + share * area["height"], steps=3)
            press()

    def click_cell() -> None:
        cell = page.locator(".barlayer .point").last
        cell.hover(force=True)
        page.wait_for_timeout(200)
        cell.click(force=True)

    def search() -> None:
        page.get_by_role("textbox", name="Search").fill("na")
        page.keyboard.press("Enter")

    yield "Baselines: change metric", choose("Metric", 2)
    yield go_to("Sentences")
    yield "Sentences: change system", choose("System", 2)
    yield "Sentences: select a box", draw_box
    yield "Sentences: next", page.get_by_role("button", name="Next").click
    yield "Sentences: search", search
    yield tab("From one system to another")
    yield "arrows: change system", choose("System", 3)
    yield "arrows: select a box", draw_box
    yield go_to("Lengths")
    yield "Lengths: change metric", choose("Metric", 1)
    yield "Lengths: group by match score", choose("Group by", 1)
    yield "Lengths: open a cell", click_cell
    yield go_to("Systems")
    for name, action in other_tabs():
        yield name, action
        if name == "open Significance":
            yield "Significance: change baseline", choose("Against", 4)
        if name == "open Words":
            yield "Words: change system", choose("System", 1)
    yield go_to("Mismatch")
    for name, action in other_tabs():
        yield name, action
        if name == "open What differs":
            yield "What differs: change side", choose("Side", 0)
            yield "What differs: open the rates", page.get_by_text("Rates of letters").click
            yield "What differs: change unit", choose("Compare", 2)
    yield from map(go_to, ["Data", "Schemes", "Report"])


@contextmanager
def _first_look(browser: Browser, study: Path) -> Iterator[Page]:
    with running_dashboard(study) as address:
        page = owners_page(browser, viewport={"width": 1400, "height": 1000})
        page.add_init_script(_STOPWATCH)
        page.goto(address)
        page.wait_for_selector(".js-plotly-plot", timeout=300_000)
        page.wait_for_timeout(1000 * _READING_SECONDS)
        yield page
        page.close()


def _sentences_against_baselines(page: Page, name: str) -> Row:
    """The median of three visits to each page, in turn."""
    links = page.get_by_test_id("stSidebarNav").get_by_role("link")
    visits = [
        [_seconds(page, links.filter(has_text=title).click) for title in ("Sentences", "Baselines")]
        for _ in range(3)
    ]
    sentences, baselines = map(median, zip(*visits, strict=True))
    return Row("open Sentences", name, sentences, "open Baselines", baselines, "0.5×", interface="dashboard")


def measure(data: Path) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        # Without a GPU, plain software drawing is quicker than an emulated one.
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        spliced = {
            f"{size:,} sentences, ten systems": write_study(data, Path(scratch, str(size)), 130_000, size, 10)
            for size in (3000, 30_000)
        }
        for name, study in {"es-tar": data / "es-tar", **spliced}.items():
            with _first_look(browser, study) as page:
                if not name.startswith("30,000"):
                    for step, action in _steps(page):
                        yield Row(step, name, _seconds(page, action), target="0.5 s", interface="dashboard")
                if name in spliced:
                    yield _sentences_against_baselines(page, name)
