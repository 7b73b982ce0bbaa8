import random

import numpy as np
import pytest
import sacrebleu
from scipy.sparse.csgraph import connected_components

from tmcore.retrieval import duplicates
from tmcore.retrieval.duplicates import near_duplicate_groups


@pytest.mark.parametrize("threshold", [60, 90])
def test_groups_equal_those_from_every_pair_by_sacrebleu(threshold, monkeypatch):
    monkeypatch.setattr(duplicates, "QUERIES_PER_JOB", 9)
    draw = random.Random(0)
    stems = ["".join(draw.choices("abcdefghijkl", k=draw.randint(1, 60))) for _ in range(7)]
    lines = [stem[draw.randint(0, 3) :] + "xyzw"[: draw.randint(0, 4)] for stem in stems for _ in range(9)]
    lines += ["", "", " "]
    chrf = sacrebleu.CHRF()
    linked = [[a == b or chrf.sentence_score(a, [b]).score >= threshold for a in lines] for b in lines]
    expected = connected_components(np.array(linked), directed=False)[1]
    found = near_duplicate_groups(lines, threshold)
    assert np.array_equal(found[:, None] == found, expected[:, None] == expected)
    assert 5 < len(set(found)) < len(set(lines))


def test_no_sentences_make_no_groups():
    assert near_duplicate_groups([]).tolist() == []
