import random
import sys

import numpy as np
import pytest
import sacrebleu
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from tmcore import TMLensError, best_matches, top_matches
from tmcore.corpus import read_lines
from tmcore.languages import WORD
from tmcore.metrics.symbols import characters
from tmcore.retrieval import counting, search, sketching
from tmcore.retrieval.edits import edit_distances

PIECES = [
    "a",
    "b",
    "ab",
    "A",
    "é",
    "😀",
    "𐐷",
    " ",
    " ",
    " ",
    "\u00a0",
    "\t",
    "\n",
    ".",
    ",",
    "-",
    "1",
    "&amp;",
    "(",
    "\0",
    "語",
]
sentences = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def edit_similarity(entry, query):
    a, b = WORD.findall(entry.lower()), WORD.findall(query.lower())
    longer = max(len(a), len(b))
    return 100 * (longer - Levenshtein.distance(a, b)) / longer if longer else 0


def by_sacrebleu(metric):
    return lambda entry, query: metric.sentence_score(entry, [query]).score


CASES = {
    "chrf": ("chrf", {}, by_sacrebleu(sacrebleu.CHRF())),
    "chrf++": ("chrf++", {}, by_sacrebleu(sacrebleu.CHRF(word_order=2))),
    "bleu": ("bleu", {}, by_sacrebleu(sacrebleu.BLEU(effective_order=True))),
    "edit": ("edit", {}, edit_similarity),
    "chrf++ with options": (
        "chrf++",
        {"char_order": 3, "word_order": 1, "beta": 1, "lowercase": True},
        by_sacrebleu(sacrebleu.CHRF(3, 1, 1, lowercase=True)),
    ),
    "bleu with options": (
        "bleu",
        {"tokenize": "intl", "bleu_order": 6, "lowercase": True},
        by_sacrebleu(sacrebleu.BLEU(True, tokenize="intl", max_ngram_order=6, effective_order=True)),
    ),
    "bleu for Chinese": (
        "bleu",
        {"lang": "zh-CN"},
        by_sacrebleu(sacrebleu.BLEU(tokenize="zh", effective_order=True)),
    ),
}


def assert_equals_brute_force(case, queries, entries, threshold=0, k=1):
    metric, options, score = CASES[case]
    found = top_matches(queries, entries, metric, k=k, threshold=threshold, **options)
    for row, query in enumerate(queries):
        scored = [(score(entry, query), entries.index(entry)) for entry in dict.fromkeys(entries)]
        ranked = sorted(
            (pair for pair in scored if pair[0] > 0 and pair[0] >= threshold), key=lambda pair: -pair[0]
        )
        assert list(zip(found.score[row], found.index[row], strict=True)) == [*ranked, *[(0, -1)] * k][:k]


@pytest.mark.parametrize("case", CASES)
@settings(max_examples=120)
@given(
    st.lists(sentences, max_size=7),
    st.lists(sentences, max_size=9),
    st.sampled_from([0, 0, 50, 100]),
    st.integers(1, 3),
)
def test_equals_brute_force(case, queries, entries, threshold, k):
    assert_equals_brute_force(case, queries, entries, threshold, k)


@pytest.mark.parametrize("case", ["chrf", "chrf++", "bleu", "edit"])
def test_long_and_repetitive_segments(case):
    draw = random.Random(1)
    texts = [
        " ".join(draw.choices(["la", "al", "a", "lal."], k=draw.choice([1, 90, 300, 1500])))
        for _ in range(14)
    ]
    assert_equals_brute_force(case, [*texts[:7], "a" * 3000], [*texts[5:], "a" * 70_000, "a" * 2999])


@pytest.mark.slow
@pytest.mark.parametrize("steps", [0, 10**6], ids=["falls back on counting", "never falls back"])
def test_the_sketch_and_its_fallback_are_exact_on_long_repetitive_lines(steps, monkeypatch):
    monkeypatch.setattr(sketching, "STEPS_PER_ENTRY_SYMBOL", steps)
    monkeypatch.setattr(sketching, "STEPS_PER_QUERY_SYMBOL", steps)
    draw = random.Random(5)
    lengths = [1, 2, 5, 6, 7, 56, 57, 58, 64, 114, 115, 339, 340, 341, 900]
    texts = ["".join(draw.choices(letters, k=k)) for letters in ("a", "ab", "abcdefg") for k in lengths]
    assert_equals_brute_force("chrf", texts[::2], [*texts[1::2], "a" * 41_000], k=3)


@pytest.mark.parametrize(("k", "threshold", "beta"), [(1, 0, 2), (5, 0, 0.5), (80, 0, 2), (3, 70, 3)])
def test_the_sketch_equals_counting_over_many_blocks_and_tiles(k, threshold, beta, monkeypatch):
    draw = random.Random(6)
    words = ["".join(draw.choices("abcdefghij語", k=draw.randint(1, 7))) for _ in range(200)]
    queries, entries = (
        [" ".join(draw.choices(words, k=draw.randint(0, 9))) for _ in range(n)] for n in (1100, 900)
    )
    monkeypatch.setattr(sketching, "STEPS_PER_ENTRY_SYMBOL", 10**6)
    monkeypatch.setattr(sketching, "BLOCKS_AT_ONCE", 2)
    monkeypatch.setattr(sketching, "POSITIONS_PER_SHARED_TILE", 3000)
    sketched = top_matches(queries, entries, k=k, threshold=threshold, beta=beta)
    monkeypatch.setattr(search, "suits_sketch", lambda matcher: False)
    counted = top_matches(queries, entries, k=k, threshold=threshold, beta=beta)
    assert np.array_equal(sketched.index, counted.index) and np.array_equal(sketched.score, counted.score)


@pytest.mark.parametrize("letters", ["a", "ab", "abcdefghijklmnopqrstuvwxyz"])
def test_edit_distances_equal_rapidfuzzs_across_word_boundaries(letters):
    draw = random.Random(4)
    texts = ["".join(draw.choices(letters, k=k)) for k in (0, 1, 7, 63, 64, 65, 127, 128, 129, 400) * 2]
    entry, query = np.divmod(np.arange(len(texts) ** 2), len(texts))
    symbols = characters(texts)
    found = edit_distances(symbols, symbols, query, entry, np.zeros(128, np.uint32))
    assert found.tolist() == [Levenshtein.distance(a, b) for a in texts for b in texts]


@pytest.mark.parametrize("case", ["chrf", "bleu", "edit"])
def test_real_paragraphs(case, real_data):
    longest = [
        sorted(read_lines(real_data / "de-rm" / name), key=len)[-20:] for name in ("test.de", "dev.de")
    ]
    assert_equals_brute_force(case, *longest)


@pytest.mark.parametrize("case", ["chrf", "bleu", "edit"])
def test_every_lane_of_a_wide_block(case):
    draw = random.Random(2)
    queries = [" ".join(draw.choices("abcdefgh", k=draw.randint(1, 9))) for _ in range(600)]
    assert_equals_brute_force(case, queries, queries[:12])


@pytest.mark.parametrize("metric", ["chrf", "bleu", "edit"])
def test_threads_shards_and_blocks_change_nothing(metric, monkeypatch):
    draw = random.Random(3)
    queries, entries = ([" ".join(draw.choices("abcd", k=5)) for _ in range(n)] for n in (90, 900))
    whole = top_matches(queries, entries, metric, threads=1)
    monkeypatch.setattr(search, "MIN_ENTRIES_PER_SHARD", 1)
    monkeypatch.setattr(search, "MAX_ENTRIES_PER_SHARD", 70)
    monkeypatch.setattr(counting, "MAX_QUERIES_PER_BLOCK", 40)
    for threads in 1, 2, 7:
        split = top_matches(queries, entries, metric, threads=threads)
        assert np.array_equal(split.index, whole.index) and np.array_equal(split.score, whole.score)


@pytest.mark.parametrize("case", ["chrf++", "bleu", "edit"])
def test_whitespace_is_pythons(case):
    marks = [chr(code) for code in range(sys.maxunicode) if chr(code).isspace()] + [
        "\u200b",
        "\u180e",
        "\ufeff",
    ]
    assert_equals_brute_force(case, [f"ab{mark}cd" for mark in marks], ["ab cd"])


@pytest.mark.parametrize(
    ("entry", "query", "score"), [("ab", "abc", 63.636), ("abc", "ab", 87.5), ("a b", "ab", 100), ("", "", 0)]
)
def test_the_entry_is_the_hypothesis(entry, query, score):
    assert best_matches([query], [entry]).score[0] == pytest.approx(score, abs=1e-3)


def test_fuzzymatch_default_needs_a_threshold_and_a_shared_run():
    entries = ["a b x d e", "a b c d x", "a b c x x"]
    assert best_matches(["a b c d e"], entries, "fuzzymatch-permissive").index[0] == 0
    assert best_matches(["a b c d e"], entries, "fuzzymatch-default").index[0] == 1
    assert best_matches(["a b c d e"], entries[::2], "fuzzymatch-default").index[0] == -1
    assert best_matches(["A b"], ["a b"], "fuzzymatch-default").index[0] == 0


def test_any_iterable_of_sentences_will_do():
    assert best_matches(iter(["a b"]), map(str.strip, ["x", "a b "])).index.tolist() == [1]


def test_equal_hashes_do_not_merge_entries():
    class Colliding(str):
        def __hash__(self):
            return 1

    assert search.first_occurrences([Colliding("a"), Colliding("b"), Colliding("a")]).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"metric": "meteor"}, "Choose from: chrf"),
        ({"threshold": 120}, "0 to 100"),
        ({"queries": "one sentence"}, "list of strings"),
        ({"entries": ["a", None]}, "list of strings"),
        ({"queries": ["x" * 70_000]}, "longer than 65,535"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises(TMLensError, match=message):
        best_matches(**{"queries": ["a"], "entries": ["a"]} | arguments)
