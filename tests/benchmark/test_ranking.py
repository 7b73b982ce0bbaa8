from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata, wilcoxon

from tmcore.benchmark.ranking import paired_tests, ranking
from tmcore.benchmark.signed_ranks import paired_p


def cells_of(scores, misaligned=()):
    """From an array of [direction, system], with NaN for a missing output."""
    rows = [
        (f"d{direction}", f"s{system}", score, score - 20, (direction, system) in misaligned)
        for (direction, system), score in np.ndenumerate(scores)
        if not np.isnan(score)
    ]
    return pd.DataFrame(
        rows, columns=["direction", "system", "unleaked_score", "unleaked_lead", "misaligned"]
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("sign", [1, -1])
def test_ranks_tests_and_clusters_agree_with_scipy(seed, sign):
    random = np.random.default_rng(seed)
    scores = random.normal(30, 10, (20, 1)) + random.normal([0, 0, 1, 5, 5, 12], 2, (20, 6))
    scores[0, 1] = scores[0, 0]
    scores[random.random(scores.shape) < 0.08] = np.nan
    cells = cells_of(scores)
    table = ranking(cells, sign > 0).set_index("system")
    by_name = table.sort_index()
    ranks = rankdata(-sign * scores, axis=1, nan_policy="omit")
    assert by_name["mean_rank"].tolist() == pytest.approx(np.nanmean(ranks, axis=0))
    assert by_name["mean_score"].tolist() == pytest.approx(np.nanmean(scores, axis=0))
    assert by_name["mean_lead"].tolist() == pytest.approx(np.nanmean(scores, axis=0) - 20)
    assert by_name["directions"].tolist() == (~np.isnan(scores)).sum(axis=0).tolist()
    assert table["mean_rank"].is_monotonic_increasing

    p = {
        (a, b): wilcoxon(scores[:, int(a[1])], scores[:, int(b[1])], nan_policy="omit").pvalue
        for a, b in combinations(table.index, 2)
    }
    assert paired_tests(cells, table.index)["p"].tolist() == pytest.approx(list(p.values()))
    clusters = [list(group.index) for _, group in table.groupby("cluster")]
    assert len(clusters) >= 3
    assert all(p[pair] > 0.05 for cluster in clusters for pair in combinations(cluster, 2))
    for above, below in pairwise(clusters):
        assert any(p[system, below[0]] <= 0.05 for system in above)


@pytest.mark.parametrize("directions", [2, 6, 13, 14, 50, 51, 200])
@pytest.mark.parametrize("kind", ["distinct", "a zero", "ties"])
def test_the_signed_rank_test_equals_scipys(directions, kind):
    differences = np.random.default_rng(directions).normal(0.6, 2, directions)
    if kind == "a zero":
        differences[0] = 0
    elif kind == "ties":
        differences = np.ceil(differences)
    found = paired_p(pd.Series(differences), pd.Series(np.zeros(directions)))
    assert found == pytest.approx(wilcoxon(differences).pvalue, rel=1e-9)


def test_a_system_needs_half_of_the_directions():
    scores = np.tile([30.0, 40, 50], (6, 1))
    scores[3:, 1] = scores[2:, 2] = np.nan
    assert ranking(cells_of(scores))[["system", "mean_rank", "directions"]].values.tolist() == [
        ["s1", 1.0, 3],
        ["s0", 1.5, 6],
    ]


def test_slips_neither_sink_a_system_nor_lift_the_others():
    scores = np.tile([40.0, 30, 20, 10], (7, 1))
    scores[0, :3] = 5
    table = ranking(cells_of(scores, misaligned=[(0, 0), (0, 1), (0, 2)]))
    assert table["mean_rank"].tolist() == [1, 2, 3, 4] and set(table["directions"]) == {6}


def test_twins_and_few_directions_cannot_be_told_apart():
    assert ranking(cells_of(np.tile([30.0, 30, 10], (8, 1))))["cluster"].tolist() == [1, 1, 2]
    assert ranking(cells_of(np.tile([30.0, 10], (5, 1))))["cluster"].tolist() == [1, 1]
