from dataclasses import replace

import numpy as np
import pytest
from sacrebleu import CHRF

from tmcore import Study
from tmcore.analysis import controls
from tmcore.analysis.verdict import verdict_without_leaks
from tmcore.catalogue import entries
from tmcore.catalogue.mismatch import data_match
from tmcore.corpus import Corpus, Pairs
from tmcore.corpus.benchmarks import find_benchmark

NO_OUTPUTS = {"systems": {}, "labels": {}}


def blank(pairs):
    return Pairs([""] * len(pairs), [""] * len(pairs))


def head(pairs, count):
    return Pairs(pairs.source[:count], pairs.target[:count])


def joined(*splits):
    return Pairs(
        *([text for pairs in splits for text in getattr(pairs, side)] for side in ("source", "target"))
    )


def unfinished(corpus):
    """The study at each stage before it is whole."""
    return {
        "no test set": replace(corpus, test=Pairs([], []), **NO_OUTPUTS),
        "no references": replace(
            corpus, test=Pairs(corpus.test.source, blank(corpus.test).target), **NO_OUTPUTS
        ),
        "no dev": replace(corpus, dev=None),
        "an empty dev": replace(corpus, dev=blank(corpus.dev)),
    }


@pytest.mark.parametrize("stage", ["no test set", "no references", "no dev", "an empty dev"])
def test_the_verdict_is_given_for_whatever_splits_there_are(matched, mismatched, stage):
    assert Study(unfinished(matched.corpus)[stage]).verdict().verdict == "matched"
    assert Study(unfinished(mismatched.corpus)[stage]).verdict().verdict == "mismatched"


@pytest.mark.parametrize("stage", ["no test set", "no references", "no dev"])
def test_a_difference_in_spelling_is_placed_on_its_side(respelt, stage):
    found = Study(unfinished(respelt.corpus)[stage]).verdict()
    assert (found.verdict, found.side) == ("mismatched", "target") and "spelling" in found.explanation


def test_an_empty_dev_set_is_named(mismatched):
    assert (
        "The dev split is empty" in Study(unfinished(mismatched.corpus)["an empty dev"]).verdict().explanation
    )


@pytest.mark.slow
@pytest.mark.parametrize("stage", ["no test set", "no references"])
def test_an_organiser_gets_the_leaks_the_map_and_what_differs(mismatched, stage):
    corpus = unfinished(mismatched.corpus)[stage]
    study = Study(replace(corpus, train=joined(corpus.train, head(corpus.dev, 3))))
    results = {entry.name: entry.result() for entry in entries(study)}
    assert {"map", "control", "differences", "train-stretches", "typical-sentence"} <= results.keys()
    assert results["dev-leaks"].table["line"].tolist() == [1, 2, 3]
    assert set(study.map("target")["split"]) == {"train", "dev"}
    assert set(study.map("source")["split"]) == set(corpus.splits)
    assert all(result.figure().data for result in results.values() if result.draw)


def test_the_gap_is_that_of_sacrebleu(mismatched):
    """With train and dev of one size, every sample of train is all of it."""
    corpus = mismatched.corpus
    test, train, dev = head(corpus.test, 12), head(corpus.train, 15), head(corpus.dev, 15)
    table = Study(Corpus("small", "en", "de", test, train, dev)).control().set_index(["control", "side"])

    def mean_best(queries, memory):
        return np.mean(
            [max(CHRF().sentence_score(entry, [query]).score for entry in memory) for query in queries]
        )

    in_train = mean_best(test.target, train.target)
    assert table.loc[(controls.DEV_CONTROL, "target"), "gap"] == pytest.approx(
        mean_best(test.target, dev.target) - in_train
    )
    assert table.loc[(controls.TEST_CONTROL, "target"), "gap"] == pytest.approx(
        in_train - mean_best(dev.target, train.target)
    )


def test_both_directions_share_the_searches(matched, monkeypatch):
    gaps = matched.control().set_index(["control", "side"])["gap"]
    monkeypatch.delattr(controls, "search")
    turned = Study(matched.corpus.swapped(), results=matched.results).control().set_index(["control", "side"])
    assert turned["gap"][controls.DEV_CONTROL, "source"] == gaps[controls.DEV_CONTROL, "target"]


def test_a_mismatch_that_only_leaks_make_is_told_as_such(matched, mismatched):
    corpus = matched.corpus
    leaked = Pairs(corpus.test.source[::6], corpus.test.target[::6])
    leaky = Study(replace(corpus, dev=joined(corpus.dev, leaked)))
    assert (leaky.verdict().verdict, verdict_without_leaks(leaky).verdict) == ("mismatched", "matched")
    assert f"without the {len(leaky.leaks())} test lines" in data_match(leaky)
    assert leaky.with_settings(without_leaks=True).verdict() == verdict_without_leaks(leaky)
    assert "leak" not in data_match(mismatched)


def test_the_typical_sentence_stands_beside_its_best_matches(mismatched):
    table = mismatched.typical_sentence().query("side == 'target'").set_index("split")
    sentence = table.loc["test", "sentence"]
    assert sentence == mismatched.corpus.test.target[table.loc["test", "line"] - 1]
    for split in "dev", "train":
        scores = [
            CHRF().sentence_score(each, [sentence]).score for each in mismatched.corpus.splits[split].target
        ]
        assert table.loc[split, ["line", "match score"]].tolist() == pytest.approx(
            [np.argmax(scores) + 1, max(scores)]
        )


def test_zul_en_is_mismatched_only_by_its_leak(real_data):
    directions = find_benchmark(real_data / "mafand" / "benchmark.toml").directions
    study = Study(next(each for each in directions if each.name == "zul-en").load())
    assert (study.verdict().verdict, verdict_without_leaks(study).verdict) == ("mismatched", "matched")
