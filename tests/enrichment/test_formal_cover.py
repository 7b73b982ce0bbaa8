from itertools import combinations

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tmcore.retrieval.cover import NO_GROUP, UNUSABLE, Searchable, Words
from tmcore.retrieval.formal import FormalIndex

sentences = st.lists(st.sampled_from("abc"), max_size=9)
memories = st.lists(st.tuples(sentences, st.sampled_from([0, 1, 2, 3, UNUSABLE])), min_size=1, max_size=7)
query_lists = st.lists(
    st.tuples(st.lists(st.sampled_from("aabbccz"), max_size=11), st.sampled_from([0, 1, NO_GROUP])),
    max_size=3,
)


def searchable(rows):
    words = Words([" ".join(sentence) for sentence, _ in rows], tokenised=True)
    return Searchable(words, np.array([group for _, group in rows], np.int32))


def matches(memory, queries, minimum=False):
    """For each query, its (start, end, entry, start in entry, end in entry)."""
    covers = FormalIndex(searchable(memory)).covers(searchable(queries), minimum)
    rows = np.column_stack((covers.query_span, covers.entry, covers.entry_span)).tolist()
    return [list(map(tuple, rows[covers.offsets[q] : covers.offsets[q + 1]])) for q in range(len(queries))]


def shared_ngrams(memory, query, group):
    """Brute force: every span of two or more words that occurs, with the earliest place."""
    found = {}
    for start, end in combinations(range(len(query) + 1), 2):
        for entry, (sentence, entry_group) in enumerate(memory):
            for at in range(len(sentence)):
                same = sentence[at : at + end - start] == query[start:end]
                if same and end - start >= 2 and entry_group not in (group, UNUSABLE):
                    found.setdefault((start, end), (entry, at, at + end - start))
    return found


def words_in(spans):
    return {word for start, end, *_ in spans for word in range(start, end)}


@settings(max_examples=500)
@given(memories, query_lists)
def test_default_cover_is_every_maximal_ngram_with_its_earliest_sentence(memory, queries):
    for (query, group), found in zip(queries, matches(memory, queries), strict=True):
        shared = shared_ngrams(memory, query, group)
        maximal = [a for a in shared if not any(b != a and b[0] <= a[0] and a[1] <= b[1] for b in shared)]
        assert found == [span + shared[span] for span in maximal]


@settings(max_examples=300)
@given(memories, query_lists)
def test_no_fewer_ngrams_cover_what_the_minimum_cover_does(memory, queries):
    for (query, group), found in zip(queries, matches(memory, queries, minimum=True), strict=True):
        shared = shared_ngrams(memory, query, group)
        assert all(shared[match[:2]] == match[2:] for match in found)
        assert words_in(found) == words_in(shared)
        if found:
            assert all(words_in(fewer) != words_in(shared) for fewer in combinations(shared, len(found) - 1))


def test_minimum_cover_leaves_out_a_bridging_match():
    memory = [(list("ab"), 0), (list("bc"), 1), (list("cd"), 2)]
    query = [(list("abcd"), NO_GROUP)]
    assert [match[2] for match in matches(memory, query)[0]] == [0, 1, 2]
    assert [match[2] for match in matches(memory, query, minimum=True)[0]] == [0, 2]


def test_a_very_long_repetitive_sentence_is_one_match():
    long = ["a"] * 200_000
    assert matches([(long, 0), (long, 1)], [(long, 0)]) == [[(0, 200_000, 1, 0, 200_000)]]
