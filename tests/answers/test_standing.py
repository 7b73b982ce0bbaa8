import json
import random
from dataclasses import replace

import pytest

from tmcore import Study
from tmcore.analysis.headline import headline, headline_parts
from tmcore.analysis.unleaked import with_test_rows
from tmcore.analysis.view import View
from tmcore.catalogue.baselines import scores
from tmcore.corpus import Pairs
from tmcore.errors import InputError
from tmcore.report.methods import methods_paragraph
from tmcore.report.summary import summary


def said(study, metric=None):
    return headline(View.resolve(study, metric))


def verdicts(study, *columns, metric="chrf"):
    table = study.standing(metric).set_index("system")
    return {name: tuple(table.loc[name, list(columns)]) for name in table.index}


def leaking(corpus, rows):
    """The training set with these test pairs added."""
    train, test = corpus.train, corpus.test
    return Pairs(train.source + [test.source[i] for i in rows], train.target + [test.target[i] for i in rows])


@pytest.fixture(scope="module")
def leaky(study_of, corpus, good):
    return study_of({"mt": good, "copy": corpus.test.source}, train=leaking(corpus, range(0, 160)))


def test_the_headline_counts_and_names_the_best_and_those_that_fail(study_of, corpus, good):
    systems = {"weak": corpus.systems["flan-t5-small"], "good": good, "copy": corpus.test.source}
    study = study_of(systems)
    assert verdicts(study, "misaligned", "against_tm", "without_leaks", "against_floor") == {
        "good": (False, "better", "better", "better"),
        "weak": (False, "within noise", "within noise", "better"),
        "copy": (False, "worse", "worse", "worse"),
    }
    assert headline_parts(View.resolve(study))[:2] == [
        "1 of 3 systems beats TM (all), which scores 34.2 chrF by looking up the closest sentence. "
        "The best is “good”, at 60.1. “weak” is within noise of the TM. “copy” is worse than the TM.",
        "“copy” is no better than ignoring the source: "
        "repeating one sentence on every line scores 21.1 chrF.",
    ]


def test_lower_is_better_turns_the_verdicts(study_of, good):
    study = study_of({"good": good, "empty": [""] * len(good)})
    assert verdicts(study, "against_tm", metric="ter")["good"] == ("better",)
    assert "The best is “good”" in said(study, "ter")


def test_a_misaligned_system_keeps_its_score_and_gets_no_verdict(study_of, corpus, good):
    study = study_of({"slipped": [*good[:180], *good[181:], "Ende."], "weak": corpus.systems["flan-t5-base"]})
    found = verdicts(study, "misaligned", "against_tm", "without_leaks", "against_floor")
    assert found["slipped"] == (True, None, None, None)
    assert study.corpus_scores("chrf", ["slipped"]) > study.corpus_scores("chrf", ["weak"])
    assert View.resolve(study).system == "weak"
    for metric in "chrf", "bleu":
        row = study.comparisons(metric).set_index("system").loc["slipped"]
        assert row["verdict"] == "misaligned" and row[["p", "low", "high"]].isna().all()
    assert "slipped" not in study.head_to_head()[["system", "against"]].to_numpy()
    assert study.hybrid().set_index("system").loc["slipped"].dropna().index.tolist() == ["MT alone"]
    assert "slipped (misaligned)" in scores.result(study).table_to_read["name"].tolist()
    assert study.comparisons(against="slipped")["verdict"].tolist() == ["misaligned"]
    assert said(study).startswith("“slipped” is misaligned and gets no verdict. From about line 181")


def test_nothing_to_compare_with_is_none(study_of, corpus, good):
    alone = study_of({"mt": good}, train=None, dev=None)
    assert verdicts(alone, "against_tm", "without_leaks", "against_floor") == {"mt": (None, None, "better")}
    all_leaked = study_of({"mt": good}, train=leaking(corpus, range(len(good))))
    assert verdicts(all_leaked, "against_tm", "without_leaks") == {"mt": ("worse", None)}
    assert said(all_leaked).startswith("100% of the test set leaks")
    with pytest.raises(InputError, match="none is left"):
        all_leaked.with_settings(without_leaks=True)


def test_a_leak_that_changes_the_verdict_leads(leaky):
    assert verdicts(leaky, "against_tm", "without_leaks")["mt"] == ("worse", "better")
    first, *others = headline_parts(View.resolve(leaky))
    assert "of the test set leaks" in first and "Without those lines, 1 of 2 systems beats" in first
    assert any(part.startswith("With the leaked lines, neither of the 2 systems beats") for part in others)


def test_a_tm_that_is_above_the_floors_only_by_its_leak_is_told(study_of, corpus, good):
    close_language = replace(corpus, test=replace(corpus.test, source=corpus.systems["flan-t5-base"]))
    study = study_of({"mt": good}, test=close_language.test, train=leaking(close_language, range(160)))
    assert "There the TM is no better than copying the source" in headline_parts(View.resolve(study))[0]


def test_without_leaks_is_a_study_of_the_other_lines(leaky, corpus, good):
    kept = sorted(set(range(len(good))) - set(leaky.leaks()["line"] - 1))
    test = Pairs([corpus.test.source[i] for i in kept], [corpus.test.target[i] for i in kept])
    systems = {name: [lines[i] for i in kept] for name, lines in leaky.corpus.systems.items()}
    by_hand = Study(replace(leaky.corpus, test=test, systems=systems, labels={}))
    study = leaky.with_settings(without_leaks=True)
    assert study.scores().equals(by_hand.scores())
    assert study.standing()["against_tm"].tolist() == leaky.standing()["without_leaks"].tolist()
    assert study.sentences()["line"].tolist() == [row + 1 for row in kept]
    assert study.leaks().empty and not any(finding.kind == "overlap" for finding in study.checks())
    assert "leaks:out" in study.signature() and "We leave out the" in methods_paragraph(study)
    with pytest.raises(InputError, match="Line 1 leaks"):
        study.outputs(1)


@pytest.mark.slow
def test_leaving_out_leaks_loses_nothing(leaky, tmp_path):
    study = leaky.with_settings(without_leaks=True)
    study.save(tmp_path / "study.tmlens")
    reopened = Study.load(tmp_path / "study.tmlens")
    assert reopened.scores().equals(study.scores())
    assert reopened.with_settings(without_leaks=False).scores().equals(leaky.scores())


def test_a_floor_above_the_tm_leads(study_of, corpus, good):
    close_language = replace(corpus.test, source=good)
    study = study_of({"mt": corpus.systems["flan-t5-base"]}, test=close_language)
    assert verdicts(study, "against_tm", "against_floor") == {"mt": ("better", "worse")}
    assert said(study).startswith("The TM is no better than a copy: copying the source scores 60.1 chrF")
    assert "“mt” beats the TM, but is no better than copying the source" in said(study)


def test_where_chrf_and_bleu_disagree_the_lengths_are_given(study_of, corpus):
    text = said(study_of(corpus.systems))
    assert "by BLEU, “flan-t5-base” is within noise of the TM" in text
    assert "The TM's output is 1.20 times as long as the references, and this system's 1.04." in text
    assert "likely reason" not in text  # chrF prefers the shorter output here


def test_a_wide_lead_on_a_few_lines_is_not_called_no_better(corpus, good):
    study = Study(replace(with_test_rows(corpus, range(4)), train=None, dev=None, systems={"mt": good[:4]}))
    assert "“mt” is not clearly better than a copy" in said(study)


def test_an_oracle_stays_a_ceiling_under_a_threshold(study_of):
    plain = study_of({})
    for settings in {"threshold": 70}, {"match": "fuzzymatch-default"}:
        study = study_of({}, settings)
        assert "" not in study.output("Oracle (all)") and "" in study.output("TM (all)")
    assert study_of({}, {"threshold": 70}).output("Oracle (all)") == plain.output("Oracle (all)")


def test_the_methods_state_the_whole_rule(study_of, good):
    assert "interval of the difference excludes zero" in methods_paragraph(study_of({"mt": good}))


@pytest.mark.slow
def test_the_command_gives_floors_and_standing(tmlens, sample_data):
    result = json.loads(tmlens("run", sample_data / "matched", "--json", "--without-leaks").stdout)
    assert result["sizes"]["test"] == 199
    assert [row["name"] for row in result["floors"]] == ["Floor (copy)", "Floor (constant)", "Floor (random)"]
    assert result["floors"][0].keys() >= {"chrf", "chrf++", "bleu"}
    verdict = dict.fromkeys(["against_tm", "without_leaks", "against_floor"], "better")
    assert result["standing"][0] == {"system": "t5-small", "misaligned": False, **verdict}


def test_leaks_planted_in_a_real_corpus_are_found(real_study):
    study = real_study("es-hch")
    rows = random.Random(0).sample(range(len(study.lines)), 400)
    planted = Study(replace(study.corpus, train=leaking(study.corpus, rows)))
    assert set(rows) <= set(planted.leaks()["line"] - 1) and len(planted.leaks()) < 420
    assert verdicts(planted, "against_tm", "without_leaks")["helsinki-B-100dev"] == ("worse", "better")


def test_the_scores_of_fr_bam(real_study):
    names = ["TM (train)", "TM (all)", "m2m100_rel_news_newsft", "m2m100_news", "byt5_news", "mt5_news"]
    expected = [28.68, 29.43, 49.86, 48.16, 27.80, 10.04]
    assert real_study("fr-bam").corpus_scores("chrf", names) == pytest.approx(expected, abs=0.01)


def test_the_leak_of_zul_en(real_study):
    study = real_study("zul-en")
    assert (len(study.leaks()), len(study.lines)) == (480, 998)
    assert study.corpus_scores("chrf", ["TM (all)"]) == pytest.approx([58.07], abs=0.01)
    unleaked = study.with_settings(without_leaks=True)
    assert unleaked.corpus_scores("chrf", [View.resolve(unleaked).tm]) == pytest.approx([23.73], abs=0.01)


def test_five_systems_of_en_pcm_beat_the_tm_but_not_a_copy(real_study):
    study = real_study("en-pcm")
    flattered = study.standing().query("against_tm == 'better' and against_floor != 'better'")["system"]
    copy, *scores = study.corpus_scores("chrf", ["Floor (copy)", *flattered])
    assert len(scores) == 5 and max(scores) < copy


def test_zul_en_is_mismatched_only_by_its_leak(real_study):
    found = summary(real_study("zul-en"), ["chrf"])["mismatch"]
    assert (found["verdict"], found["without_leaks"]["verdict"]) == ("mismatched", "matched")


@pytest.mark.parametrize(
    ("name", "opening", "further"),
    [
        ("zul-en", "48% of the test set leaks", ["all 17 systems beat TM (train)", "none of the 17 systems"]),
        ("en-zul", "48% of the test set leaks", ["Without those lines, 16 of 17", "leaked lines, 11 of 17"]),
        ("fr-mos", "12 of the 16 outputs are misaligned", ["3 lines ahead", "None of the 4 aligned systems"]),
        ("mos-fr", "13 of the 17 outputs are misaligned", ["3 lines ahead", "None of the 4 aligned systems"]),
        (
            "en-pcm",
            "The TM is no better than a copy",
            ["scores 55.9", "17 of 18 systems beat TM", "12 of 18"],
        ),
        ("pcm-en", "The TM is no better than a copy", ["17 of 18 systems beat TM", "13 of 18"]),
        ("fr-bam", "8 of 16 systems beat TM (all)", ["“m2m100_rel_news_newsft”, at 49.9", "“mt5_news”"]),
        ("bam-fr", "8 of 16 systems beat TM (all)", ["“m2m100_rel_news_newsft”, at 49.0"]),
        ("fr-ewe", "12 of 16 systems beat TM (dev)", ["The TM is no better than a copy"]),
        ("ewe-fr", "10 of 16 systems beat TM (dev)", ["“afribart_news” is within noise"]),
        ("es-tar", "2 of 5 systems beat TM (dev)", ["The TM is no better than ignoring the source", "20.6"]),
        ("es-hch", "4 of 5 systems beat TM (dev)", ["barely better", "Length is the likely reason"]),
    ],
)
def test_the_headline_of_real_studies(real_study, name, opening, further):
    text = said(real_study(name))
    assert text.startswith(opening)
    assert [part for part in further if part not in text] == []
