import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tmcore.corpus import read_lines
from tmcore.enrichment.tables import match_table
from tmcore.errors import InputError
from tmcore.retrieval.semantic import GAP_COST, _best_spans
from tmcore.retrieval.semantic_vectors import model_identity, nearest

pytestmark = pytest.mark.slow  # they need the enrich extra

FILLER = (" ".join(f"filler{number}" for number in range(30)), "Füllung")


def spans(enricher):
    table = match_table(enricher.split("test"), ["semantic"])
    return [
        (m.line, m.query[m.query_start : m.query_end], m.source[m.source_start : m.source_end])
        for m in table.itertuples()
    ]


def test_spans_pair_words_by_meaning_and_skip_a_gap(make_enricher, toy_model):
    train = [FILLER, ("a puppy soundly naps here .", "x"), ("green lawn", "y")]
    assert spans(make_enricher(train, ["dog sleeps on grass ."])) == [
        (2, "dog sleeps", "puppy soundly naps"),
        (3, "grass", "lawn"),
    ]


def test_the_walk_stops_at_the_first_sentence_that_adds_too_little(make_enricher, toy_model):
    train = [FILLER, ("a b c d", "x"), ("a b c", "y"), ("e", "z")]
    assert spans(make_enricher(train, ["a b c d e"])) == [(2, "a b c d", "a b c d")]


def test_repeats_of_a_sentence_do_not_stop_the_walk(make_enricher, toy_model):
    train = [FILLER, ("e", "z"), *[("a b c d", "x")] * 20]
    assert [line for line, *_ in spans(make_enricher(train, ["a b c d e"]))] == [3, 2]
    assert [line for line, *_ in spans(make_enricher(train, ["a b c d e"], min_gain=0.7))] == [3]


def test_no_further_sentence_is_retrieved_for_a_common_word(make_enricher, toy_model):
    train = [FILLER, ("a b c d", "x"), ("the", "z")]
    assert len(spans(make_enricher(train, ["a b c d the"]))) == 2
    assert len(spans(make_enricher([*train, ("the " * 100, "y")], ["a b c d the"]))) == 1


def test_unrelated_sentences_and_shared_punctuation_are_no_match(make_enricher, toy_model):
    assert spans(make_enricher([FILLER, ("a , b .", "x")], ["c , d ."])) == []


def test_a_model_that_cannot_read_the_script_is_refused(make_enricher, toy_model):
    toy_model.vector = lambda word: np.arange(-4.0, 4.0)
    with pytest.raises(InputError, match="does not know their script"):
        spans(make_enricher([FILLER]))


@given(st.integers(0, 10_000), st.integers(1, 4), st.integers(1, 4))
def test_best_spans_equal_brute_force(seed, rows, columns):
    draw = np.random.default_rng(seed)
    cosines, coverage = draw.integers(0, 11, (rows, columns)) / 10, draw.integers(4, 8, rows) / 10
    weights = draw.integers(1, 11, rows) / 10

    def aligned(a, b, c, d):
        if a == b or c == d:
            return -GAP_COST * (b - a + d - c)
        paired = weights[a] * (cosines[a, c] - coverage[a]) + aligned(a + 1, b, c + 1, d)
        return max(paired, aligned(a + 1, b, c, d) - GAP_COST, aligned(a, b, c + 1, d) - GAP_COST)

    def ranges(size):
        return [(start, end) for end in range(size + 1) for start in range(end + 1)]

    gain, found = _best_spans(cosines, coverage, weights)
    assert gain == pytest.approx(
        max(aligned(*a, *b) for a in ranges(rows) for b in ranges(columns)), abs=1e-9
    )
    assert gain == pytest.approx(aligned(*found), abs=1e-9)


def test_nearest_equals_sorting_all_cosines():
    draw = np.random.default_rng(0)
    vectors, groups = draw.normal(size=(40, 8)).astype(np.float32), draw.integers(0, 5, 40)
    cosines = np.where(groups[:, None] == groups, -np.inf, vectors @ vectors.T)
    assert (nearest(vectors, groups, vectors, groups, 3)[1] == np.argsort(-cosines)[:, :3]).all()


def test_a_model_folder_that_changes_is_another_model(tmp_path):
    (tmp_path / "model.safetensors").write_text("old")
    before = model_identity(str(tmp_path))
    (tmp_path / "model.safetensors").write_text("newer")
    assert model_identity(str(tmp_path)) != before


def test_a_folder_without_a_model_is_refused(make_enricher, tmp_path):
    with pytest.raises(InputError, match="Cannot load the sentence-transformers model"):
        spans(make_enricher([FILLER], embedding_model=str(tmp_path)))


def test_the_default_model_finds_a_paraphrase(make_enricher):
    train = [
        ("The committee rejected the new budget.", "a"),
        ("Two kids are playing on the beach.", "b"),
        ("It will rain heavily tomorrow.", "c"),
    ]
    line, in_query, in_match = spans(make_enricher(train, ["Children play by the sea."]))[0]
    assert line == 2
    assert in_query.startswith("Children play")
    assert in_match.startswith("kids are playing")


def test_the_default_model_is_refused_for_inuktitut(make_enricher, real_data):
    train = [(line, "x") for line in read_lines(real_data / "iu-en" / "sample.iu")[:60]]
    with pytest.raises(InputError, match="does not know their script"):
        spans(make_enricher(train))
