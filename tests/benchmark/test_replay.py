import os
import shutil

import pytest

from tmcore.cli.inputs import CorpusInputs
from tmcore.cli.replay import print_or_replay
from tmcore.cli.settings import StudyOptions
from tmcore.fingerprint import study_digest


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


def test_files_that_a_benchmark_names_outside_its_folder_are_noticed(own_benchmark):
    folder, file = own_benchmark / "mine", own_benchmark / "benchmark.toml"
    folder.mkdir()
    (folder / file.name).write_text(file.read_text().replace('"data', '"../data').replace('"out', '"../out'))
    digests = [study_digest([folder])]
    shutil.copy(own_benchmark / "outputs/weak_de_fi.txt", own_benchmark / "outputs/new_de_fi.txt")
    digests.append(study_digest([folder]))
    shutil.copy(own_benchmark / "outputs/rare_de_fi.txt", own_benchmark / "outputs/new_de_fi.txt")
    assert len({*digests, study_digest([folder])}) == 3


@pytest.mark.slow
def test_a_replay_prints_the_same_and_skips_no_file(tmlens, study, tmp_path):
    first, again = tmlens("run", study), tmlens("run", study)
    assert "Searching" not in again.stderr and again.stdout == first.stdout
    assert again.stderr.splitlines() == [line for line in first.stderr.splitlines() if line[-3:] != "..."]
    tmlens("run", study, "--out", tmp_path / "out")
    assert (tmp_path / "out/results.json").exists()
