import math
import random
from collections import Counter
from dataclasses import replace

import pytest
from rapidfuzz.fuzz import ratio
from sacrebleu import CHRF

from tmcore import Settings, Study
from tmcore.cleaning import clean
from tmcore.corpus import Corpus, Pairs
from tmcore.errors import InputError

NO_TEST = {"test": Pairs([], []), "systems": {}, "labels": {}}


def pairs_of(pairs):
    return list(zip(pairs.source, pairs.target, strict=True))


def as_pairs(rows):
    return Pairs(*map(list, zip(*rows, strict=True)))


def is_near(pair, others):
    """By sacrebleu, on either side."""
    return any(
        CHRF().sentence_score(pair[side], [other[side]]).score >= 90
        for other in others
        for side in (0, 1)
        if ratio(pair[side], other[side]) > 70  # only to save time
    )


@pytest.fixture
def leaky(matched):
    """Train holds test line 1 forty times with small changes, and line 2's reference. Dev holds line 3."""
    test = pairs_of(matched.test)
    first = max(test, key=lambda pair: len(pair[0]))
    copies = [(f"{first[0]}{number}", f"Text {number}") for number in range(40)]
    train = [*pairs_of(matched.train), *copies, ("Something else entirely.", test[1][1])]
    return replace(matched, train=as_pairs(train), dev=as_pairs([test[2], *pairs_of(matched.dev)]))


@pytest.mark.slow
def test_every_leaking_pair_goes_and_no_other(leaky):
    cleaned = clean(Study(leaky), drop_leaks=True)
    test = pairs_of(leaky.test)
    for split in "train", "dev":
        expected = [pair for pair in pairs_of(leaky.splits[split]) if not is_near(pair, test)]
        assert pairs_of(cleaned.study.corpus.splits[split]) == expected
    assert cleaned.study.leaks().empty and cleaned.study.corpus.test == leaky.test
    dropped = cleaned.changes["where"].value_counts()
    assert dropped["train"] >= 41 and dropped["dev"] >= 1
    assert cleaned.summary().set_index("what").loc["test lines that leak"].tolist() == [
        str(len(Study(leaky).leaks())),
        "0",
    ]


def test_dropping_leaks_does_not_clear_the_systems(leaky):
    cleaned = clean(Study(leaky), drop_leaks=True)
    assert any("does not clear a system" in note for note in cleaned.notes)
    assert "may have been trained on the leaking pairs" in cleaned.study.corpus.description


def test_the_setting_without_leaks_cuts_no_test_line_from_the_new_study(leaky):
    cleaned = clean(Study(leaky, Settings(without_leaks=True)), drop_duplicates=True)
    assert cleaned.study.corpus.test == leaky.test


def test_before_there_is_a_test_set_train_loses_what_dev_leaks_from(matched):
    train = as_pairs([*pairs_of(matched.train), pairs_of(matched.dev)[5]])
    cleaned = clean(Study(replace(matched, train=train, **NO_TEST)), drop_leaks=True)
    assert cleaned.changes[["where", "line"]].to_numpy().tolist() == [["train", len(train)]]
    assert cleaned.summary().set_index("what").loc["dev lines that leak"].tolist() == ["1", "0"]
    assert cleaned.scores().empty


def test_duplicates_go_but_other_translations_stay():
    train = as_pairs([("a", "x"), ("a", "y"), ("a", "x"), ("b", "z")])
    corpus = Corpus("c", "en", "de", as_pairs([("t", "u")] * 2), train, as_pairs([("b", "z"), ("b", "z")]))
    cleaned = clean(Study(corpus), drop_duplicates=True)
    assert list(map(pairs_of, cleaned.study.corpus.splits.values())) == [
        [("a", "x"), ("a", "y")],
        [("b", "z")],
        [("t", "u")] * 2,
    ]
    assert cleaned.changes[["where", "line", "change"]].to_numpy().tolist() == [
        ["dev", 2, "dropped: repeats dev line 1"],
        ["train", 3, "dropped: repeats train line 1"],
        ["train", 4, "dropped: repeats dev line 1"],
    ]


def test_a_split_is_never_emptied(matched):
    with pytest.raises(InputError, match="Nothing would be left of dev"):
        clean(Study(replace(matched, dev=matched.test)), drop_leaks=True)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_resplitting_keeps_every_pair_and_the_sizes_and_leaks_nothing(matched, seed):
    pairs = pairs_of(matched.train)
    variants = [(f"{source} !", f"Andere {number}") for number, (source, _) in enumerate(pairs[:150])]
    variants += [(f"Other {number}", target) for number, (_, target) in enumerate(pairs[100:250])]
    train = [*pairs, *variants, *[("", "")] * 30]
    random.Random(seed).shuffle(train)
    corpus = replace(matched, train=as_pairs(train))
    new = clean(Study(corpus, Settings(seed=seed)), resplit=True).study.corpus

    before, after = ([pairs_of(pairs) for pairs in each.splits.values()] for each in (corpus, new))
    assert list(map(len, after)) == list(map(len, before))
    assert Counter(pair for split in after for pair in split) == Counter(
        pair for split in before for pair in split
    )
    train, dev, test = after
    assert not any(is_near(pair, train + dev) for pair in test)
    assert not any(is_near(pair, train) for pair in dev)
    assert ("", "") not in dev + test and not new.systems and not new.labels


@pytest.mark.parametrize("seed", range(3))
def test_resplitting_a_large_train_parts_no_chain_of_near_duplicates(seed):
    """Each link of a chain is near only the next, and the links alternate between the sides."""
    draw = random.Random(seed)

    def sentence():
        return "".join(draw.choices("abcdefghijklmnop", k=60))

    chains = []
    for _ in range(700):
        chain = [(sentence(), sentence())]
        for link in range(draw.choice([0, 0, 1, 2, 6])):
            source, target = chain[-1]
            chain.append(
                (source[3:] + "xyz", sentence()) if link % 3 else (sentence(), target + "longer tail")
            )
        chains.append(chain)
    pairs = [pair for chain in chains for pair in chain]
    corpus = Corpus("c", "en", "de", as_pairs(pairs[:300]), as_pairs(pairs[350:]), as_pairs(pairs[300:350]))
    new = clean(Study(corpus, Settings(seed=seed)), resplit=True).study.corpus
    split_of = {pair: split for split, pairs in new.splits.items() for pair in pairs_of(pairs)}
    assert (len(new.test), len(new.dev)) == (300, 50)
    assert all(len({split_of[pair] for pair in chain}) == 1 for chain in chains)
    assert any(len(chain) > 1 and split_of[chain[0]] == "test" for chain in chains)


def test_resplitting_is_seeded_lists_its_moves_and_mends_a_mismatch(mismatched):
    cleaned = clean(Study(mismatched), resplit=True)
    assert cleaned.summary().set_index("what").loc["the splits"].tolist() == ["mismatched", "matched"]
    assert clean(Study(mismatched), resplit=True).study.corpus == cleaned.study.corpus
    assert clean(Study(mismatched, Settings(seed=1)), resplit=True).study.corpus != cleaned.study.corpus
    for old_split, line, change in cleaned.changes[["where", "line", "change"]].itertuples(index=False):
        _, _, new_split, _, new_line = change.split()
        assert (
            cleaned.study.corpus.splits[new_split].source[int(new_line) - 1]
            == mismatched.splits[old_split].source[line - 1]
        )


def test_resplitting_leaves_test_sources_without_references_alone(matched):
    test = Pairs(matched.test.source, [""] * len(matched.test))
    new = clean(Study(replace(matched, test=test, systems={})), resplit=True).study.corpus
    assert new.test == test and new.dev != matched.dev and len(new.dev) == len(matched.dev)


def test_resplitting_refuses_pairs_that_cannot_be_parted():
    same = as_pairs([("the same sentence", "der gleiche Satz")] * 5)
    with pytest.raises(InputError, match="near-duplicates"):
        clean(Study(Corpus("c", "en", "de", same, same)), resplit=True)


def test_realigning_moves_slipped_lines_and_blanks_their_own_scores(matched):
    good = matched.systems["t5-small"]
    slipped = [*good[:80], *good[83:], "", "", ""]
    scores = {"human": {"slipped": [1.0] * len(good), "good": [2.0] * len(good)}}
    corpus = replace(matched, systems={"slipped": slipped, "good": good}, own_scores=scores)
    cleaned = clean(Study(corpus), realign=True)
    new = cleaned.study.corpus

    assert new.systems == {"slipped": [*good[:80], "", "", "", *good[83:]], "good": good}
    assert cleaned.changes["line"].tolist() == list(range(81, len(good) + 1))
    assert [math.isnan(score) for score in new.own_scores["human"]["slipped"]] == [
        row >= 80 for row in range(len(good))
    ]
    assert new.own_scores["human"]["good"] == scores["human"]["good"]
    assert cleaned.summary().set_index("what").loc["misaligned systems"].tolist() == ["1 of 2", "0 of 2"]
    after = cleaned.scores().set_index("name").loc["slipped", "chrF after"]
    assert after == pytest.approx(CHRF().corpus_score(new.systems["slipped"], [matched.test.target]).score)
    assert corpus.systems["slipped"] == [*good[:80], *good[83:], "", "", ""]


def test_an_output_for_another_test_set_is_not_wiped(matched, mismatched):
    other = mismatched.train.target[: len(matched.test)]
    cleaned = clean(Study(replace(matched, systems={"other": other})), realign=True)
    assert cleaned.study.corpus.systems == {"other": other} and cleaned.changes.empty


def test_train_and_dev_alone_are_matched_once_resplit(real_data):
    """Es-tar repeats many sentences, and those that go to dev are then only there."""
    corpus = Study.load(real_data / "es-tar").corpus
    early = Corpus("early", "es", "tar", Pairs([], []), corpus.train, corpus.dev)
    assert Study(early).verdict().verdict == "mismatched"
    assert clean(Study(early), resplit=True).study.verdict().verdict == "matched"
