"""Takes the manual's screenshots: `python -m benchmarks.screenshots FOLDER_OF_REAL_CORPORA`.

The project may not ship sentences of the real corpora. So a view that shows any is taken on the sample.
"""

import shutil
from pathlib import Path

import typer
from playwright.sync_api import Page, sync_playwright

from benchmarks.server import owners_page, running_dashboard

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
SAMPLE_VIEWS = {
    "sentences": "sentences?study=matched&system=flan-t5-base",
    "arrows": "sentences?study=matched&view=From+one+system+to+another",
}
ES_TAR_VIEWS = {
    "baselines": "",
    "systems": "systems",
    "lengths": "lengths",
}
_WIDTH, _LEAST_HEIGHT = 1280, 590


def _take(page: Page, address: str, name: str) -> None:
    """Take a view down to the foot of its first figure."""
    page.goto(address)
    page.wait_for_selector(".js-plotly-plot .cartesianlayer", state="attached")
    page.wait_for_selector("[data-test-script-state=notRunning]")
    page.wait_for_timeout(2000)
    box = page.locator(".js-plotly-plot").first.bounding_box()
    assert box
    height = max(_LEAST_HEIGHT, box["y"] + box["height"] + 8)
    page.screenshot(path=IMAGES / f"{name}.png", clip={"x": 0, "y": 0, "width": _WIDTH, "height": height})


def take_screenshots(data: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = owners_page(browser, viewport={"width": _WIDTH, "height": 1100})
        page.set_default_timeout(300_000)
        for studies, views in ([], SAMPLE_VIEWS), ([data / "es-tar"], ES_TAR_VIEWS):
            with running_dashboard(*studies) as address:
                for name, view in views.items():
                    _take(page, f"{address}/{view}", name)


if __name__ == "__main__":
    typer.run(take_screenshots)
