import random

import pytest

from tmcore.enrichment.alignment import LONGEST_ALIGNED
from tmcore.errors import InputError

pytestmark = pytest.mark.slow  # they need the enrich extra


@pytest.fixture
def linked(make_enricher, tmp_path):
    def make(pair, links, query):
        (tmp_path / "mine.align").write_text(links)
        return make_enricher([pair], [query], alignments=tmp_path / "mine.align")

    return make


def word_for_word_corpus():
    """The target swaps the second and third word, and NULL is an ordinary word."""
    draw = random.Random(1)
    vocabulary = ["NULL", *(f"w{number}" for number in range(40))]
    sources = [draw.sample(vocabulary, 6) for _ in range(600)]
    return [(" ".join(s), " ".join(f"T{s[i]}" for i in (0, 2, 1, 3, 4, 5))) for s in sources]


def test_fast_align_finds_the_true_links_and_is_repeatable(make_enricher):
    first, second = (make_enricher(word_for_word_corpus()).alignment for _ in range(2))
    right = (first.reshape(-1, 6, 2) == [[i, i + 1] for i in (0, 2, 1, 3, 4, 5)]).all(axis=2)
    assert right.mean() > 0.98
    assert (first == second).all()


def test_an_overlong_pair_is_retrieved_but_has_no_target_span(make_enricher):
    enricher = make_enricher([("a b" + " c" * LONGEST_ALIGNED, "x y")], ["a b"])
    assert enricher.lines(6, "test") == ["a b <tm-tgt> x y"]


@pytest.mark.parametrize(
    ("links", "marked", "ngram"),
    [
        ("0-0 1-3 2-1", "w <tm-span> x y z </tm-span>", " <tm-tgt> x y z"),
        ("0-0 2-2", "w x <tm-span> y </tm-span> z", " <tm-tgt> y"),
        ("0-0", "w x y z", ""),
        ("\n", "w x y z", ""),
    ],
)
def test_a_span_projects_to_the_shortest_span_with_all_its_links(linked, links, marked, ngram):
    enricher = linked(("a b c", "w x y z"), links, "b c")
    assert enricher.lines(6, "test") == [f"b c <tm-tgt> {marked}"]
    assert enricher.lines(4, "test") == [f"b c{ngram}"]


def test_own_links_number_whitespace_tokens_also_in_raw_text(linked):
    enricher = linked(("Yes, it's red.", "Oui, c'est rouge."), "0-0 1-1 2-2", "it's")
    assert enricher.lines(4, "test") == ["it's <tm-tgt> c'est"]


@pytest.mark.parametrize(
    ("links", "message"),
    [
        ("0-0\n0-0\n", "mine.align has 2 lines, but there are 1"),
        ("0-0 1:1", "line 1: '1:1' is not a link"),
        ("2-0", "line 1: link 2-0 lies outside a pair of 2 and 3 tokens"),
        ("0-3", "lies outside"),
    ],
)
def test_bad_alignment_files_are_refused(linked, links, message):
    with pytest.raises(InputError, match=message):
        linked(("a b", "x y z"), links, "a b").lines(4, "test")
