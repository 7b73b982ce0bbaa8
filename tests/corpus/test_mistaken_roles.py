"""Names under which an output could pass for a reference, a label or a further part of the test set."""

import openpyxl
import pytest

from tests.corpus.test_roles import BASIC, BASIC_OUTLINE, named, outline, unused
from tests.corpus.writers import delimited
from tmcore.corpus import AmbiguousRoles, Corpus, Pairs, load_corpus
from tmcore.corpus.checks import run_checks
from tmcore.errors import InputError
from tmcore.report.side_by_side import side_by_side
from tmcore.study import Study

SOURCE, OUTPUT, HUMAN = (
    [f"{kind} of sentence number {n}" for n in range(4)] for kind in ("one", "mt", "ours")
)
TEST = {"test.en": "\n".join(SOURCE), "test.de": "\n".join(HUMAN)}


def table(header, *columns):
    return delimited([header.split(","), *zip(*columns, strict=True)])


def warnings(corpus):
    return [finding.kind for finding in run_checks(corpus) if finding.warning]


@pytest.mark.parametrize(
    "names",
    [
        "test.bpe32k.de test.bpe32k.en test.detok.de test.detok.en",
        "old/test.de old/test.en",
    ],
)
def test_doubtful_files_are_listed_and_not_used(write, names):
    corpus = load_corpus(write(named(f"{BASIC} {names}")), "en", "de")
    assert (outline(corpus), unused(corpus)) == (BASIC_OUTLINE, names.split())


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("test.en test.de nllb-gold.de", "test.en+test.de | nllb-gold=nllb-gold.de"),
        ("test.en test.de mine_with_ref.de", "test.en+test.de | mine_with_ref=mine_with_ref.de"),
        ("test.en test.google.de test.human.de", "test.en+test.human.de | test.google=test.google.de"),
        ("test.src test.de test.ref", "test.src+test.ref | test=test.de"),
        ("test.en test.ref0 test.ref1 hyp.de", "test.en+test.ref0 | ref=test.ref1 | hyp=hyp.de"),
        ("test.en test.de second_ref.de hyp.de", "test.en+test.de | ref=second_ref.de | hyp=hyp.de"),
        ("raw/test.en raw/test.de tok/test.en tok/test.de hyp.de", "raw/test.en+raw/test.de | hyp=hyp.de"),
        ("test.en test.de systems/a.dev.de systems/a.test.de", "test.en+test.de | a.test=systems/a.test.de"),
    ],
)
def test_the_reference_is_the_humans(write, names, expected):
    assert outline(load_corpus(write(named(names)), "en", "de")) == f"en>de | {expected}"


def test_one_output_is_never_scored_against_another(write):
    with pytest.raises(AmbiguousRoles, match=r"Which is the reference: test\.a\.de, test\.b\.de"):
        load_corpus(write(named("test.en test.a.de test.b.de")), "en", "de")


@pytest.mark.parametrize(
    "header",
    [
        "input,output,ground_truth",
        "input,output,label",
        "English,NLLB,Translator",
        "source,translation,target",
        "Source,Translation,Post-edited",
        "source,nllb_in_domain,reference",
    ],
)
def test_a_draft_column_is_a_system(write, header):
    corpus = load_corpus(write({"test.csv": table(header, SOURCE, OUTPUT, HUMAN)}), "en", "de")
    assert (corpus.test.target, corpus.extra_references) == (HUMAN, [])
    assert corpus.systems == {header.split(",")[1]: OUTPUT}


def test_sentences_are_not_labels(write):
    files = TEST | {"nllb-in-domain.de": "\n".join(OUTPUT), "domain.txt": "a\na\nb\nb"}
    corpus = load_corpus(write(files), "en", "de")
    assert (list(corpus.systems), list(corpus.labels)) == (["nllb-in-domain"], ["domain"])


def test_test_files_of_one_length_may_be_copies(write):
    files = TEST | {"train.en": "a", "train.de": "b", "test.x.en": "c", "test.x.de": "d"}
    assert "joined" not in warnings(load_corpus(write(files), "en", "de"))
    files |= {"test.x.en": TEST["test.en"].upper(), "test.x.de": TEST["test.de"].upper()}
    assert unused(load_corpus(write(files), "en", "de")) == ["test.x.de", "test.x.en"]
    with pytest.raises(AmbiguousRoles, match="Which is the test set"):
        load_corpus(write({"test.x.de": "\n".join(OUTPUT)}), "en", "de")


def test_outputs_that_pandas_lost_are_counted(write):
    assert "missing" in warnings(load_corpus(write(TEST | {"systems/a.de": "nan\nb\nc\nd"}), "en", "de"))


def test_skipping_most_of_a_file_is_a_warning(write):
    records = '{"en": "a", "de": "b"}\n' + '{"en": "c", "fr": "d"}\n' * 2
    assert "skipped" in warnings(load_corpus(write(TEST | {"train.jsonl": records}), "en", "de"))


def test_a_merged_cell_holds_for_each_of_its_rows(tmp_path):
    book = openpyxl.Workbook()
    for row in ("split", "English", "German"), *zip(("train", "", "", "test"), SOURCE, HUMAN, strict=True):
        book.active.append(row)
    book.active.merge_cells("A2:A4")
    book.save(tmp_path / "data.xlsx")
    corpus = load_corpus(tmp_path / "data.xlsx")
    assert (corpus.train.source, corpus.test.source) == (SOURCE[:3], SOURCE[3:])


def test_a_stray_table_of_corpus_scores_does_not_stop_a_study(write):
    files = TEST | {"systems/a.de": "\n".join(OUTPUT), "scores.csv": "system,score\na,31.5\n"}
    assert unused(load_corpus(write(files), "en", "de")) == ["scores.csv"]


def own_scores(write, header, *columns):
    files = TEST | {"systems/a.de": "\n".join(OUTPUT), "scores/comet/a.csv": table(header, *columns)}
    return load_corpus(write(files), "en", "de").own_scores["comet"]["a"]


def test_scores_come_from_the_column_that_is_named_for_them(write):
    for header in "segment,score,annotator", "id,COMET,length", "system_score,segment_score,length":
        assert own_scores(write, header, range(4), [77] * 4, [1, 2, 3, 1]) == [77] * 4
    with pytest.raises(InputError, match="which column"):
        own_scores(write, "fluency,adequacy", [77] * 4, [1, 2, 3, 1])
    assert own_scores(write, "line,score", [4, 3, 2, 1], [1, 2, 3, 4]) == [4, 3, 2, 1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("metric", "good", "bad"),
    [("MetricX-24", 1, 12), ("metricx", -1, -12), ("mqm-errors", 0, 5), ("da", 80, 5)],
)
def test_error_measures_are_better_when_lower(write, metric, good, bad):
    files = TEST | {f"systems/{name}.de": "\n".join(OUTPUT) for name in ("good", "bad")}
    files |= {f"scores/{metric}/good.txt": f"{good}\n" * 4, f"scores/{metric}/bad.txt": f"{bad}\n" * 4}
    files |= {"train.en": "a", "train.de": "b", f"scores/{metric}/TM (train).txt": f"{bad}\n" * 4}
    study = Study.load(write(files), "en", "de")
    assert study.ranked(["bad", "good"], metric) == ["good", "bad"]
    assert side_by_side([study], [metric]).set_index("name").loc["Best system", "en-de"] == good


@pytest.mark.slow
def test_results_spare_the_users_files_and_hide_none(write, tmlens):
    folder = write(TEST | {"train.en": "a", "train.de": "b", ".mine/scores.csv": "mine"}, "en-de")
    assert "was not written by TM Lens" in tmlens("run", folder, "--out", folder / ".mine", fails=True).stderr
    assert (folder / ".mine" / "scores.csv").read_text() == "mine"
    for _ in range(2):
        tmlens("run", folder, "--out", folder / "systems")
    write({"systems/later.de": "\n".join(OUTPUT)}, "en-de")
    assert list(load_corpus(folder).systems) == ["later"]


@pytest.mark.parametrize(
    "header",
    ["source,translation,nllb,final", "en,de,nllb,corrected", "English,German,nllb,German (revised)"],
)
def test_what_may_be_a_revision_or_an_output_is_asked_about(write, header):
    with pytest.raises(AmbiguousRoles, match="Which is the reference"):
        load_corpus(write({"test.csv": table(header, SOURCE, HUMAN, OUTPUT, OUTPUT)}), "en", "de")


@pytest.mark.parametrize("header", ["source,target,nllb,mine", "source,translation,nllb,final_output"])
def test_further_columns_are_outputs(write, header):
    corpus = load_corpus(write({"test.csv": table(header, SOURCE, HUMAN, OUTPUT, OUTPUT)}), "en", "de")
    assert (corpus.test.target, list(corpus.systems)) == (HUMAN, header.split(",")[2:])


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("reference", [f"GEN 1:{n}" for n in range(4)]),
        ("target_length", [5, 6, 7, 8]),
        ("Corrected", ["a better way to say it", "", "", ""]),
    ],
)
def test_remarks_and_codes_are_not_the_target(write, header, cells):
    files = TEST | {"train.csv": table(f"{header},source,translation", cells, SOURCE, HUMAN)}
    assert load_corpus(write(files), "en", "de").train.target == HUMAN


def test_a_second_reference_stays_second(write):
    texts = {"source": SOURCE, "target": HUMAN, "ref2": OUTPUT}
    for number, files in enumerate(
        [
            {f"test.{name}": "\n".join(lines) for name, lines in texts.items()},
            {"test.src.en": TEST["test.en"], "test.de": TEST["test.de"], "test.ref2.de": "\n".join(OUTPUT)},
            {"test.csv": table("source,translation,ref2", *texts.values())},
            {"test.csv": table("source,human,ref2", *texts.values())},
        ]
    ):
        corpus = load_corpus(write(files | {"train.en": "a", "train.de": "b"}, str(number)), "en", "de")
        assert (corpus.test.target, corpus.extra_references, corpus.systems) == (HUMAN, [OUTPUT], {})


def test_shuffled_outputs_are_matched_or_refused(write):
    ids = [2, 0, 3, 1]
    files = {"test.csv": table("id,en,de", ids, SOURCE, HUMAN), "systems/a.csv": table("id,mt", ids, OUTPUT)}
    assert load_corpus(write(files), "en", "de").systems == {"a": OUTPUT}
    files["systems/a.csv"] = table("source,mt", ["changed", *SOURCE[1:]], OUTPUT)
    assert load_corpus(write(files), "en", "de").systems == {"a": OUTPUT}
    files["systems/a.csv"] = table("source,mt", [*SOURCE[1:], "changed"], OUTPUT)
    with pytest.raises(InputError, match="another order, and 1 of them differ"):
        load_corpus(write(files), "en", "de")


@pytest.mark.parametrize(
    "fault",
    [
        {"systems": {"a": OUTPUT[1:]}},
        {"systems": {"a": [*OUTPUT[1:], float("nan")]}},
        {"train": Pairs(SOURCE, HUMAN[1:])},
        {"extra_references": [OUTPUT * 2]},
        {"labels": {"topic": ["x"]}},
        {"own_scores": {"comet": {"a": [0.5]}}},
    ],
)
def test_a_corpus_built_in_python_must_line_up(fault):
    with pytest.raises(InputError, match=r"for 4 source sentences|only strings"):
        Study(Corpus("c", "en", "de", Pairs(SOURCE, HUMAN), **fault))
