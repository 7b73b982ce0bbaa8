import numpy as np
import pytest
from sacrebleu import sentence_chrf

from tmcore.analysis import word_sentences
from tmcore.analysis.sentence_list import Filters, SentenceList
from tmcore.analysis.text_search import matching
from tmcore.analysis.view import View

TEST = [
    ("el método nuevo", "a’lí ko"),
    ("uno dos tres cuatro cinco seis", "bilé okuá baikiá"),
    ("Hola", "kuira ba"),
    ("tengo 12 gatos", "12 misí"),
]
TRAIN = [("Hola", "kuira"), ("uno dos", "bilé okuá"), ("el método secreto", "iná")]
SYSTEMS = {
    "good": ["a’lí ko", "bilé okuá", "kuira ba", "misí"],
    "bad": ["zzz", "bilé okuá baikiá", "ba ba ba ba ba", "12 misí"],
    "folded": ["hidden"] * 4,
}


@pytest.fixture
def study(make_study):
    study = make_study(TEST, TRAIN, systems=SYSTEMS, labels={"topic": ["a", "b", "a", "c"]})
    study.annotations.starred.add(3)
    study.annotations.notes[2] = "Ask María"
    return study


def lines(study, order="line", metric="chrf", among=None, **filters):
    sentences = SentenceList(View.resolve(study, metric), ("good", "bad"))
    return study.lines[sentences.rows(order, Filters(**filters), among)].tolist()


@pytest.mark.parametrize(
    ("text", "query", "loosely", "exactly"),
    [
        ("a’lí ko", "a'lí", True, False),
        ("el método", "METODO", True, False),
        ("el me\u0301todo", "método", True, True),
        ("كَتَبَ", "كتب", True, False),
        ("Straße", "strasse", True, False),
        ("किताब", "कताब", False, False),
        ("がっこう", "か", False, False),
        ("a (b", "(b", True, True),
    ],
)
def test_search_ignores_accents_and_apostrophes_unless_asked(text, query, loosely, exactly):
    assert [matching([text], query, exact)[0] for exact in (False, True)] == [loosely, exactly]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"text": "a'li"}, [1]),
        ({"text": "a'li", "exact": True}, []),
        ({"text": "maria"}, [2]),
        ({"text": "secreto"}, [1, 4]),  # the match of both lines, which is shown
        ({"text": "hidden"}, []),  # a folded system is not
        ({"flags": ("loop", "number")}, [3, 4]),
        ({"labels": (("topic", ("a", "c")),)}, [1, 3, 4]),
        ({"length": (3, 5)}, [1, 4]),
        ({"match": (100, 100)}, [3]),
        ({"starred": True}, [3]),
        ({"noted": True}, [2]),
        ({"starred": True, "noted": True}, []),
    ],
)
def test_each_filter(study, filters, expected):
    assert lines(study, **filters) == expected


def test_the_largest_differences_come_first(study):
    def score(name, row):
        return sentence_chrf(SYSTEMS[name][row], [TEST[row][1]]).score

    lead = np.array([score("good", row) - score("bad", row) for row in range(4)])
    assert lines(study, "difference") == (np.argsort(-abs(lead)) + 1).tolist()
    assert lines(study, "second ahead") == (np.argsort(lead) + 1).tolist()
    assert lines(study, "first ahead", "ter")[0] == 3  # where the other's TER is highest


def test_given_lines_keep_their_order_and_leaked_ones_are_left_out(study):
    assert lines(study, "given", among=[4, 3, 1]) == [4, 3, 1]
    assert lines(study, among=[]) == []
    assert lines(study.with_settings(without_leaks=True), "given", among=[4, 3, 1]) == [4, 1]


def test_the_download_has_stars_notes_and_both_outputs(study):
    table = SentenceList(View.resolve(study), ("good", "bad")).table(np.array([2, 1]))
    assert table[["line", "starred", "note"]].to_numpy().tolist() == [[3, True, ""], [2, False, "Ask María"]]
    assert table["good minus bad"].tolist() == (table["good: chrF"] - table["bad: chrF"]).tolist()


def test_every_ngram_leads_to_its_sentences(make_study, sample):
    test = [("one", "我喜欢猫"), ("two", "他喜欢狗"), ("three", "欢喜")]
    systems = {"a": ["我喜欢猫", "他喜欢狗", ""], "b": ["", "", "欢喜"]}
    chinese = make_study(test, target_lang="zh", systems=systems)
    assert word_sentences.holding(chinese, "喜欢") == [1, 2]
    for study in chinese, sample:
        assert all(word_sentences.holding(study, ngram) for ngram in study.ngram_differences()["n-gram"])


def test_a_band_of_frequency_leads_to_the_lines_that_miss_its_words(study):
    assert word_sentences.missing_a_word(study, "good", "unseen") == [2, 4]
    assert word_sentences.missing_a_word(study, "bad", "1") == [3]
