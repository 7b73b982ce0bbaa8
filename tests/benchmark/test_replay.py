import os
import shutil

import pytest

from tmcore.cli.inputs import CorpusInputs
from tmcore.cli.replay import print_or_replay
from tmcore.cli.settings import StudyOptions


@pytest.fixture
def study(sample_data, tmp_path):
    return shutil.copytree(sample_data / "matched", tmp_path / "study")


@pytest.fixture
def is_computed(study, capsys):
    def run(part="a", inputs=None, choices=None, **options):
        calls = []

        def prepare():
            calls.append(1)
            return {"a": lambda: print("é"), "b": lambda: print("ß")}

        print_or_replay(
            prepare, [part], CorpusInputs([study], **inputs or {}), StudyOptions(**options), choices
        )
        assert capsys.readouterr().out == {"a": "é\n", "b": "ß\n"}[part]
        return bool(calls)

    assert run()
    return run


def test_only_the_same_command_is_replayed(is_computed):
    assert not is_computed() and not is_computed("b")
    assert is_computed(beta=1) and is_computed(no_cache=True) and is_computed(choices="bootstrap")
    assert is_computed(inputs={"swap": True}) and is_computed(inputs={"no_nfc": True})


@pytest.mark.parametrize("name", ["train.de", "study.toml", "systems/t5-small.de", "labels/topic.txt"])
def test_a_change_that_keeps_size_and_time_is_noticed(study, is_computed, name):
    before = (study / name).stat()
    start, _, end = (study / name).read_bytes().rpartition(b"e")
    (study / name).write_bytes(start + b"a" + end)
    os.utime(study / name, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert is_computed()


def test_added_renamed_and_named_files_are_noticed(study, is_computed, tmp_path):
    shutil.copy(study / "test.de", study / "systems/new.de")
    assert is_computed()
    (study / "systems/new.de").rename(study / "systems/newer.de")
    assert is_computed()
    outside = shutil.copy(study / "test.de", tmp_path / "outside.de")
    assert is_computed(inputs={"system": [str(outside)]})
    shutil.copy(study / "test.en", outside)
    assert is_computed(inputs={"system": [str(outside)]})
