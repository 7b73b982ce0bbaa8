"""Takes the manual's screenshots: `python -m benchmarks.screenshots ES_TAR`. None shows corpus sentences."""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.server import owners_page, running_dashboard

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
ES_TAR = {
    "baselines": "",
    "mismatch": "mismatch",
    "differences": "mismatch?evidence=What+differs",
    "systems": "systems",
    "arrows": "sentences?view=From+one+system+to+another",
}


def take(study: list[str], views: dict[str, str]) -> None:
    """Each view, down to the foot of its first figure."""
    with running_dashboard(*study) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = owners_page(browser, viewport={"width": 1300, "height": 1100})
        for name, view in views.items():
            page.goto(f"{address}/{view}")
            page.wait_for_selector(".js-plotly-plot", timeout=120_000)
            page.wait_for_selector("[data-test-script-state=notRunning]")
            page.wait_for_timeout(2000)
            box = page.locator(".js-plotly-plot").first.bounding_box()
            assert box
            page.screenshot(
                path=IMAGES / f"{name}.png",
                clip={"x": 0, "y": 0, "width": 1300, "height": box["y"] + box["height"] + 10},
            )


if __name__ == "__main__":
    take([], {"sentences": "sentences?system=flan-t5-base"})
    take(sys.argv[1:], ES_TAR)
