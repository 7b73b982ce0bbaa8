from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

from tmcore.analysis.highlights import highlighted_html, highlights

TEXTS = st.text("ab .猫犬\u0301")
WORDS = st.lists(st.sampled_from(["cat", "dog", "fish", "owl", "猫"]), max_size=8)


def marked(text, against):
    return [(piece, kind) for piece, kind in highlights(text, against) if kind != "same"]


@pytest.mark.parametrize(
    ("text", "against", "expected"),
    [
        ("the cat sat", "the big black cat sat", [("big black", "dropped")]),
        ("the big black cat sat", "the cat sat", [("big black", "added")]),
        ("today the cat sat", "the cat sat today", [("today", "moved")]),
        ("the green doors", "the big door", [("green", "added"), ("s", "added"), ("big", "dropped")]),
        ("我喜欢猫", "我非常非常很喜欢猫", [("非常非常很", "dropped")]),
        ("a’lá", "ga’lá", [("g", "dropped")]),
        ("किताबें", "किताबों", [("बों", "dropped"), ("बें", "added")]),  # a vowel sign stays on its letter
        ("الكتاب", "الكتب", [("الكتاب", "added"), ("الكتب", "dropped")]),  # joined letters stay joined
        ("", "all of it", [("all of it", "dropped")]),
    ],
)
def test_added_dropped_and_moved_are_told_apart(text, against, expected):
    assert sorted(marked(text, against)) == sorted(expected)


@given(TEXTS, TEXTS)
def test_the_pieces_give_back_the_text(text, against):
    assert "".join(piece for piece, kind in highlights(text, against) if kind != "dropped") == text
    assert marked(text, text) == []


@given(WORDS, WORDS)
def test_added_and_dropped_words_are_the_difference_of_the_two_bags(ours, theirs):
    pieces = highlights(" ".join(ours), " ".join(theirs))

    def words(wanted):
        return Counter(word for piece, kind in pieces if kind == wanted for word in piece.split())

    assert words("added") == Counter(ours) - Counter(theirs)
    assert words("dropped") == Counter(theirs) - Counter(ours)


def test_markup_in_either_text_stays_text():
    text = "<b>x</b> & y"
    page = html.fragment_fromstring(highlighted_html(text, '"><i>z'), create_parent=True)
    assert page.text_content() == text
    assert {element.tag for element in page.iterdescendants()} <= {"ins", "mark", "del"}
