from dataclasses import replace
from itertools import product

import numpy as np
import pytest
import sacrebleu

from tmcore import Study, TMLensError, plots
from tmcore.catalogue import ANALYSES
from tmcore.catalogue.baselines import zero_bleu
from tmcore.corpus import Pairs


def score_of(study, name, metric="chrf"):
    return study.corpus_scores(metric, [name])[0]


def test_train_wins_a_tie_with_dev_and_matches_keep_their_place(make_study):
    study = make_study(
        [("red door", "x")],
        [("cup", "Tasse"), ("red door", "train"), ("red door", "train")],
        [("red door", "dev")],
    )
    assert [study.output(tm) for tm in study.tms] == [["dev"], ["train"], ["train"]]
    assert study.matches(1, "TM (all)")[["split", "line"]].to_numpy().tolist() == [["train", 2], ["dev", 1]]


def test_no_match_is_an_empty_output(make_study):
    test, train = [("zzz", "a"), ("red cup", "b")], [("red door", "rote Tür")]
    assert make_study(test, train).output("TM (train)") == ["", "rote Tür"]
    assert make_study(test, train, settings={"threshold": 80}).output("TM (train)") == ["", ""]


def test_corpus_scores_are_not_means(make_study):
    study = make_study([("1", "red door"), ("2", "blue cup")], systems={"mt": ["red door", "zzz"]})
    assert score_of(study, "mt") == pytest.approx(54.73, abs=0.005)


def test_zero_bleu_comes_with_its_reason(make_study):
    study = make_study([("Gute Nacht", "Good night")], systems={"mt": ["Good night"]})
    assert (score_of(study, "mt", "bleu"), score_of(study, "mt")) == (0, 100)
    assert "under 4 tokens" in zero_bleu(study)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lang", "text"), [("zh-CN", "我今天很高兴"), ("th", "วันนี้ฉันมีความสุข"), ("ko", "나는 오늘 행복하다")]
)
def test_the_tokeniser_follows_each_sides_language(make_study, lang, text):
    pairs = [("I am happy today", text)]
    study = make_study(pairs, pairs, settings={"match": "bleu"}, target_lang=lang)
    assert score_of(study, "TM (train)", "bleu") == pytest.approx(100)
    assert "tok:13a" in study.signatures()["match"] and "tok:13a" not in study.signatures()["oracle"]
    assert study.groups("match")["group"].tolist() == ["100"]


def test_groups_have_sacrebleus_corpus_scores(sample):
    for by in "length", "match", "label:topic":
        groups = sample.groups(by)["group"]
        for row in sample.slices(by, "bleu").query("name == 't5-small'").itertuples():
            lines = np.flatnonzero(groups == row.group)
            output, reference = (
                [text[i] for i in lines] for text in (sample.output(row.name), sample.references[0])
            )
            assert (row.sentences, row.score) == (
                len(lines),
                sacrebleu.corpus_bleu(output, [reference]).score,
            )


@pytest.mark.parametrize(
    ("edges", "expected"),
    [
        (None, ["<10", "10–20", "10–20", ">20"]),
        ([10], ["<10", "≥10", "≥10", "≥10"]),
        ([20, 9, 21], ["9–20", "9–20", "9–20", "21"]),
    ],
)
def test_length_edges(make_study, edges, expected):
    study = make_study([("w " * n, "x") for n in (9, 10, 20, 21)], systems={"mt": ["x"] * 4})
    assert study.groups(edges=edges)["group"].tolist() == expected


def test_unspaced_sources_are_measured_in_characters(make_study):
    study = make_study([("語" * 5, "x"), ("語" * 50, "x")], systems={"mt": ["x"] * 2})
    assert study.groups()["group"].tolist() == ["<20", ">40"]


@pytest.mark.slow
def test_gains_follow_the_direction_of_the_metric(make_study):
    study = make_study(
        [("a", "x y"), ("a", "p q"), ("a", "x y")], [("a", "x y")], systems={"mt": ["x y", "p q", "z"]}
    )
    for metric, sign in ("chrf", 1), ("ter", -1):
        gains = study.gains(metric=metric)
        assert np.sign(gains["MT minus TM"]).tolist() == [0, sign, -sign]
        assert gains["MT at least as good"].tolist() == [True, True, False]
        assert study.head_to_head(metric).iloc[0, 2:].tolist() == [1, 1, 1]


def test_leaks_and_scores_without_them(make_study):
    long = "the last train to the airport leaves at midnight"
    test = [("one two", "eins zwei"), ("three", "drei"), (long, "Zug"), ("fresh", "frisch")]
    study = make_study(
        test, [test[0], ("three", "3")], [(f"{long}!", "Bahn")], systems={"mt": ["eins zwei", "x", "x", "x"]}
    )
    assert study.leaks()["kind"].tolist() == ["same pair", "same source", "near duplicate"]
    row = study.scores_without_leaks().set_index("name").loc["mt"]
    assert row["with leaks"] > 0 == row["without leaks"]


def test_cross_validation_finds_a_real_gain_and_no_false_one(sample):
    tm, reference = sample.output("TM (all)"), sample.references[0]
    close = sample.match_scores("TM (all)") >= 50
    systems = {
        "fails on close matches": np.where(close, "zzz", reference).tolist(),
        "perfect": reference,
        "same": tm,
    }
    table = Study(replace(sample.corpus, systems=systems)).hybrid("TM (all)").set_index("system")
    assert (
        table.loc["fails on close matches", "threshold"] == 50
        and table.loc["fails on close matches", "low"] > 0
    )
    assert table.loc[["perfect", "same"], "gain"].tolist() == [0, 0]


def test_a_threshold_that_fits_one_sentence_is_not_credited(make_study):
    test = [("red door", "rote Tür"), *[(f"door {i}", "Nummer") for i in range(19)]]
    study = make_study(test, [test[0]], systems={"mt": ["zzz", *["Nummer"] * 19]})
    assert study.hybrid_curve()["score"].max() == 100
    assert study.hybrid()["gain"].tolist() == [0]


def test_coverage_equals_a_thresholded_study(sample):
    row = sample.coverage().query("name == 'TM (train)' and threshold == 50").iloc[0]
    kept = [
        (o, r)
        for o, r in zip(
            sample.with_settings(threshold=50).output("TM (train)"), sample.references[0], strict=True
        )
        if o
    ]
    output, reference = zip(*kept, strict=True)
    assert (row["sentences"], row["score"]) == (len(kept), sacrebleu.corpus_chrf(output, [reference]).score)


def test_words_by_training_frequency(make_study):
    study = make_study(
        [("s", "Ko’lá new new often.")], [("s", "often ko’lá, often")], systems={"mt": ["new often often"]}
    )
    rows = study.word_accuracy(["mt"])[["group", "words", "score"]].to_numpy().tolist()
    assert rows == [["unseen", 2, 50], ["1", 1, 0], ["2–4", 1, 100]]
    assert study.unseen_words().iloc[-1, 2:].tolist() == [50, pytest.approx(100 / 3), "new"]
    better = study.ngram_differences().groupby("better in")["n-gram"].apply(set).to_dict()
    assert better == {"mt": {"new", "new often"}, "TM (train)": {"ko’lá"}}


def test_own_scores_are_one_more_metric(make_study):
    scores = {"comet": {"a": [0.9, 0.7], "b": [0.1, 0.3]}}
    study = make_study(
        [("s", "t")] * 2, [("s", "t")], systems={"a": ["x"] * 2, "b": ["x"] * 2}, own_scores=scores
    )
    assert study.scores(["comet"])["comet"].tolist() == pytest.approx([np.nan, np.nan, 0.8, 0.2], nan_ok=True)
    assert study.comparisons("comet", "b")["delta"].tolist() == pytest.approx([0.6])
    assert study.comparisons("comet")["verdict"].tolist() == ["no score"] * 2


def test_own_scores_never_replace_a_built_in_metric(make_study):
    study = make_study(
        [("s", "t")], systems={"a": ["t"]}, own_scores={"chrf": {"a": [0.5]}, "bleu": {"a": [2.0]}}
    )
    assert study.scores(["chrf", "chrf (own)"]).iloc[0, 2:].tolist() == [100, 0.5, 1]


def test_verdicts_name_the_odd_split_or_side(sample, sample_data):
    corpus, other = sample.corpus, Study.load(sample_data / "mismatched").corpus.train
    respelled = Pairs(
        corpus.train.source, [text.replace("e", "ë").replace("n", "ŋ") for text in corpus.train.target]
    )
    cases = {
        "as close to dev": {},
        "domain": {"train": other},
        "mainly on the target side": {"train": respelled},
        "Dev is the odd one out": {"dev": other},
        "Test is the odd one out": {"test": other, "systems": {}, "labels": {}},
        "too few": {"dev": Pairs(corpus.dev.source[:20], corpus.dev.target[:20])},
        "no dev": {"dev": None},
    }
    for phrase, changes in cases.items():
        assert phrase in Study(replace(corpus, **changes)).verdict().explanation


def test_where_train_misleads(make_study):
    study = make_study(
        [("red door", "rote Tür"), ("cup", "Tasse")],
        [("red door", "zzz"), ("cup", "Tasse")],
        [("red doors", "rote Türen")],
    )
    assert study.false_friends()["line"].tolist() == [1]


@pytest.mark.slow
@pytest.mark.parametrize(("train", "dev", "systems"), list(product([0, 1], [0, 1], [0, 1, 2]))[1:])
@pytest.mark.parametrize("text", ["", "a b"])
def test_a_partial_study_gives_each_result_or_says_what_it_needs(make_study, train, dev, systems, text):
    pairs = [(text, text)]
    study = make_study(
        pairs, pairs * train or None, pairs * dev or None, systems={f"{i}": [text] for i in range(systems)}
    )
    assert len(study.scores()) == systems + 2 * (train + dev + train * dev)
    for make in (
        *(getattr(Study, name.replace("-", "_")) for name in ANALYSES),
        *(each.result for each in ANALYSES.values()),
        *(getattr(plots, name) for name in plots.__all__ if "factor" not in name),
    ):
        try:
            make(study)
        except TMLensError as error:
            assert "needs" in str(error), make


def test_names_and_sentences_stay_text_in_figures(make_study):
    names = ["<b>x</b>", "%{y} $a$", "1", "10"]
    study = make_study([("<a href='x'>s</a>", "t")], [("s", "t")], systems={name: ["t"] for name in names})
    bars = plots.baselines(study)
    assert bars.layout.yaxis.type == "category" and "&lt;b&gt;x&lt;/b&gt;" in bars.data[0].y
    assert list(plots.gains(study).data[0].text) == ["&lt;a href='x'&gt;s&lt;/a&gt;"]
    assert plots.gains(study, with_text=False).data[0].text is None
    assert not any("%{y} $" in str(trace.hovertemplate) for trace in plots.slices(study).data)
