import shutil
import time
from contextlib import ExitStack
from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks.server import owners_page, running_dashboard
from tmcore.workspace.workspace import Workspace

expect.set_options(timeout=60_000)
WITHOUT_GPU = ["--disable-gpu", "--disable-software-rasterizer"]
_COMPILING_SECONDS = 300  # the first search in a fresh checkout compiles its kernels
_AFTER_DEBOUNCING = "new Promise(done => setTimeout(done, 250))"  # the page's earlier timers fire first
# Without a GPU, Streamlit's animations cost more than the page itself.
_STOP_ANIMATIONS = """{
    const sheet = new CSSStyleSheet();
    sheet.replaceSync("* { animation-duration: 0s !important; transition-duration: 0s !important }");
    document.adoptedStyleSheets = [sheet];
}"""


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
        yield playwright.chromium.launch(executable_path=chromium, args=WITHOUT_GPU)


class ScriptRuns:
    """Follows a page's connection. The page itself looks idle until a busy server starts the run."""

    def __init__(self, page):
        self._page, self._state = page, "finished"
        page.on("websocket", self._follow)

    def wait(self):
        deadline = time.monotonic() + _COMPILING_SECONDS
        while self._state != "finished":
            assert time.monotonic() < deadline, f"the page's run is still {self._state}"
            self._page.wait_for_timeout(50)

    def _follow(self, socket):
        socket.on("framesent", lambda frame: self._sent(BackMsg.FromString(frame)))
        socket.on("framereceived", lambda frame: self._received(ForwardMsg.FromString(frame)))

    def _sent(self, message):
        if message.HasField("rerun_script"):
            self._state = "awaited"

    def _received(self, message):
        if message.HasField("new_session"):
            self._state = "running"
        elif message.HasField("script_finished") and self._state == "running":
            is_restarted = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
            self._state = "awaited" if is_restarted else "finished"


class Visitor:
    """One tab. A test fails if it asks for another site, or for /x, as hostile text would make it."""

    def __init__(self, page):
        self.page = page
        self.page.set_viewport_size({"width": 1400, "height": 1600})
        self.page.add_init_script(_STOP_ANIMATIONS)
        self.page.set_default_timeout(60_000)
        self.requests, self._runs = [], ScriptRuns(self.page)
        self.page.on("request", lambda request: self.requests.append(request.url))

    def settle(self):
        """Wait until the page has run, and check that it raised nothing."""
        self.page.evaluate(_AFTER_DEBOUNCING)
        expect(self.page.locator("h1").first).to_be_visible()
        self._runs.wait()
        expect(self.page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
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


@cache
def _owners_profile(browser):
    return owners_page(browser).context  # its blank page keeps the window open


@pytest.fixture
def new_visitor(browser):
    """Those with the key are tabs of the owner's profile, which is slow to make. Others get their own."""
    visitors = []

    def make(has_key=True):
        visitors.append(Visitor(_owners_profile(browser).new_page() if has_key else browser.new_page()))
        return visitors[-1]

    yield make
    for visitor in visitors:
        visitor.page.close()
        own = ("http://127.0.0.1", "blob:", "data:")
        assert [url for url in visitor.requests if not url.startswith(own) or url.endswith("/x")] == []


@pytest.fixture
def visitor(new_visitor):
    return new_visitor()
