"""Scores that the user brings."""

import math

import pytest

from tests.corpus.writers import workbook
from tmcore.corpus import AmbiguousRoles, load_corpus
from tmcore.corpus.loading import build_corpus, open_plan, with_files
from tmcore.corpus.sources import in_memory
from tmcore.errors import InputError

STUDY = {
    "test.en": "a\nb\nc\n",
    "test.de": "x\ny\nz\n",
    "systems/one.de": "1\n2\n3\n",
    "systems/two.de": "4\n5\n6\n",
}
RATINGS = (
    "score,rater,system,line\n80,ann,two,3\n60,bo,two,3\n10,ann,one,1\nNA,bo,one,2\n50,bo,TM (train),2\n"
)
MEANS = {"two": [None, None, 70], "one": [10, None, None], "TM (train)": [None, 50, None]}


def shown(by_name):
    return {
        name: [None if math.isnan(score) else score for score in scores] for name, scores in by_name.items()
    }


def scores_in(write, name, content, system=""):
    file = write({name: content}, "scores") / name
    return shown(load_corpus(write(STUDY), scores={"m": {system: file} if system else file}).own_scores["m"])


def test_ratings_in_any_order_and_of_some_lines(write):
    corpus = load_corpus(write(STUDY | {"scores/human.csv": RATINGS}))
    assert shown(corpus.own_scores["human"]) == MEANS
    assert shown(corpus.ratings["human"]["two"]) == {"ann": [None, None, 80], "bo": [None, None, 60]}
    assert (
        scores_in(write, "a.xlsx", workbook({"a": [row.split(",") for row in RATINGS.split("\n")]})) == MEANS
    )
    assert scores_in(write, "a.txt", RATINGS.replace(",", "\t"), "two") == {"two": MEANS["two"]}


def test_a_table_of_ratings_that_is_added_says_what_it_is(write):
    inputs, plan = open_plan(write(STUDY))
    plan = with_files(inputs, plan, [in_memory("human.csv", RATINGS.encode())])
    assert shown(build_corpus(inputs, plan).own_scores["human"]) == MEANS


def test_what_comet_prints(write):
    lines = [
        f"out/{name}.de\tSegment {n}\tscore: 0.{n}{at}"
        for n in range(3)
        for at, name in enumerate(["one", "two"])
    ]
    printed = "\n".join(["Predicting DataLoader 0: 100%", *lines, "out/one.de\tscore: 0.1000"])
    assert scores_in(write, "a.txt", printed) == {"one": [0, 0.1, 0.2], "two": [0.01, 0.11, 0.21]}
    assert scores_in(write, "a.txt", printed, "two") == {"two": [0.01, 0.11, 0.21]}


def test_what_comet_writes_as_json(write):
    rows = ", ".join(f'{{"src": "{source}", "mt": "x", "COMET": 0.{n}}}' for n, source in enumerate("abc"))
    assert scores_in(write, "a.json", f'{{"one.de": [{rows}]}}', "one") == {"one": [0, 0.1, 0.2]}
    both = f'{{"one.de": [{rows}], "two.de": [{rows.replace("0.", "1.")}]}}'
    assert scores_in(write, "a.json", both) == {"one": [0, 0.1, 0.2], "two": [1, 1.1, 1.2]}


@pytest.mark.parametrize("unrated", ["", "NA", "n/a", "nan", "None", " "])
def test_an_unrated_line(write, unrated):
    assert scores_in(write, "a.txt", f"1\n{unrated}\n0,5\n", "one") == {"one": [1, None, 0.5]}
    assert scores_in(write, "a.txt", f"1\n2\n{unrated}\n", "one") == {"one": [1, 2, None]}
    assert scores_in(write, "a.csv", f"score\n1\n2\n{unrated}\n", "one") == {"one": [1, 2, None]}


def test_ratings_by_the_ids_of_the_test_set(write):
    files = {"test.csv": "id,source,target,mt\nk,a,x,1\nm,b,y,2\nn,c,z,3\n"}
    corpus = load_corpus(write(files | {"scores/human.csv": "id,system,score\nn,mt,30\nk,mt,10\n"}))
    assert shown(corpus.own_scores["human"]) == {"mt": [10, None, 30]}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("line,system,score\n0,one,5\n", "line 2: '0' is no test line. They run from 1 to 3"),
        ("line,system,score\n4,one,5\n", "'4' is no test line"),
        ("line,system,score\n1,one,good\n", "line 2: 'good' is not a number"),
        ("line,system,score\n1,,5\n", "a score with no system"),
        ("line,system,score\n1,three,5\n", "scores three.*one, two"),
        ("line,score\n1,5\n", "scores no named system"),
        ("line,system,fluency,adequacy\n1,one,5,4\n", "does not tell which column"),
    ],
)
def test_a_wrong_table_is_explained(write, content, message):
    with pytest.raises(InputError, match=message):
        scores_in(write, "a.csv", content)


def test_scores_for_an_unknown_system_are_reported(write):
    corpus = load_corpus(write(STUDY | {"scores/human.csv": RATINGS + "5,bo,three,1\n"}))
    assert ["three" in note.detail for note in corpus.notes if note.kind == "unused"] == [True]


@pytest.mark.parametrize(
    ("metric", "score", "lower"),
    [("human", 1, False), ("COMET-22", 1, False), ("MetricX", 1, True), ("metricx", -1, False)],
)
def test_a_known_direction(write, metric, score, lower):
    assert (
        load_corpus(write(STUDY | {f"scores/{metric}/one.txt": f"{score}\n" * 3})).is_lower_better(metric)
        == lower
    )


@pytest.mark.parametrize(
    ("metric", "score", "guess"), [("mqm", 1, True), ("mqm", -1, False), ("mine", 1, False)]
)
def test_an_unknown_direction_is_asked_for_when_it_matters(write, metric, score, guess):
    folder = write(STUDY | {f"scores/{metric}/one.txt": f"{score}\n" * 3})
    corpus = load_corpus(folder)
    with pytest.raises(AmbiguousRoles, match=f"Are lower or higher {metric} scores better"):
        corpus.is_lower_better(metric)
    assert load_corpus(folder, accept_guess=True).is_lower_better(metric) == guess
    assert load_corpus(folder, lower_is_better=[metric]).is_lower_better(metric)
    write({"study.toml": f'higher_is_better = ["{metric}"]'})
    assert not load_corpus(folder).is_lower_better(metric)


@pytest.mark.parametrize(("ids", "expected"), [("20", [1, None, 3]), ("31", [1, None, 3]), ("21", None)])
def test_segment_numbers_count_only_where_they_show_their_start(write, ids, expected):
    content = f"system,seg_id,score\none,{ids[0]},3\none,{ids[1]},1\n"
    if expected:
        assert scores_in(write, "a.csv", content) == {"one": expected}
    else:
        with pytest.raises(InputError, match="needs a column named line"):
            scores_in(write, "a.csv", content)
