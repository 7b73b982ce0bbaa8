import json
from collections import Counter

import numpy as np
import pandas as pd
import pytest
import sacrebleu
from scipy import stats

from tests.judging.conftest import SYSTEM, TM, answers_file, changed, command
from tmcore.analysis.judging import bring_back
from tmcore.analysis.judging.preferences import crossing
from tmcore.catalogue import ANALYSES
from tmcore.errors import MissingInput

SACREBLEU = {"chrf": sacrebleu.CHRF(), "bleu": sacrebleu.BLEU(effective_order=True), "ter": sacrebleu.TER()}


def sentence_scores(study, metric, name):
    """Higher is better."""
    pairs = zip(study.output(name), study.corpus.test.target, strict=True)
    scores = np.array(
        [SACREBLEU[metric].sentence_score(ours, [reference]).score for ours, reference in pairs]
    )
    return -scores if metric == "ter" else scores


def wilson(count, total):
    return [100 * end for end in stats.binomtest(int(count), int(total)).proportion_ci(method="wilson")]


def simulated_votes(study, seed):
    """A rater who turns to the TM at a match score of 40, and sometimes sees no winner."""
    random = np.random.default_rng(seed)
    likes_mt = random.random(200) < stats.logistic.sf(study.match_scores(TM), 40, 4)
    votes = np.where(likes_mt, SYSTEM, TM).astype(object)
    votes[random.random(200) < 0.1] = "both"
    votes[random.random(200) < 0.05] = "neither"
    return votes


def vote(study, name, votes):
    bring_back(study, answers_file(study, name, dict(enumerate(votes, 1))))


def test_preferences_have_scipys_intervals(study):
    vote(study, "A", votes := simulated_votes(study, 0))
    table, match = study.preferences(), study.match_scores(TM)
    assert table["sentences"].iloc[:-1].sum() == table["sentences"].iloc[-1] == 200
    for row in table.to_dict("records"):
        low, high = (0, 100) if row["match score"] == "all" else map(int, row["match score"].split("–"))
        counts = Counter(votes[(match >= low) & ((match < high) | (high == 100))])
        columns = "prefer system", "prefer against", "both", "neither"
        assert [row[name] for name in columns] == [counts[name] for name in (SYSTEM, TM, "both", "neither")]
        if decided := counts[SYSTEM] + counts[TM]:
            assert row["percent"] == pytest.approx(100 * counts[SYSTEM] / decided)
            assert [row["low"], row["high"]] == pytest.approx(wilson(counts[SYSTEM], decided), abs=1e-9)
    assert "They prefer the TM above a match score of about" in ANALYSES["preferences"].result(study).answer


def test_a_sentence_counts_once_however_many_judge_it(study):
    for name, votes in {
        "A": [SYSTEM, SYSTEM, "both"],
        "B": [SYSTEM, TM, TM],
        "C": [TM, "both", "both"],
    }.items():
        vote(study, name, votes)
    total = study.preferences().iloc[-1]
    assert total[["sentences", "prefer system", "prefer against", "split"]].tolist() == [3, 1, 1, 1]


@pytest.mark.slow
def test_the_crossing_is_that_of_logistic_regression_and_its_interval_covers_the_truth():
    from scipy.optimize import minimize

    random, covered = np.random.default_rng(1), 0
    for _ in range(20):
        match = random.uniform(10, 100, 150)
        wins = random.random(150) < stats.logistic.sf(match, 62, 8)
        found = crossing(match, wins)

        def loss(fit, match=match, wins=wins):
            return -stats.bernoulli.logpmf(wins, stats.logistic.sf(match, *fit)).sum()

        assert found.score == pytest.approx(minimize(loss, [50, 15], method="Nelder-Mead").x[0], abs=0.6)
        covered += found.low - 1 < 62 < found.high + 1
    assert covered >= 17


@pytest.mark.parametrize("chance", [0.5, 0.9, 1.0])
def test_there_is_no_crossing_where_the_match_score_does_not_matter(chance):
    random = np.random.default_rng(2)
    assert crossing(random.uniform(10, 100, 200), random.random(200) < chance) is None


def test_agreement_with_blind_choices_equals_scipys(study):
    vote(study, "A", votes := simulated_votes(study, 3))
    people = (votes == SYSTEM).astype(int) - (votes == TM)
    table = study.agreement().set_index("metric")
    for metric in SACREBLEU:
        lead = sentence_scores(study, metric, SYSTEM) - sentence_scores(study, metric, TM)
        same, pairs = np.sum(lead * people > 1e-9), np.count_nonzero(people)
        row = table.loc[metric]
        assert row["kendall"] == pytest.approx(stats.kendalltau(lead, people).statistic, abs=1e-3)
        assert [row["pairs"], row["same winner"]] == pytest.approx([pairs, 100 * same / pairs])
        assert [row["low"], row["high"]] == pytest.approx(wilson(same, pairs))


def test_raters_have_cohens_kappa(study):
    first, second = simulated_votes(study, 4), simulated_votes(study, 5)[:120]
    vote(study, "A", first)
    vote(study, "B", second)
    counts = stats.contingency.crosstab(first[:120], second).count
    observed, expected = np.trace(counts) / 120, np.trace(stats.contingency.expected_freq(counts)) / 120
    [row] = study.raters().to_dict("records")
    assert (row["rater"], row["other"], row["shared"]) == ("A", "B", 120)
    assert row["same answer"] == pytest.approx(100 * observed)
    assert row["kappa"] == pytest.approx((observed - expected) / (1 - expected))


def test_too_few_answers_are_said_to_be_so(study):
    with pytest.raises(MissingInput, match="answers to blind comparisons"):
        study.agreement()
    for name in "AB":
        vote(study, name, [SYSTEM] * 4)
    for name in "preferences", "agreement", "raters":
        answer = ANALYSES[name].result(study).answer
        assert "too few to tell" in answer and "%" not in answer


@pytest.mark.parametrize(("wins", "is_clear"), [(7, False), (10, True)])
def test_a_lead_that_could_be_chance_is_said_to_be_unclear(study, wins, is_clear):
    vote(study, "A", [SYSTEM] * wins + [TM] * (11 - wins))
    assert ("Neither is clearly ahead" not in ANALYSES["preferences"].result(study).answer) == is_clear


def test_answers_on_an_output_that_changes_later_are_left_out_and_counted(study):
    vote(study, "A", [SYSTEM] * 12)
    retrained = ["new"] * 5 + study.output(SYSTEM)[5:]
    result = ANALYSES["preferences"].result(changed(study, systems={SYSTEM: retrained}))
    assert result.table["sentences"].iloc[-1] == 7
    assert "Left out: 5 answers" in result.caption


@pytest.fixture
def ratings(study):
    """Two raters' scores from 1 to 5, for some lines only and in no order."""
    random, rows = np.random.default_rng(6), []
    for system in [*study.systems, TM]:
        quality = study.sentence_scores(system) / 20
        for rater in "ana", "ben":
            for row in random.choice(200, 60, replace=False):
                rows.append((row + 1, system, np.clip(round(quality[row] + random.normal()), 1, 5), rater))
    return pd.DataFrame(rows, columns=["line", "system", "score", "rater"]).sample(frac=1, random_state=0)


@pytest.mark.slow
def test_the_command_gives_scipys_tau_for_ratings_from_elsewhere(study, ratings, sample_data, tmp_path):
    ratings.to_csv(tmp_path / "ratings.csv", index=False)
    arguments = sample_data / "matched", "--scores", f"human={tmp_path / 'ratings.csv'}", "--metric", "human"

    def table(name):
        return pd.DataFrame(json.loads(command("table", name, *arguments, "--format", "json").stdout))

    means = ratings.groupby(["system", "line"])["score"].mean()
    kendall = table("agreement").set_index("metric")["kendall"]
    for metric in SACREBLEU:
        scores = {name: sentence_scores(study, metric, name) for name in means.index.levels[0]}
        expected = stats.kendalltau([scores[name][line - 1] for name, line in means.index], means)
        assert kendall[metric] == pytest.approx(expected.statistic, abs=1e-4)

    both = ratings.pivot(index=["system", "line"], columns="rater", values="score").dropna()
    [between] = table("raters").to_dict("records")
    assert between["shared"] == len(both)
    assert between["kendall"] == pytest.approx(stats.kendalltau(both["ana"], both["ben"]).statistic)

    lead = (means[SYSTEM] - means[TM]).dropna()
    lead = lead[[study.output(SYSTEM)[line - 1] != study.output(TM)[line - 1] for line in lead.index]]
    total = table("preferences").set_index(["system", "match score"]).loc[SYSTEM, "all"]
    assert [total["prefer system"], total["prefer against"]] == [(lead > 0).sum(), (lead < 0).sum()]


def test_agreement_is_positive_for_a_score_on_which_lower_is_better(study):
    errors = {name: (100 - study.sentence_scores(name)).tolist() for name in study.systems}
    table = changed(study, own_scores={"errors": errors}).agreement("errors").set_index("metric")
    assert table.loc["chrf", ["kendall", "same winner"]].tolist() == pytest.approx([1, 100])
    assert table.loc["ter", "kendall"] > 0.3
