"""Takes the manual's screenshots from the sample data: `python -m benchmarks.screenshots`."""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.server import owners_page, running_dashboard

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
VIEWS = {
    "baselines": "?study=matched",
    "sentences": "sentences?study=matched&system=flan-t5-base",
    "arrows": "sentences?study=matched&view=From+one+system+to+another",
    "systems": "systems?study=matched",
    "mismatch": "mismatch?study=mismatched",
    "differences": "mismatch?study=mismatched&evidence=What+differs",
}
_WIDTH, _LEAST_HEIGHT = 1280, 600


def take_screenshots() -> None:
    """Take each view down to the foot of its first figure."""
    with running_dashboard() as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = owners_page(browser, viewport={"width": _WIDTH, "height": 1100})
        for name, view in VIEWS.items():
            page.goto(f"{address}/{view}")
            page.wait_for_selector(".js-plotly-plot", timeout=120_000)
            page.wait_for_selector("[data-test-script-state=notRunning]", timeout=120_000)
            page.wait_for_timeout(2000)
            box = page.locator(".js-plotly-plot").first.bounding_box()
            assert box
            height = max(_LEAST_HEIGHT, box["y"] + box["height"] + 8)
            page.screenshot(
                path=IMAGES / f"{name}.png", clip={"x": 0, "y": 0, "width": _WIDTH, "height": height}
            )


if __name__ == "__main__":
    take_screenshots()
