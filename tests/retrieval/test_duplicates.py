import random

import pytest
import sacrebleu

from tmcore.retrieval import duplicates
from tmcore.retrieval.duplicates import near_duplicate_links


@pytest.mark.parametrize("threshold", [60, 90])
def test_links_equal_those_from_every_pair_by_sacrebleu(threshold, monkeypatch):
    monkeypatch.setattr(duplicates, "QUERIES_PER_JOB", 9)
    draw = random.Random(0)
    stems = ["".join(draw.choices("abcdefghijkl", k=draw.randint(1, 60))) for _ in range(7)]
    lines = [stem[draw.randint(0, 3) :] + "xyzw"[: draw.randint(0, 4)] for stem in stems for _ in range(9)]
    lines += ["", "", " "]
    chrf = sacrebleu.CHRF()
    queries = lines[::2]
    expected = {
        (query, entry)
        for query, reference in enumerate(queries)
        for entry, line in enumerate(lines)
        if chrf.sentence_score(line, [reference]).score >= threshold
    }
    assert set(zip(*near_duplicate_links(queries, lines, threshold).tolist(), strict=True)) == expected
    assert len(expected) > len(queries)


def test_no_sentences_make_no_links():
    assert near_duplicate_links([], ["a"]).size == near_duplicate_links(["a"], []).size == 0
