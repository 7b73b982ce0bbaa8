"""A random sequence of steps in a real browser, against the model of tests/workspace/test_model.py."""

import random
from contextlib import ExitStack

from playwright.sync_api import expect

from benchmarks.server import running_dashboard
from tests.dashboard import data_page as page
from tests.workspace.test_model import User, as_files


class UserInABrowser(User):
    def __init__(self, rng, folder, visitor, servers):
        super().__init__(rng, folder)
        self.new()
        self.visitor, self.servers = visitor, servers
        self.restart()

    def upload(self, texts):
        page.upload(self.visitor, {file.name: file.read() for file in as_files(texts)})

    def press_remove(self, name):
        page.remove(self.visitor, name)

    def press_swap(self):
        page.click(self.visitor, "Swap direction")

    def type_note(self, line, text):
        page.type_into(self.visitor, page.note_box(self.visitor, self.address, line, self.shown), text)
        self.visitor.go_to("Data")

    def switch(self):
        [self.shown] = self.expected.keys() - {self.shown}
        self.visitor.choose("Switch study", self.model.name)

    def reload(self):
        page.reload(self.visitor)

    def restart(self):
        self.servers.close()
        self.address = self.servers.enter_context(running_dashboard(workspace=self.workspace.folder))
        self.visitor.visit(f"{self.address}/data?study={self.shown}")

    def check(self):
        source, target = self.model.languages
        expect(page.sidebar(self.visitor)).to_contain_text(f"{source} to {target}")
        expect(page.sidebar(self.visitor).get_by_role("heading")).to_have_text(self.model.name)
        outputs = sum(map(len, self.model.systems.values()))
        expect(self.visitor.page.get_by_role("textbox", name="Name of")).to_have_count(outputs)
        super().check()


def test_nothing_is_lost_on_the_real_page(visitor, tmp_path):
    steps = ["add"] * 4 + ["remove", "swap", "note", "reload", "switch"] * 2 + ["add_bad_file", "restart"]
    with ExitStack() as servers:
        user = UserInABrowser(random.Random(1), tmp_path, visitor, servers)
        for step in ["add", *user.rng.sample(steps, len(steps))]:
            getattr(user, step)()
            user.check()
