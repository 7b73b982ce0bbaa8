import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from tmcore import plots
from tmcore.analysis import factors
from tmcore.analysis.factors import findings
from tmcore.analysis.factors.experiment import Experiment
from tmcore.analysis.factors.sources import PUBLISHED_FILE, published
from tmcore.enrichment.schemes import BALANCED, FACTORS, SCHEMES


def sweep_of(bleu):
    """An experiment from each scheme's BLEU."""
    runs = pd.DataFrame({"name": [SCHEMES[number].name for number in bleu], "bleu": list(bleu.values())})
    values = {factor: {SCHEMES[n].name: getattr(SCHEMES[n], factor) for n in bleu} for factor in FACTORS}
    return Experiment(runs, {}).with_factors(values)


def noise(numbers, seed):
    return dict(zip(numbers, np.random.default_rng(seed).normal(30, 0.3, len(numbers)), strict=True))


def standing_out(experiment):
    return factors.factor_tests(experiment).query("p <= 0.05")["factor"].tolist()


@pytest.mark.parametrize("numbers", [tuple(SCHEMES), BALANCED], ids=["all", "balanced"])
@pytest.mark.parametrize(("seed", "failed", "score"), [(1, 19, 2.0), (2, 4, 0.0), (3, 36, 19.0)])
def test_a_planted_factor_is_found_despite_one_failed_run(numbers, seed, failed, score):
    bleu = {n: x + (SCHEMES[n].coverage == "semantic") for n, x in noise(numbers, seed).items()}
    experiment = sweep_of(bleu | {failed: score})
    assert standing_out(experiment) == ["coverage"]
    assert factors.factor_tests(experiment)["gap"][0] == pytest.approx(1, abs=0.5)
    assert experiment.failed_systems == [SCHEMES[failed].name]
    assert SCHEMES[failed].name in findings.failures(experiment)
    assert findings.effects(experiment).startswith("For BLEU, coverage stands out.")


@pytest.mark.slow
@pytest.mark.parametrize("numbers", [tuple(SCHEMES), BALANCED], ids=["all", "balanced"])
def test_noise_is_called_real_about_one_time_in_twenty_at_most(numbers):
    experiments = [sweep_of(noise(numbers, seed)) for seed in range(200)]
    false_alarms = sum("no factor stands out" not in findings.effects(each) for each in experiments)
    assert false_alarms <= stats.binom.ppf(0.9, len(experiments), 0.05)
    assert all(each.failed.empty for each in experiments)


@pytest.mark.slow
def test_in_the_papers_table_side_stands_out_and_parts_does_not(tmlens):
    result = json.loads(tmlens("schemes", PUBLISHED_FILE, "--json").stdout)
    rows = {row["factor"]: row for row in result["factors"]}
    assert rows["side"]["p"] < 0.05 < rows["parts"]["p"]
    medians = pd.read_csv(PUBLISHED_FILE).groupby("side")["bleu"].median()
    assert rows["side"]["gap"] == pytest.approx(medians.max() - medians.min())
    assert result["failed"] == []


def test_p_is_that_of_the_exact_kruskal_wallis_test_times_the_number_of_factors(table):
    scores = np.array([20.0, 21.0, 21.0, 23.5, 22.0, 24.0, 25.0, 26.0])
    rows = [f"s{at},{'ab'[at // 4]},{'xy'[at % 2]},{score}" for at, score in enumerate(scores)]
    tests = factors.factor_tests(table("\n".join(["system,size,kind,bleu", *rows])))
    h = [stats.kruskal(scores[[*some]], np.delete(scores, some))[0] for some in combinations(range(8), 4)]
    assert tests["p"][0] == pytest.approx(2 * np.mean(np.array(h) >= h[0] - 1e-9), abs=0.01)


def test_a_value_that_is_bad_throughout_is_an_effect_and_no_failure():
    experiment = sweep_of({n: x - 20 * (SCHEMES[n].side == "target") for n, x in noise(SCHEMES, 1).items()})
    assert experiment.failed.empty
    assert standing_out(experiment) == ["side"]


def test_a_failed_seed_does_not_decide_the_verdict(table):
    experiment = table("scheme,seed,bleu\n0,1,30.0\n0,2,30.2\n0,3,1\n1,1,31\n1,2,31.1\n2,1,30.1\n")
    assert "against the baseline's 30.1" in findings.headline(experiment)
    assert factors.ranking(experiment)["against baseline"][1:].tolist() == ["better", "within noise"]
    assert "baseline (1.0" in findings.failures(experiment)


def test_schemes_with_one_seed_are_taken_to_vary_as_much_as_the_baseline(table):
    rows = "0,1,28.4,0.5\n0,2,31.6,0.5\n1,1,31.7,0.5\n2,1,29.9,0.5\n3,1,26.5,0.5\n"
    ranking = factors.ranking(table("scheme,seed,bleu,interval\n" + rows))
    assert ranking["against first"][2:].tolist() == ["within noise", "worse"]


def test_a_baseline_that_every_scheme_beats_has_not_failed(table):
    assert table("scheme,bleu\n0,10\n1,14\n2,14.1\n3,14.2\n4,13.9\n").failed.empty


def test_a_weak_system_among_unrelated_ones_has_not_failed(table):
    assert table("system,bleu\na,33\nb,33.5\nc,34\nd,34.2\nfrom scratch,11\n").failed.empty


def test_too_few_systems_get_no_test(table):
    experiment = table("system,size,bleu\na,big,30\nb,small,20\n")
    assert factors.factor_tests(experiment).empty
    assert "too few systems" in findings.effects(experiment)


@pytest.mark.parametrize("metric", ["bleu", "bertscore"])
def test_no_point_lies_beyond_the_star(metric):
    figure = plots.factor_boxes(published(), metric)
    [star] = figure.select_traces(lambda trace: trace.marker.symbol == "star")
    assert set(star.x) == {pd.read_csv(PUBLISHED_FILE)[metric].max()}
