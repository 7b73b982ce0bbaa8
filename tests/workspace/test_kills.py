"""A process is killed at each of its file operations in turn. What it leaves is the old state or the new."""

import os
import shutil
import signal
import sys
from itertools import count

import pytest

from tmcore.corpus.sources import in_memory
from tmcore.output_folder import OutputFolder
from tmcore.workspace.editing import Editor
from tmcore.workspace.workspace import Workspace

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")]

TEXTS = {
    "train.en": "the red door\nthe blue cup\n",
    "train.de": "die rote Tür\ndie blaue Tasse\n",
    "test.en": "the red cup\nthe blue door\n",
    "test.de": "die rote Tasse\ndie blaue Tür\n",
    "mine.de": "die rote Tür\ndie blaue Tür\n",
}
REORDERED = {"test.en": "the blue door\nthe red cup\n", "test.de": "die blaue Tür\ndie rote Tasse\n"}
FILE_OPERATIONS = {
    "open",
    "write",
    "flush",
    "fsync",
    "replace",
    "rename",
    "unlink",
    "mkdir",
    "rmdir",
    "chmod",
}


def files(texts):
    return [in_memory(name, text.encode()) for name, text in texts.items()]


def is_killed(work, at):
    """Run `work` in a child process that kills itself before its file operation number `at`."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL)
        return status != 0
    operations = count()

    def watch(_frame, event, function):
        if event == "c_call" and function.__name__ in FILE_OPERATIONS and next(operations) == at:
            os.kill(os.getpid(), signal.SIGKILL)

    try:
        sys.setprofile(watch)
        work()
        os._exit(0)
    finally:
        os._exit(1)


def write_note(workspace, text="new"):
    with workspace.studies()[0].editing_notes() as annotations:
        annotations.notes[1] = text


def contents(folder):
    workspace = Workspace(folder)
    workspace.tidy()
    studies = [stored.open() for stored in workspace.studies()]
    found = [
        (s.corpus.name, s.corpus.test.source, s.corpus.systems, s.settings, s.annotations) for s in studies
    ]
    assert not list(folder.rglob("*.partial"))
    return sorted(map(repr, found))


CHANGES = {
    "new study": lambda workspace: workspace.add_uploads(files(TEXTS)),
    "note": write_note,
    "replace": lambda workspace: workspace.studies()[0].edit(
        lambda editor: editor.add_files(files(REORDERED))
    ),
    "swap": lambda workspace: workspace.studies()[0].edit(Editor.swap),
    "settings": lambda workspace: workspace.studies()[0].change_settings(seed=1),
    "rename": lambda workspace: workspace.studies()[0].rename("other"),
    "delete": lambda workspace: workspace.delete(workspace.studies()[0]),
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_workspace_stays_whole(change, workspace, tmp_path):
    workspace.add_uploads(files(TEXTS))
    write_note(workspace, "old")
    states = [contents(workspace.folder)]
    for at in count():
        copy = shutil.copytree(workspace.folder, tmp_path / str(at))

        def work(folder=copy):
            changed = Workspace(folder)
            CHANGES[change](changed)
            for study in changed.studies():
                study.open()

        was_killed = is_killed(work, at)
        if contents(copy) != states[-1]:
            states.append(contents(copy))
        if not was_killed:
            break
    assert len(states) == 2 and at > 5


def test_an_output_folder_can_be_written_again(tmp_path):
    for at in count():
        out = tmp_path / str(at)
        OutputFolder(out, "export").publish({"a.tex": b"old", "stale/b.tmx": b"old"})
        new = {"a.tex": b"new", "c.csv": b"new"}
        was_killed = is_killed(lambda out=out, new=new: OutputFolder(out, "export").publish(new), at)
        assert (out / "a.tex").read_bytes() in (b"old", b"new")
        OutputFolder(out, "export").publish({"a.tex": b"last"})
        assert sorted(path.name for path in out.rglob("*")) == [".tmlens-export", "a.tex"]
        if not was_killed:
            break
    assert at > 5
