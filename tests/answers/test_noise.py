import json

import pytest

from tmcore import Study
from tmcore.catalogue import entries
from tmcore.corpus import Corpus, Pairs
from tmcore.corpus.checks.digest import trivia_line, worth_reading


def test_what_changes_a_conclusion_comes_first_and_trivia_is_one_line(study_of, corpus, good):
    dev = Pairs(
        [*corpus.dev.source, corpus.dev.source[0], "x"], [*corpus.dev.target, corpus.dev.target[0], ""]
    )
    systems = {"blank": ["", *good[1:190], *[""] * 10], "a": [*good[1:], ""], "b": [*good[2:], "", ""]}
    findings = study_of(systems, dev=dev).checks()
    groups = [[(finding.kind, finding.where) for finding in group] for group in worth_reading(findings)]
    assert groups == [[("slipped", "a"), ("slipped", "b")], [("empty", "blank")]]
    assert trivia_line(findings) == "4 minor findings: empty lines, repeated pairs."


def test_the_command_folds_the_trivia(tmlens, corpus, tmp_path):
    for name, lines in {"test.en": "a b\nc d\na b\ne f\n", "test.de": "g h\ni j\ng h\nk l\n"}.items():
        (tmp_path / name).write_text(lines)
    (tmp_path / "train.en").write_text("m\nm\nn\n")
    (tmp_path / "train.de").write_text("o\no\nn\n")
    notes = [line for line in tmlens("run", tmp_path, "-s", "en").stderr.splitlines() if "minor" in line]
    assert notes == ["Note: 2 minor findings: repeated pairs. To see them: tmlens table data-checks"]
    assert (
        "1 of 3 pairs repeat"
        in tmlens("table", "data-checks", tmp_path, "-s", "en", "--format", "csv").stdout
    )


def test_the_command_checks_train_and_dev_before_there_is_a_test_set(tmlens, sample_data):
    splits = [file for split in ("train", "dev") for file in (sample_data / "matched").glob(f"{split}.*")]
    result = json.loads(tmlens("run", *splits, "-s", "en", "--json").stdout)
    assert result["mismatch"]["verdict"] == "matched" and "scores" not in result


MEMORY = Pairs(["one two", "three"], ["eins zwei", "drei"])
ODD_STUDIES = {
    "one line": {"test": Pairs(["a"], ["b"]), "dev": MEMORY, "systems": {"mt": ["b"]}},
    "empty output": {"test": MEMORY, "train": MEMORY, "systems": {"mt": ["", ""]}},
    "empty memory": {"test": MEMORY, "dev": Pairs([""], [""]), "systems": {"mt": ["x", "y"]}},
    "no source": {"test": Pairs(["", ""], ["a", "b"]), "systems": {"mt": ["a", "c"]}},
    "no references": {"test": Pairs(["three", "b"], ["", ""]), "train": MEMORY, "dev": MEMORY},
    "no test set": {"test": Pairs([], []), "train": MEMORY, "dev": MEMORY},
    "nothing else": {"test": MEMORY},
}


@pytest.mark.parametrize("name", ODD_STUDIES)
def test_odd_studies_get_answers_without_a_false_alarm(name):
    study = Study(Corpus("odd", "en", "de", **ODD_STUDIES[name]))
    ours = ("scores", "floors", "standing", "flags", "slips", "conventions", "data-checks", "leaks")
    answers = [entry.result().answer for entry in entries(study) if entry.name in ours]
    assert answers and not any("nan" in answer.split() for answer in answers)
    assert not {finding.kind for finding in study.checks()} & {
        "slipped",
        "unaligned",
        "convention",
        "swapped",
    }
