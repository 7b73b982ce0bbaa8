"""What `tmlens clean` writes."""

import math
import shutil
from dataclasses import replace

import pandas as pd
import pytest

from tmcore import Study
from tmcore.cleaning import clean
from tmcore.corpus import Pairs, load_corpus
from tmcore.corpus.benchmarks import find_benchmark
from tmcore.errors import InputError
from tmcore.locations import SAMPLE_FOLDER


def contents(corpus):
    """All that must survive a round trip, with NaN made comparable."""
    texts = {name: (pairs.source, pairs.target) for name, pairs in corpus.splits.items()}
    beside = corpus.systems, corpus.extra_references, corpus.labels
    scores = repr([corpus.own_scores, corpus.ratings])
    return corpus.name, corpus.description, corpus.source_lang, corpus.target_lang, texts, beside, scores


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def variants(corpus):
    size, output = len(corpus.test), corpus.systems["t5-small"]
    nothing = {"systems": {}, "labels": {}}
    with_gaps = [None, "Zweite Übersetzung", *[None] * (size - 2)]
    rated = [3.0, math.nan, 1.5, *[math.nan] * (size - 3)]
    return {
        "as it is": {},
        "odd names": {
            "name": 'a "b" \\ ü',
            "systems": {"../a/b": output, "A b": output[::-1], "a b": output, "gold": output, "test": output},
            "labels": {"my topic": corpus.labels["topic"]},
        },
        "blank ends": {"systems": {"short": [*output[:-3], "", "", ""]}, "extra_references": [with_gaps]},
        "tabs and quotes": {"train": Pairs(['"a\tb', "c\td"] * 5, ["e\tf", 'g"\th'] * 5)},
        "scores": {"own_scores": {"my metric": {"t5-small": rated}}, "lower_is_better": {"my metric": True}},
        "ratings": {
            "own_scores": {"human": {"t5-small": rated}},
            "ratings": {"human": {"t5-small": {"A": rated, "B": rated}}},
            "lower_is_better": {"human": False},
        },
        "unnamed languages": {"source_lang": "src", "target_lang": "tgt"},
        "no test set": {"test": Pairs([], []), **nothing},
        "no references": {"test": Pairs(corpus.test.source, [""] * size), **nothing},
        "no sources": {"test": Pairs([""] * size, corpus.test.target), "train": None, "dev": None},
    }


VARIANTS = variants(load_corpus(SAMPLE_FOLDER / "matched"))


@pytest.mark.parametrize("name", VARIANTS)
def test_the_folder_loads_as_the_new_study(matched, tmp_path, name):
    cleaned = clean(Study(replace(matched, **VARIANTS[name])))
    cleaned.write(tmp_path)
    loaded = load_corpus(tmp_path)
    assert contents(loaded) == contents(cleaned.study.corpus)
    assert loaded.lower_is_better == cleaned.study.corpus.lower_is_better
    assert not [reading for reading in loaded.roles if reading.role == "left out"]


def test_both_sides_may_be_in_one_language(matched, tmp_path):
    clean(Study(replace(matched, target_lang="en"))).write(tmp_path)
    assert load_corpus(tmp_path).test.target == matched.test.target


def test_an_output_that_is_added_later_is_found(matched, tmp_path):
    clean(Study(matched)).write(tmp_path)
    shutil.copy(tmp_path / "systems" / "t5-small.de", tmp_path / "systems" / "retrained.de")
    assert set(load_corpus(tmp_path).systems) == {*matched.systems, "retrained"}


def test_the_original_stays_as_it_is(sample_data, tmp_path):
    original = shutil.copytree(sample_data / "mismatched", tmp_path / "original")
    study, before = Study.load(original), snapshot(original)
    cleaned = clean(study, resplit=True)
    for folder in original, original / "systems":
        with pytest.raises(InputError, match="holds files of the original"):
            cleaned.write(folder, force=True)
    assert snapshot(original) == before
    cleaned.write(original / "cleaned")
    assert contents(load_corpus(original)) == contents(study.corpus)


def test_writing_again_removes_old_outputs_but_spares_edits(mismatched, tmp_path):
    clean(Study(mismatched)).write(tmp_path)
    resplit = clean(Study(mismatched), resplit=True)
    resplit.write(tmp_path)
    assert not (tmp_path / "systems").exists()
    (tmp_path / "train.de").write_text("mine")
    with pytest.raises(InputError, match="was edited"):
        resplit.write(tmp_path)


def test_a_folder_with_other_data_is_refused(mismatched, tmp_path):
    """The new study would take that output for its own."""
    (tmp_path / "systems").mkdir()
    (tmp_path / "systems" / "old.de").write_text("Satz\n" * len(mismatched.test))
    with pytest.raises(InputError, match="holds systems/old"):
        clean(Study(mismatched), resplit=True).write(tmp_path)


@pytest.mark.slow
def test_the_command_prints_before_and_after(tmlens, sample_data, tmp_path):
    (tmp_path / "rules.tsv").write_text("ß\tss\n", encoding="utf-8")
    study, out = sample_data / "mismatched", tmp_path / "out"
    done = tmlens("clean", study, "--out", out, "--resplit", "--replace", tmp_path / "rules.tsv")
    rows = [line.split() for line in done.stdout.splitlines()]
    assert ["the", "splits", "mismatched", "matched"] in rows and ["train", "lines", "500", "500"] in rows
    assert "chrF before" in done.stdout and "ß" not in (out / "train.de").read_text(encoding="utf-8")
    assert set(pd.read_csv(out / "CHANGES.csv")["repair"]) == {"replace", "resplit"}
    assert "Choose a repair" in tmlens("clean", study, "--out", out, fails=True).stderr


def test_fr_mos_realigned(real_data):
    directions = find_benchmark(real_data / "mafand" / "benchmark.toml").directions
    study = Study(next(each for each in directions if each.name == "fr-mos").load())
    cleaned = clean(study, realign=True)
    assert cleaned.summary().set_index("what").loc["misaligned systems"].tolist() == ["12 of 16", "0 of 16"]
    assert cleaned.scores()["chrF after"].max() == pytest.approx(27.6, abs=0.25)


def test_es_tar_resplit(real_data):
    new = clean(Study.load(real_data / "es-tar", "es", "tar"), resplit=True).study
    assert new.sizes()["pairs"].tolist() == [14_720, 995, 1003]
    assert new.leaks().empty and new.verdict().verdict == "matched"
