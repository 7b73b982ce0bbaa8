"""What a guest's workspace may hold of the owner's files."""

import shutil

import pytest

from tmcore.dashboard.gate import cookie_name
from tmcore.dashboard.server import Launch, Server


@pytest.fixture(autouse=True)
def own_workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("TMLENS_WORKSPACE", str(tmp_path / "workspace"))


def serving(**launch):
    return Server(Launch(public_address="127.0.0.1", **launch))


def guest_of(server):
    return server.visit({cookie_name(server.gate.guest_key): f"{server.gate.guest_key}.browser"})


def test_files_are_shared_only_while_the_dashboard_is_started_on_them(folder):
    splits = {split: [str(folder / f"{split}.{tag}") for tag in ("en", "de")] for split in ("train", "test")}
    for launch in {"paths": [str(folder)]}, {"options": splits}:
        visit = guest_of(serving(**launch))
        [study] = visit.launched
        assert visit.may_open(study) and len(study.corpus.train) == 550
        later = guest_of(serving())
        assert not later.may_open(later.workspace.find(study.id))
        assert later.may_open(later.workspace.add_sample("matched"))


def test_a_guest_who_comes_after_the_files_have_gone_starts_empty(folder):
    server = serving(paths=[str(folder)])
    shutil.rmtree(folder)
    assert guest_of(server).launched == []
