import numpy as np
import pytest
import sacrebleu
from scipy import stats

from tmcore import Study
from tmcore.corpus import Corpus, Pairs
from tmcore.metrics.means import OwnScores
from tmcore.metrics.overlap import ChrF
from tmcore.metrics.significance import bootstrap_p, bootstrap_scores, holm, randomisation_p


def study_of(reference, **systems):
    return Study(Corpus("study", "en", "de", Pairs(reference, reference), systems=systems))


@pytest.mark.parametrize("test", ["randomisation", "bootstrap"])
@pytest.mark.parametrize("metric", ["chrf", "bleu"])
def test_identical_and_nearly_identical_systems_do_not_differ(test, metric, sample_data):
    corpus = Study.load(sample_data / "matched").corpus
    output = corpus.systems["t5-small"]
    study = study_of(corpus.test.target, first=output, twin=list(output), one_line=["zzz", *output[1:]])
    table = study.comparisons(metric, "first", test).set_index("system")
    assert table.loc["twin", ["delta", "p"]].tolist() == [0, 1]
    assert table.loc["one_line", "p uncorrected"] > 0.3


@pytest.mark.parametrize("test", ["randomisation", "bootstrap"])
def test_two_sentences_prove_nothing(test):
    study = study_of(["red door"] * 2, bad=["zzz"] * 2, good=["red door"] * 2)
    assert study.comparisons("chrf", "bad", test)["verdict"].tolist() == ["within noise"]


def test_about_one_in_twenty_equal_pairs_is_significant(sample_data):
    corpus = Study.load(sample_data / "matched").corpus
    metric, random = ChrF(), np.random.default_rng(0)
    a, b, _ = metric.statistics(corpus.systems, [corpus.test.target]).values()
    significant = []
    for seed in range(400):
        swap = random.random((len(a), 1)) < 0.5
        first, second = np.where(swap, a, b), np.where(swap, b, a)
        samples = bootstrap_scores(metric, [first, second], 300, seed)
        delta = metric.corpus_score(first) - metric.corpus_score(second)
        p = [
            bootstrap_p(samples[0] - samples[1], delta, len(a)),
            *randomisation_p(metric, [first], second, 300, seed),
        ]
        significant.append(np.array(p) <= 0.05)
    assert np.mean(significant, axis=0) == pytest.approx([0.05, 0.05], abs=0.025)


def test_randomisation_agrees_with_an_exact_permutation_test():
    a, b = np.random.default_rng(1).normal([[0.6], [0]], size=(2, 12))
    metric = OwnScores("own", {"a": a, "b": b})
    first, second = metric.statistics({"a": [], "b": []}, [[""] * 12]).values()
    exact = stats.permutation_test((a, b), lambda x, y: np.mean(x - y), permutation_type="samples").pvalue
    assert randomisation_p(metric, [first], second, 20_000, 0)[0] == pytest.approx(exact, abs=0.01)


@pytest.mark.parametrize(("name", "metric"), [("chrf", sacrebleu.CHRF()), ("bleu", sacrebleu.BLEU())])
def test_intervals_agree_with_sacrebleu(name, metric, sample_data):
    study = Study.load(sample_data / "matched")
    row = study.intervals(name).set_index("name").loc["t5-small"]
    theirs = metric.corpus_score(study.output("t5-small"), study.references, n_bootstrap=1000)
    assert (row["high"] - row["low"]) / 2 == pytest.approx(theirs._ci, rel=0.12)


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.6]).tolist() == pytest.approx([0.09, 0.04, 0.09, 0.6])
