import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.server import owners_page, running_dashboard
from tmcore.workspace.workspace import Workspace

expect.set_options(timeout=60_000)
_COMPILING_MS = 300_000  # the first search in a fresh checkout compiles its kernels


@pytest.fixture
def start_dashboard():
    """`start_dashboard(*arguments, cwd=..., env=...)` runs `tmlens app` and returns its address."""
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(running_dashboard(*arguments, **options))


@pytest.fixture(scope="session")
def shared_dashboard(private_cache, sample_data, tmp_path_factory):
    workspace = tmp_path_factory.mktemp("workspace")
    with running_dashboard(cwd=sample_data, workspace=workspace) as address:
        yield address, Workspace(workspace)


@pytest.fixture
def dashboard(shared_dashboard):
    """The address of a dashboard with an empty workspace, which serves the sample's folder."""
    address, workspace = shared_dashboard
    for study in workspace.studies():
        workspace.delete(study)
    return address


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


class Visitor:
    """One browser profile. A test fails if it asks for another site, or for /x, as hostile text would."""

    def __init__(self, browser, has_key):
        viewport = {"width": 1400, "height": 1600}
        self.page = (
            owners_page(browser, viewport=viewport) if has_key else browser.new_page(viewport=viewport)
        )
        self.page.set_default_timeout(60_000)
        self.requests = []
        self.page.on("request", lambda request: self.requests.append(request.url))

    def settle(self):
        """Wait until the page has run, and check that it raised nothing."""
        self.page.wait_for_timeout(300)
        expect(self.page.locator("h1").first).to_be_visible()
        expect(self.page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-script-state", "notRunning", timeout=_COMPILING_MS
        )
        expect(self.page.get_by_test_id("stSkeleton")).to_have_count(0)  # a widget's code is still loading
        expect(self.page.get_by_test_id("stException")).to_have_count(0, timeout=100)

    def visit(self, address):
        self.page.goto(address)
        self.settle()

    def go_to(self, title):
        self.page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
        expect(self.page.locator("h1").first).to_have_text(title)
        self.settle()

    def open_tab(self, name):
        self.page.get_by_role("tab", name=name).click()
        self.settle()

    def choose(self, label, option):
        self.page.get_by_role("combobox", name=label).first.click()
        self.page.get_by_role("option", name=option, exact=True).click()
        self.settle()


@pytest.fixture
def new_visitor(browser):
    visitors = []

    def make(has_key=True):
        visitors.append(Visitor(browser, has_key))
        return visitors[-1]

    yield make
    for visitor in visitors:
        visitor.page.context.close()
        own = ("http://127.0.0.1", "blob:", "data:")
        assert [url for url in visitor.requests if not url.startswith(own) or url.endswith("/x")] == []


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()
