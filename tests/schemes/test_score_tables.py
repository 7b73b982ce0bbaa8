import io
import json

import openpyxl
import pandas as pd
import pytest

from tmcore.analysis import factors
from tmcore.analysis.factors import findings
from tmcore.analysis.factors.experiment import scheme_of
from tmcore.analysis.factors.files import read_factors
from tmcore.analysis.factors.sources import table_parts
from tmcore.corpus.sources import in_memory
from tmcore.errors import InputError

CLEAN = "scheme,bleu,bertscore\n0,29.6,0.92\n7,28.2,0.918\n19,30.3,0.923\n"


@pytest.mark.parametrize(
    ("name", "number"),
    [("scheme-07", 7), ("scheme_7", 7), ("Scheme 7", 7), ("de-en.scheme54", 54), ("Baseline", 0)],
)
def test_names_that_tell_a_scheme(name, number):
    assert scheme_of(name) == number


@pytest.mark.parametrize("name", ["scheme-55", "7", "subscheme-7", "scheme-2024"])
def test_names_that_do_not(name):
    assert scheme_of(name) is None


@pytest.mark.parametrize(
    "content",
    [
        "Scheme;BLEU;BERTScore\r\n0;29,6;0,92\r\n7;28,2;0,918\r\n19;30,3;0,923\r\n".encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "My runs,,\n\nScheme ,Test BLEU,BERTScore F1\n0,29.6,92\n,,\n07,28.2,91.8\n19.0,30.3%,92.3\n",
        ",system,BLEU score,bert_score\n0,baseline,29.6,.92\n1,scheme-07,28.2,.918\n2,scheme-19,30.3,.923\n",
    ],
)
def test_tables_as_people_save_them(table, content):
    pd.testing.assert_frame_equal(factors.ranking(table(content)), factors.ranking(table(CLEAN)))


def test_a_workbook(table):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in ["Scheme", "BLEU", "BERTScore"], [0, 29.6, 0.92], [7, 28.2, 0.918], [19, 30.3, 0.923]:
        book.active.append(row)
    book.save(file)
    pd.testing.assert_frame_equal(table(file.getvalue(), "scores.xlsx").runs, table(CLEAN).runs)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "needs a header"),
        ("1,28.8\n2,29.5\n", "needs a header"),
        ("scheme,bleu\n", "no rows"),
        ("bleu,chrf\n1,2\n", "names each row"),
        ("scheme,side\n1,source\n", "no scores"),
        ("scheme,bleu\n1,good\n", "line 2: bleu 'good' is not a number"),
        ("scheme,bleu\n1,inf\n", "not a number"),
        ("scheme,bleu\n1,288\n", "not from 0 to 100"),
        ("scheme,bleu\n55,28\n", "no scheme 55"),
        ("scheme,bleu\n1,28\n,29\n", "line 3: the scheme is missing"),
        ("scheme,bleu\n1,28\n01,29\n", "line 3: scheme-01 has a row already"),
        ("scheme,bleu,BLEU-4\n1,28,29\n", "two columns for bleu"),
        ("scheme,bertscore\n1,0.9\n2,91\n", "one scale"),
        ("system,seed,scheme,bleu\na,1,3,1\na,2,4,2\n", "line 3: a has scheme 'scheme-04'"),
        ("scheme,minutes,bleu\n1,12,28\n1,13,29\n", "has a row already"),
        ("pair,scheme,bleu\nde-en,1,28\nen-fr,1,40\n,2,41\n", "line 4: the pair is missing"),
        pytest.param("system,bleu\n" + "a,1\n" * 5001, "5,000", id="too long"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(table, content, message):
    with pytest.raises(InputError, match=message):
        table(content)


def test_other_columns_are_factors_and_numbers_sort_by_size(table):
    experiment = table("system,layers,chrF2\na,12,40\nb,2,30\nc,2,34\nd,,50\n")
    boxes = factors.boxes(experiment, "chrf")
    assert boxes[["value", "systems", "mean"]].to_numpy().tolist() == [["2", 2, 32], ["12", 1, 40]]
    assert factors.best(experiment) == "d"


def test_a_scheme_column_beside_the_names_gives_the_axes(table):
    experiment = table("system,scheme,bleu\nplain,0,20\nrun a,19,21\nrun b,19,22\n")
    assert experiment.baseline == "plain"
    assert experiment.factors["coverage"] == {"run a": "semantic", "run b": "semantic"}


def test_spellings_of_one_value_are_one_group(table):
    experiment = table("scheme,coverage,size,bleu\n1,FORMAL,Big,20\n2,formal.,big,21\n")
    assert list(factors.groups(experiment, "bleu")["coverage"]) == ["formal"]
    assert list(factors.groups(experiment, "bleu")["size"]) == ["Big"]


def test_a_row_without_a_score_is_named_as_left_out(table):
    experiment = table("scheme,bleu\n1,20\n2,n/a\n")
    assert experiment.contenders == ["scheme-01"]
    assert "scheme-02" in findings.method(experiment)


def test_bleu_that_may_be_out_of_one_is_pointed_out(table):
    assert "out of 100" in table("scheme,bleu,bertscore\n1,0.29,0.92\n").notes[0]


def test_a_factor_file_finds_schemes_under_any_spelling(table):
    own = read_factors(in_memory("factors.csv", b"scheme;size\n7;big\n"))
    assert table("system,bleu\nScheme 7,20\n").with_factors(own).factors["size"] == {"Scheme 7": "big"}
    with pytest.raises(InputError, match="Unknown system 'scheme-07'"):
        table("system,bleu\nScheme 8,20\n").with_factors(own)


@pytest.mark.parametrize(
    ("column", "best"),
    [("MetricX score", 1), ("MetricX-24", 1), ("WER", 1), ("MQM score", 1), ("TER", 1), ("COMET score", 2)],
)
def test_an_error_measure_ranks_its_lowest_score_first(table, column, best):
    assert factors.best(table(f"scheme,{column}\n1,2.5\n2,7.5\n")) == f"scheme-0{best}"


def test_a_negated_error_measure_ranks_its_highest_score_first(table):
    assert factors.best(table("scheme,MetricX score\n1,-7.5\n2,-2.5\n")) == "scheme-02"


def test_a_column_that_differs_by_run_is_set_aside(table):
    experiment = table("scheme,seed,minutes,size,bleu\n0,1,12,big,20\n0,2,13,big,21\n3,1,30,big,24\n")
    assert experiment.scores["bleu"].tolist() == [20.5, 24]
    assert "size" in experiment.factors
    assert "minutes" not in experiment.factors
    assert "minutes" in experiment.notes[0]


@pytest.mark.parametrize(
    ("content", "names"),
    [
        ("pair,scheme,bleu\nde-en,0,20\nde-en,3,22\nen-fr,0,41\nen-fr,3,40\n", ["de-en", "en-fr"]),
        ("Sprachen,scheme,min,bleu\nA,0,5,20\nA,3,6,22\nB,0,7,41\nB,3,8,40\n", ["A", "B"]),
        ("src,tgt,scheme,bleu\nde,en,0,20\nde,en,3,22\nen,fr,0,41\nen,fr,3,40\n", ["de en", "en fr"]),
        ("Language pair,scheme,seed,bleu\nA,0,1,20\nA,3,1,22\nB,0,2,41\nB,3,2,40\n", ["A", "B"]),
    ],
)
def test_language_pairs_are_compared_apart(content, names):
    parts = table_parts(in_memory("scores.csv", content.encode()))
    assert list(parts) == names
    assert [factors.ranking(part)["delta"][1] for part in parts.values()] == [2, -1]


@pytest.mark.slow
def test_the_command_reports_every_language_pair(tmlens, tmp_path):
    (path := tmp_path / "scores.csv").write_text("lp,scheme,bleu\nA,1,20\nA,3,22\nB,1,41\nB,3,40\n")
    first = json.loads(tmlens("schemes", path, "--json").stdout)
    bests = [(each["part"], each["best"]) for each in (first, *first["other_parts"])]
    assert bests == [("A", "scheme-03"), ("B", "scheme-01")]
