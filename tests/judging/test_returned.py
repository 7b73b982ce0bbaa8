import copy
import csv
import io
import json
import shutil

import openpyxl
import pytest

from tests.judging.conftest import SYSTEM, TM, answers_file, changed, command
from tests.report.conftest import HOSTILE
from tmcore import Study
from tmcore.analysis.judging import bring_back
from tmcore.analysis.judging.keeping import contributions, remove_person
from tmcore.analysis.judging.opinions import votes
from tmcore.annotations import Annotations
from tmcore.corpus import Pairs
from tmcore.corpus.sources import in_memory
from tmcore.errors import InputError
from tmcore.report.judging import comparisons_sheet

LATER = "2031-01-01T00:00:00.000Z"


def test_comments_join_the_notes_under_their_authors_name(study):
    study.annotations.notes[3] = "mine"
    said = bring_back(study, answers_file(study, "Awa", {1: TM}, {3: "wrong\ntone", 4: "fine"}))
    bring_back(study, answers_file(study, "Ben", comments={3: "agreed"}))
    assert said == "answers.json: 2 comments and 1 comparison from Awa."
    assert study.annotations.notes == {3: "mine | Awa: wrong tone | Ben: agreed", 4: "Awa: fine"}
    remove_person(study.annotations, "Awa")
    assert study.annotations.notes == {3: "mine | Ben: agreed"}
    assert contributions(study.annotations).to_numpy().tolist() == [["Ben", 1, 0]]


def test_the_same_file_counts_once_and_the_later_file_wins_in_either_order(study):
    early = answers_file(study, "Awa", {1: TM, 2: TM}, {3: "first", 4: "withdrawn"})
    late = answers_file(study, "awa ", {1: SYSTEM}, {3: "second", 4: ""}, LATER)
    bring_back(study, early)
    once = copy.deepcopy(study.annotations)
    assert "nothing new" in bring_back(study, early) and study.annotations == once
    for files in [early, late, early], [late, early]:
        study.annotations = Annotations()
        for file in files:
            bring_back(study, file)
        assert [note.lower() for note in study.annotations.notes.values()] == ["awa: second"]
        assert study.preferences().iloc[-1][["prefer system", "prefer against"]].tolist() == [1, 1]


@pytest.mark.parametrize("kind", ["winners", "comments"])
def test_a_file_that_no_longer_fits_is_refused_with_the_cause(study, kind):
    file, test = answers_file(study, "Awa", **{kind: {1: TM}}), study.corpus.test
    outputs = {**study.corpus.systems, SYSTEM: [*study.output(SYSTEM)[:-1], "retrained"]}
    for changes, cause in [
        ({"test": Pairs(test.source[::-1], test.target[::-1])}, "another test set"),
        ({"systems": outputs}, "output of t5-small that has since changed"),
        ({"train": Pairs(test.source, ["x"] * 200)}, "Train, dev or the matching settings"),
    ]:
        with pytest.raises(InputError, match=cause):
            bring_back(changed(study, **changes), file)
        assert study.annotations == Annotations()


def test_a_renamed_system_and_left_out_leaks_do_no_harm(study):
    file = answers_file(study, "Awa", dict.fromkeys(range(1, 201), SYSTEM))
    renamed = changed(study, systems={"best": study.output(SYSTEM)}).with_settings(without_leaks=True)
    bring_back(renamed, file)
    total = renamed.preferences().iloc[-1]
    assert (total["system"], total["prefer system"]) == ("best", len(renamed.lines))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({"version": 2}, "newer TM Lens"),
        ({"name": " "}, "with their name"),
        ({"name": ["Awa"]}, "the name should be a text"),
        ({"choices": {"1-2-3-4": "first"}}, "not one that the page offers"),
        ({"comments": {"201": {"starred": True, "text": ""}}}, "line 201"),
        ({"comments": {"1": {"starred": True, "text": "x" * 5001}}}, "at most 5,000"),
        ({"comments": None}, "damaged"),
    ],
)
def test_a_damaged_file_changes_nothing(study, damage, cause):
    content = json.loads(answers_file(study, "Awa", {1: TM}, {2: "good"}).read()) | damage
    with pytest.raises(InputError, match=cause):
        bring_back(study, in_memory("a.json", json.dumps(content).encode()))
    assert study.annotations == Annotations()


def filled_sheet(study, answers, name="Awa", **options):
    book = openpyxl.load_workbook(io.BytesIO(comparisons_sheet(study, len(answers), [SYSTEM, TM], **options)))
    for row, answer in enumerate(answers, 2):
        book.active.cell(row, 5).value = answer
    book.active["F2"] = name
    return book


def as_xlsx(book):
    book.save(file := io.BytesIO())
    return in_memory("copy (2).xlsx", file.getvalue())


def as_csv(book, delimiter, encoding):
    header, *rows = book.active.values
    csv.writer(file := io.StringIO(), delimiter=delimiter).writerows([header, *reversed(rows)])
    return in_memory("sorted.csv", file.getvalue().encode(encoding))


@pytest.mark.parametrize("saved_as", [None, (",", "utf-8-sig"), (";", "cp1252"), ("\t", "utf-16")])
def test_a_spreadsheet_comes_back_as_users_save_it(study, saved_as):
    book = filled_sheet(study, [1, "2", " les DEUX", "neither", None], "Aïcha", words={"both": "Les deux"})
    said = bring_back(study, as_csv(book, *saved_as) if saved_as else as_xlsx(book))
    assert said.endswith("4 comparisons from Aïcha.")
    rows = list(book.active.values)[1:]
    by_row = votes(study).set_index("row")["vote"]
    found = [by_row[int(row[0].split("-")[0]) - 1] for row in rows[:4]]
    chosen = [rows[0][2], rows[1][3]]
    assert found == [*(0 if text in study.output(SYSTEM) else 1 for text in chosen), 2, 3]


def test_a_spreadsheet_says_what_is_wrong_with_it(study):
    for book, cause in (
        (filled_sheet(study, ["maybe"]), "'maybe' in column E"),
        (filled_sheet(study, [1], ""), "F2"),
    ):
        with pytest.raises(InputError, match=cause):
            bring_back(study, as_xlsx(book))
    assert "holds no answers" in bring_back(study, as_xlsx(filled_sheet(study, [None], "")))


def test_a_spreadsheet_holds_no_formula(hostile):
    sheet = openpyxl.load_workbook(io.BytesIO(comparisons_sheet(hostile, 7, HOSTILE[:2]))).active
    cells = [cell for row in sheet["B2:D8"] for cell in row]
    assert {cell.value for cell in cells} == set(HOSTILE) and {cell.data_type for cell in cells} == {"s"}


@pytest.mark.slow
def test_named_on_the_command_line_and_kept_in_the_saved_study(study, sample_data, tmp_path):
    (file := tmp_path / "awa.json").write_bytes(
        answers_file(study, "[b]Awa", {1: TM}, {2: "[/x] good"}).read()
    )
    done = command("save", sample_data / "matched", file, file, "--out", tmp_path / "a.tmlens")
    assert "1 comment and 1 comparison from [b]Awa" in done.stderr and "nothing new" in done.stderr
    for saved in Study.load(tmp_path / "a.tmlens"), Study.load([tmp_path / "a.tmlens", file]):
        assert saved.annotations.notes == {2: "[b]Awa: [/x] good"}
        assert saved.preferences().iloc[-1]["prefer against"] == 1
    with pytest.raises(InputError, match=r"awa\.json was made for an output of TM"):
        command("run", sample_data / "mismatched", file)


def test_a_file_that_lies_in_the_studys_folder_is_not_read_as_data(study, sample_data, tmp_path):
    folder = shutil.copytree(sample_data / "matched", tmp_path / "study")
    (folder / "answers-test.json").write_bytes(answers_file(study, "Awa", {1: TM}).read())
    (folder / "test-judge.xlsx").write_bytes(comparisons_sheet(study, 200))
    loaded = Study.load([folder, folder / "answers-test.json"])
    assert (loaded.systems, loaded.corpus.test) == (study.systems, study.corpus.test)
    assert len(votes(loaded)) == 1
