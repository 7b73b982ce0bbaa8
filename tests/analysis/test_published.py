"""The figures of Knowles and Littell, and those of an exact search scored by sacrebleu."""

import csv
from functools import cache

import pytest

from tmcore import Study
from tmcore.analysis.controls import DEV_CONTROL


@pytest.fixture(scope="module")
def load(real_data):
    return cache(lambda name, source, target: Study.load(real_data / name, source, target))


def test_every_expected_score(load, real_data):
    with (real_data / "expected.tsv").open() as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    assert len(rows) >= 48
    for row in rows:
        study = load(row["dataset"], row["source"], row["target"]).with_settings(match=row["match"])
        for metric in "chrf", "bleu":
            (score,) = study.corpus_scores(metric, [row["name"]])
            assert score == pytest.approx(float(row[metric]), abs=0.02 if row["match"] == "chrf" else 0.1), (
                row
            )
            if printed := row[f"paper_{metric}"]:
                assert score == pytest.approx(float(printed), abs=0.1), row


def test_sentence_counts(load):
    study = load("es-tar", "es", "tar")
    counts = study.shares().set_index("system")["at least as good"]
    names = [f"helsinki-{name}" for name in ("A-0dev", "B-0dev", "A-50dev", "B-100dev")]
    assert counts[names].tolist() == [247, 371, 469, 602]
    assert study.groups()["group"].value_counts(sort=False).to_dict() == {"<10": 613, "10–20": 317, ">20": 73}


def test_edit_distance_rows(load):
    study = load("de-hsb", "de", "hsb").with_settings(match="edit")
    scores = [study.corpus_scores(metric, ["TM (train)"])[0] for metric in ("bleu", "chrf")]
    assert scores == pytest.approx([14.6, 28.3], abs=0.1)
    strict = study.with_settings(threshold=80)
    assert strict.output("TM (train)").count("") == 1897
    assert strict.corpus_scores("chrf", ["TM (train)"]) == pytest.approx([6.3], abs=0.1)


def test_table_3(load):
    table = load("de-hsb", "de", "hsb").matchers().set_index("matcher")
    assert table.loc["FuzzyMatch-default", "unmatched"] == pytest.approx(1895, abs=10)
    assert table.loc["FuzzyMatch-permissive", ["bleu", "chrf"]].tolist() == pytest.approx(
        [14.3, 28.8], abs=0.6
    )
    assert table[["bleu", "chrf"]].idxmax().tolist() == ["Oracle BLEU", "Oracle chrF"]


@pytest.mark.parametrize(
    ("study", "verdict", "side", "gaps"),
    [
        (("de-hsb", "de", "hsb"), "matched", None, [0.5, 0.4]),
        (("multi30k", "de", "en"), "matched", None, [0.2, 0.2]),
        (("es-hch", "es", "hch"), "mismatched", "both", [5.2, 6.2]),
        (("es-tar", "es", "tar"), "mismatched", "target", [6.1, 13.2]),
    ],
)
def test_verdicts(load, study, verdict, side, gaps):
    study = load(*study)
    assert (study.verdict().verdict, study.verdict().side) == (verdict, side)
    assert study.control().set_index("control").loc[DEV_CONTROL, "gap"][:2].tolist() == pytest.approx(
        gaps, abs=0.4
    )
    assert study.signs()["present"].tolist() == [verdict == "mismatched"] * 2


def test_what_differs_in_raramuri_is_the_spelling(load):
    table = load("es-tar", "es", "tar").differences("target", "character")
    assert table[table["frequent in"] == "test"]["item"][:2].tolist() == ["l", "’ U+2019"]
