from dataclasses import replace
from itertools import pairwise

import pytest

from tmcore import Study, plots
from tmcore.analysis import train_use, vocabulary
from tmcore.catalogue import ANALYSES
from tmcore.corpus import Corpus, Pairs
from tmcore.corpus.model import Part


@pytest.fixture(scope="module")
def two_files(matched, mismatched):
    """Train's first file is from another domain, and its second from the test set's."""
    other, own = mismatched.corpus.train, matched.corpus.train
    parts = Part("other.en", len(other)), Part("own.en", len(own))
    return Study(
        replace(matched.corpus, train=Pairs(other.source + own.source, other.target + own.target, parts))
    )


def test_each_match_is_counted_in_its_file_and_stretch(two_files):
    files = [two_files.matches(line, "TM (train)")["file"][0] for line in two_files.lines]
    table = two_files.train_files()
    assert table["matches"].tolist() == [files.count("other.en"), files.count("own.en")]
    stretches = two_files.train_stretches()
    assert stretches["matches"].sum() == len(files)
    assert stretches["first line"].tolist() == [1, *(stretches["last line"][:-1] + 1)]
    assert stretches["last line"].iloc[-1] == len(two_files.corpus.train)


def test_a_step_is_named_only_where_there_is_one(two_files, matched):
    assert "a line after the first 500 " in ANALYSES["train-files"].result(two_files).answer
    assert train_use.clearest_step(matched) is None


def test_the_first_60000_lines_of_de_hsb_are_matched_twice_as_often(real_data):
    step = train_use.clearest_step(Study.load(real_data / "de-hsb", "de", "hsb"))
    assert (step.line, step.before / step.after) == (60_000, pytest.approx(2.1, abs=0.1))


@pytest.mark.parametrize("unit", vocabulary.UNITS)
def test_each_telling_item_leads_to_its_sentences(mismatched, unit):
    table = mismatched.differences("target", unit)
    assert len(table)
    for item, split, example in table[["item", "frequent in", "example"]].itertuples(index=False):
        rows = vocabulary.rows_with(mismatched, split, "target", unit, item)
        assert mismatched.corpus.splits[split].target[rows[0]] == example


@pytest.mark.parametrize(
    ("sentence", "unit", "item", "marked"),
    [
        ("Ke kéke, ke.", "word", "ke", ["Ke", "ke"]),
        ("a’lí a'lí", "character", "’ U+2019", ["’"]),
        ("ọ̀rọ", "character", "̀ U+0300", ["ọ̀"]),
        ("京都は京都京", "word pair", "京都", ["京都", "京都"]),
    ],
)
def test_an_item_is_marked_where_it_stands(sentence, unit, item, marked):
    assert [sentence[start:end] for start, end in vocabulary.spans_of(sentence, unit, item)] == marked


def test_chinese_n_grams_have_no_spaces():
    test = Pairs(["a", "b"], ["我喜欢猫", "我喜欢狗"])
    study = Study(Corpus("c", "en", "zh", test, systems={"good": test.target, "bad": ["猫", "狗"]}))
    assert "我喜欢" in study.ngram_differences("good", "bad")["n-gram"].tolist()


def test_the_size_curve_has_round_ticks_far_apart(mismatched):
    ticks = plots.size_curve(mismatched).layout.xaxis.tickvals
    assert all(later >= 2 * earlier for earlier, later in pairwise(ticks))
