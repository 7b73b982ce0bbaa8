import random
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tmcore import Study
from tmcore.analysis.ranking import ranking
from tmcore.analysis.trend import crossing, trend
from tmcore.catalogue import ANALYSES
from tmcore.corpus import Pairs


def noisy(lines, share, seed):
    draw = random.Random(seed)
    return [" ".join("xx" if draw.random() < share else word for word in line.split()) for line in lines]


@pytest.fixture(scope="module")
def graded(sample):
    """Two equally good systems, one clearly worse, its copy, and one whose lines have slipped."""
    references = sample.corpus.test.target
    systems = {
        "poor": noisy(references, 0.6, 3),
        "poor again": noisy(references, 0.6, 3),
        "good": noisy(references, 0.2, 1),
        "also good": noisy(references, 0.2, 2),
        "slipped": references[:150] + references[153:] + references[:3],
    }
    return Study(replace(sample.corpus, systems=systems))


@pytest.mark.parametrize("metric", ["chrf", "ter"])
def test_clusters_part_only_what_chance_cannot_explain(graded, metric):
    table = ranking(graded, metric).set_index("system")
    assert table["cluster"].dropna().to_dict() == {"good": 1, "also good": 1, "poor": 2, "poor again": 2}
    assert table["rank"].dropna().tolist() == [1, 2, 3, 3]
    assert table.index[-1] == "slipped" and table["misaligned"].iloc[-1]
    assert table["p"].iloc[2] == 1
    answer = ANALYSES["ranking"].result(graded, metric=metric).answer
    assert answer.startswith("1 of the 5 systems is misaligned, so it is not ranked.")
    assert "within noise" in answer and "slipped" not in answer


def test_a_clear_best_beats_the_runner_up(graded):
    study = Study(replace(graded.corpus, systems={name: graded.output(name) for name in ("poor", "good")}))
    answer = ANALYSES["ranking"].result(study).answer
    assert answer.startswith("“good” is best") and "It beats the runner-up, “poor”" in answer


def test_significance_tells_of_a_leak_that_changes_its_answer(sample):
    test, train = sample.corpus.test, sample.corpus.train
    leaky = Pairs([*train.source, *test.source[:150]], [*train.target, *test.target[:150]])
    study = Study(replace(sample.corpus, train=leaky, systems={"good": noisy(test.target, 0.3, 1)}))
    answer = ANALYSES["comparisons"].result(study).answer
    assert answer.startswith("“good” is worse than TM")
    assert "Without the leaked test lines, “good” beats TM" in answer
    assert "leak" not in ANALYSES["comparisons"].result(sample).answer


@pytest.mark.parametrize("name", ["gains", "arrows", "paired-scores", "head-to-head"])
def test_a_misaligned_system_gets_no_count_of_wins(graded, name):
    result = ANALYSES[name].result(graded, system="slipped")
    assert "is misaligned" in result.answer
    assert not any(character.isdigit() for trace in result.figure().data for character in trace.name or "")


def test_the_trend_has_the_means_and_intervals_of_its_bands(sample):
    gains, bands = sample.gains(), trend(sample)
    assert bands["sentences"].sum() == len(gains) and bands["sentences"].min() >= 15
    for band in bands.to_dict("records"):
        values = gains["MT minus TM"][gains["match score"].between(band["from"], band["to"])]
        expected = [values.mean(), *stats.ttest_1samp(values, 0).confidence_interval()]
        assert [band["MT minus TM"], band["low"], band["high"]] == pytest.approx(expected)


def bands(*means):
    means = np.array(means, float)
    x = 20 + 20 * np.arange(len(means))
    return pd.DataFrame({"match score": x, "MT minus TM": means, "low": means - 2, "high": means + 2})


def test_where_mt_and_the_tm_cross():
    found = crossing(bands(12, 6, -18), 1)
    assert (found.match_score, found.mt_leads_below, found.is_clear_above) == (45, True, True)
    assert not crossing(bands(12, 6, -18), -1).mt_leads_below
    assert not crossing(bands(12, 6, -1), 1).is_clear_above
    assert crossing(bands(12, -1, 5), 1) is None
    assert crossing(bands(1, -1, 1), 1) is None
