from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tmcore.cache import cache_size
from tmcore.corpus import Pairs, load_corpus
from tmcore.enrichment import alignment
from tmcore.enrichment.enricher import Enricher
from tmcore.enrichment.markup import MARKERS, escape, input_sentence, parts_of
from tmcore.enrichment.references import lines_with_their_reference
from tmcore.enrichment.schemes import SCHEMES
from tmcore.enrichment.tables import cover_statistics, match_table
from tmcore.errors import InputError
from tmcore.retrieval.cover import looks_tokenised

pytestmark = pytest.mark.slow  # they need the enrich extra


def sentences(words):
    return st.lists(st.sampled_from(words), max_size=4).map(" ".join)


@settings(max_examples=60)
@given(
    st.lists(st.tuples(sentences(["a", "A", "b", "c", "."]), sentences(["x", "X", "y", "z"])), max_size=12)
)
def test_no_training_line_is_enriched_from_its_own_pair_or_with_its_own_target(
    make_enricher, toy_model, pairs
):
    train = [*pairs, ("a b", "x y")]
    enricher = make_enricher(train, min_gain=0.1)
    for match in match_table(enricher.split("train"), ["formal", "semantic"]).itertuples():
        source, target = train[match.sentence - 1]
        assert match.line != match.sentence
        assert match.source.lower() != source.lower()
        assert match.target and not (target and target.lower() in match.target.lower())


@pytest.mark.parametrize(
    "duplicate",
    [
        ("the red door is open", "eine andere Übersetzung"),
        ("The red  door is open!", "eine andere Übersetzung"),
        ("the red door is open now", "Die rote Tür ist offen."),
    ],
)
def test_a_duplicate_gives_way_to_the_next_best_sentence(make_enricher, toy_model, duplicate):
    train = [("the red door is open", "die rote Tür ist offen"), duplicate, ("a red door", "eine rote Tür")]
    enricher = make_enricher(train)
    assert enricher.lines(41, "train")[0] == "the red door is open" + " <tm-tgt> eine rote Tür" * 2


def test_dev_and_test_retrieve_from_train_only_and_may_find_themselves_there(make_enricher):
    enricher = make_enricher([("a b", "x")], test=["c d", "c d", "a b"], dev=[("c d", "y"), ("c d e", "z")])
    assert enricher.lines(5, "test") == ["c d", "c d", "a b <tm-tgt> x"]
    assert enricher.lines(5, "dev") == ["c d", "c d e"]


def test_a_test_set_equal_to_train_does_not_share_its_cached_covers(make_enricher):
    enricher = make_enricher([("a b", "x")], test=["a b"])
    assert (enricher.lines(5, "test"), enricher.lines(5, "train")) == (["a b <tm-tgt> x"], ["a b"])


@given(st.lists(st.sampled_from([*MARKERS, "<", "\\", "tm-src>", "<\\tm-tgt>", " ", "a"])).map("".join))
def test_corpus_text_never_reads_as_a_marker_and_can_be_restored(text):
    assert not any(marker in escape(text) for marker in MARKERS)
    assert input_sentence(f"{escape(text)} <tm-tgt> x <tm-src> y") == input_sentence(escape(text)) == text


def test_markers_in_the_corpus_are_escaped_everywhere(make_enricher):
    enricher = make_enricher([("a <tm-src> b", "</tm-span>")], ["<tm-src> b"], text="tokenised")
    assert enricher.lines(3, "test") == [r"<\tm-src> b <tm-src> a <tm-span> <\tm-src> b </tm-span>"]
    assert enricher.lines(5, "test") == [r"<\tm-src> b <tm-tgt> <\/tm-span>"]


@pytest.mark.parametrize(
    ("entry", "query", "marked"),
    [
        ("Well, the DOG's  back.", "The dog's  back!", "Well, <tm-span> the DOG's  back </tm-span> ."),
        (
            "c&apos; est l&apos; eau .",
            "d&apos; est l&apos; x",
            "c&apos; <tm-span> est l&apos; </tm-span> eau .",
        ),
        ("私は京都に行く。", "彼も京都に住む。", "私は <tm-span> 京都に </tm-span> 行く。"),
        ("私 は 京都 に 行く 。", "東京都 に 行く", "私 は 京都 <tm-span> に 行く </tm-span> 。"),
    ],
)
def test_raw_tokenised_and_unspaced_text_keep_their_spelling(make_enricher, entry, query, marked):
    assert make_enricher([(entry, "x")], [query]).lines(3, "test") == [f"{query} <tm-src> {marked}"]


@pytest.mark.parametrize("train", ["Come tortillas .", "Come tortillas."])
@pytest.mark.parametrize("query", ["Come tortillas .", "Come tortillas."])
def test_tokenised_and_raw_text_are_covered_alike(make_enricher, train, query):
    in_test = make_enricher([(train, "x")], [query]).split("test")
    typed = make_enricher([(train, "x")], [train]).new_sentences([query])
    for queries in in_test, typed:
        assert queries.enriched(1).lines == [f"{query} <tm-src> {train}"]


def test_a_raw_test_set_does_not_get_the_cached_words_of_a_tokenised_one(make_enricher):
    train = [("a t-shirt .", "x"), ("my t-shirt .", "y"), ("a t-bone .", "z")]
    tokenised, raw = (make_enricher(train, [test], on_disk=True).lines(1, "train") for test in ("b .", "b."))
    assert (tokenised[2], raw[2]) == ("a t-bone .", "a t-bone . <tm-src> a t-")


def test_the_raw_test_set_of_a_tokenised_corpus_is_covered_as_far_as_possible(real_data):
    test = Enricher(load_corpus([real_data / "es-tar"], "es", "tar")).split("test")
    assert round(cover_statistics(test, ["formal"])["covered %"][0], 1) == 53.6


def test_a_line_comes_apart_into_its_parts(make_enricher):
    [line] = make_enricher([("a b <tm-src>", "x")], ["a b c"], text="tokenised").lines(3, "test")
    assert parts_of(f"{line} <tm-tgt> x y") == [
        ("", ["a b c"]),
        ("<tm-src>", ["", "a b", " <tm-src>"]),
        ("<tm-tgt>", ["x y"]),
    ]


def test_test_lines_that_are_given_their_own_reference_are_found(make_enricher):
    enricher = make_enricher([("a b", "Ein Hund."), ("c d", "so ist es, sagt sie"), ("e f", "Hunde")])
    test = Pairs(["a b", "c d", "e f", "a b", "q r"], ["ein Hund", "Sagt sie.", "Hund", ".", "Hunde"])
    enricher = Enricher(replace(enricher.corpus, test=test))
    assert lines_with_their_reference(enricher, [SCHEMES[5]]) == [1, 2]
    assert lines_with_their_reference(enricher, [SCHEMES[2]]) == []


def test_french_spacing_is_not_mistaken_for_tokenised_text():
    assert not looks_tokenised(["Oui, bien sûr !", "Il dort.", "Tu viens ?", "Non, merci."])


def test_empty_lines_keep_their_place_under_every_scheme(make_enricher, toy_model):
    enricher = make_enricher([("", "x"), ("a b", ""), ("a b c", "y z"), ("", "")], ["", "q", " "])
    for number in SCHEMES:
        assert [input_sentence(line) for line in enricher.lines(number, "train")] == ["", "a b", "a b c", ""]
        assert enricher.lines(number, "test") == ["", "q", " "]


def test_all_schemes_and_later_runs_share_one_retrieval_and_alignment(make_enricher, toy_model, monkeypatch):
    calls, fast_align = [], alignment.fast_align
    monkeypatch.setattr(alignment, "fast_align", lambda *sides: calls.append(1) or fast_align(*sides))
    train = [("one small step", "ein kleiner Schritt"), ("one small leap", "ein kleiner Sprung")]

    def all_lines(**changed):
        enricher = make_enricher(train, ["a small step"], on_disk=True, **changed)
        return [enricher.lines(number, "test") for number in SCHEMES]

    assert all_lines() == all_lines() != all_lines(min_gain=0.01, formal_cover="minimum", max_words=9)
    assert len(calls) == toy_model.encoded.count("one small step") == 1


def test_a_changed_target_is_not_answered_from_the_cache(make_enricher):
    def first_line(other_target):
        return make_enricher([("a b c", "x"), ("a b d", other_target)], on_disk=True).lines(5, "train")[0]

    assert (first_line("y"), first_line("x")) == ("a b c <tm-tgt> y", "a b c")


def test_typed_sentences_are_enriched_like_test_sentences_and_not_stored(make_enricher, toy_model):
    enricher = make_enricher([("my dog barks", "x y z"), ("a cat", "u v")], ["my puppy barks"], on_disk=True)
    expected, stored = enricher.lines(54, "test"), cache_size()
    assert enricher.new_sentences(["my puppy barks", "a secret"]).enriched(54).lines[:1] == expected
    assert cache_size() == stored


def test_parts_of_a_split_are_enriched_as_in_the_split(make_enricher, toy_model):
    train = make_enricher([("a b c", "x y"), ("a b d", "x z"), ("e", "w"), ("b d", "v")]).split("train")
    assert (
        train.part(0, 1).enriched(54).lines + train.part(1, 4).enriched(54).lines == train.enriched(54).lines
    )


def test_statistics(make_enricher):
    enricher = make_enricher([("a b c", "x"), ("c d", "y")], ["a b c d", "c d e", "c d", "e"])
    row = cover_statistics(enricher.split("test"), ["formal"]).iloc[0]
    assert row.tolist() == ["formal", 1, pytest.approx(0.5**0.5), 1, 1, 9 / 4, 14 / 4, 80]


@pytest.mark.parametrize(
    ("train", "message"), [(None, "has none"), (Pairs(["a", ""], ["", "x"]), "both a source and a target")]
)
def test_a_study_without_a_memory_is_refused(make_enricher, train, message):
    corpus = replace(make_enricher([("a", "x")]).corpus, train=train)
    with pytest.raises(InputError, match=message):
        Enricher(corpus).lines(1, "test")
