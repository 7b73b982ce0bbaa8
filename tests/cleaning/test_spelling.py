from dataclasses import replace

import pytest

from tmcore import Study
from tmcore.cleaning import Spelling, clean, read_spelling
from tmcore.corpus import Corpus, Pairs
from tmcore.corpus.sources import in_memory
from tmcore.errors import InputError

RULES = {"ŕ": "l", "'": "’"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", "ŕ\tl\n'\t’\n".encode()),
        ("a.txt", "from\tto\r\nŕ\tl\tmy remark\r\n\r\n'\t’".encode("utf-16")),
        ("a.txt", "# Norogachi spelling\nŕ l\nU+0027  U+2019\n".encode()),
        ("a.csv", 'Old,New\r\nŕ,l\r\n"\'",’\r\n,\r\n'.encode("utf-8-sig")),
        ("a.csv", "ŕ;l\n';’\n".encode()),
    ],
)
def test_a_table_reads_alike_however_it_was_saved(name, content):
    assert read_spelling(in_memory(name, content)) == RULES


def test_spaces_count_and_a_replacement_may_be_empty():
    assert read_spelling(in_memory("a.tsv", b" ,\t,\nh\t\n#\tno\n")) == {" ,": ",", "h": "", "#": "no"}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", b"a\tb\nc\n", "line 2: a rule needs"),
        ("a.tsv", b"\tb\n", "line 1: a rule needs"),
        ("a.tsv", b"a\tb\n\na\tc\n", "line 3: .a. already has another"),
        ("a.tsv", b"\n", "holds no rule"),
        ("a.xlsx", b"PK", "save the spelling table as CSV"),
    ],
)
def test_a_bad_table_is_refused_with_its_line(name, content, message):
    with pytest.raises(InputError, match=message):
        read_spelling(in_memory(name, content))


@pytest.mark.parametrize(
    ("rules", "before", "after"),
    [
        ({"r": "l", "l": "r"}, "rala Rala", "lara Rara"),
        ({"c": "k", "ch": "č"}, "chaca", "čaka"),
        ({".": "\\1", "(": ""}, "a.(b", "a\\1b"),
        ({"a": "e"}, "aá", "eá"),
        ({"a\u0301": "aa"}, "má", "maa"),
        ({"\u0301": "", "\u0300": ""}, "ọ̀rọ̀ wá ñ", "ọrọ wa ñ"),
        ({"'": "\u0301"}, "a'", "á"),
    ],
)
def test_rules_apply_once_and_longest_first(rules, before, after):
    corpus = Corpus("c", "en", "yo", Pairs([before], [before]))
    assert clean(Study(corpus), spelling=Spelling(rules)).study.corpus.test == Pairs([before], [after])


def test_the_side_and_places_say_what_is_respelt():
    one = Pairs(["a"], ["a"])
    corpus = Corpus(
        "c", "en", "de", Pairs(["a", "a"], ["a", "c"]), one, one, {"s": ["a", "a"]}, [[None, "a"]]
    )

    def changed(*where):
        cleaned = clean(Study(corpus), spelling=Spelling({"a": "b", "q": "k"}, *where))
        assert "Never found: “q”." in cleaned.notes
        return [f"{place} {line}" for place, line in cleaned.changes[["where", "line"]].to_numpy()]

    assert changed() == ["train target 1", "dev target 1", "test target 1", "reference 2 2", "s 1", "s 2"]
    assert changed("target", ["train"]) == ["train target 1"]
    assert changed("source", ["dev", "systems"]) == ["dev source 1"]


def test_a_repair_that_does_harm_says_so(matched):
    study = Study(replace(matched, systems={"only": matched.systems["t5-small"]}))
    cleaned = clean(study, spelling=Spelling({"e": "ë"}, places=["systems"]))
    loss = -cleaned.scores().set_index("name").loc["only", "chrF change"]
    assert loss > 10 and f"The repairs cost only up to {loss:.1f} chrF." in cleaned.notes
