import json
import os
import subprocess
import sys

import pytest
import sacrebleu

from tmcore import Study
from tmcore.corpus import read_lines


@pytest.fixture(scope="module")
def matched(sample_data):
    return sample_data / "matched"


def test_json_and_files_agree_with_sacrebleu_and_the_api(tmlens, matched, tmp_path):
    result = json.loads(tmlens("run", matched, "--json", "--metric", "TER", "--out", tmp_path).stdout)
    scores, study = {row["name"]: row for row in result["scores"]}, Study.load(matched)
    assert [row["chrf"] for row in scores.values()] == study.scores()["chrf"].tolist()
    output, references = read_lines(tmp_path / "tm-train.de"), [read_lines(matched / "test.de")]
    assert scores["TM (train)"]["bleu"] == sacrebleu.corpus_bleu(output, references).score
    assert scores["TM (train)"]["ter"] == pytest.approx(sacrebleu.corpus_ter(output, references).score)
    best = next(row for row in result["comparisons"] if row["system"] == "t5-small")
    assert (best["against"], best["metric"], best["verdict"]) == ("TM (all)", "chrf", "better")
    assert "unicode:nfc" in result["signature"] and result["mismatch"]["verdict"] == "matched"
    assert len(read_lines(tmp_path / "sentences.csv")) == 201


def test_run_prints_names_as_text_and_scores_without_leaks(tmlens, tmp_path):
    files = {"test.en": "one\ntwo", "test.fr": "été\ndeux", "train.en": "one", "train.fr": "été"}
    for name, text in (files | {"systems/[bold]:smile:.fr": "e\u0301te\u0301\ndeux"}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    done = tmlens("run", tmp_path)
    assert ["[bold]:smile:", "100.00"] in [line.split()[:2] for line in done.stdout.splitlines()]
    assert "1 of 2 test sentences also occur in train" in done.stdout and "without leaks" in done.stdout
    assert "under 4 tokens" in done.stderr


def test_an_untrusted_score_is_null(tmlens, real_data):
    sides = [real_data / "iu-en" / f"sample.{lang}" for lang in ("en", "iu")]
    done = tmlens(
        "run",
        "--test",
        sides[0],
        "--test",
        sides[1],
        "--system",
        f"mt={sides[1]}",
        "--metric",
        "bertscore",
        "--json",
    )
    assert [row["bertscore"] for row in json.loads(done.stdout)["scores"]] == [None]
    assert "BERTScore is withheld" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--match", "cosine"], "Choose from"),
        (["--threshold", "101"], "0 to 100"),
        (["--metric", "meteor"], "Choose from"),
        (["--system", "missing.de"], "not found"),
    ],
)
def test_bad_input_is_a_clear_error(tmlens, matched, arguments, message):
    done = tmlens("run", matched, *arguments, fails=True)
    assert message in done.stderr and not done.stdout


def test_match_needs_no_references(tmlens, matched):
    sources, targets = (read_lines(matched / f"train.{lang}") for lang in ("en", "de"))
    rows = json.loads(tmlens("match", matched, "-q", sources[4], "-k", 2, "--json").stdout)
    assert [rows[0][key] for key in ("score", "target", "file", "line")] == [100, targets[4], "train.en", 5]
    assert len(rows) == 2
    piped = tmlens(
        "match",
        matched / "train.en",
        matched / "train.de",
        "--format",
        "targets",
        input=f"\n{sources[7]}\r\n",
    )
    assert piped.stdout == f"\n{targets[7]}\n"


def test_table_gives_the_apis_tables(tmlens, matched):
    printed = tmlens(
        "table", "slices", matched, "--by", "label:topic", "--metric", "bleu", "--format", "json"
    )
    assert json.loads(printed.stdout) == Study.load(matched).slices("label:topic", "bleu").to_dict("records")
    assert "takes no --side" in tmlens("table", "gains", matched, "--side", "source", fails=True).stderr
    assert "word-accuracy" in tmlens("table", "list").stdout


def test_the_cache_can_be_cleared(tmlens, matched, tmp_path):
    environment = os.environ | {"TMLENS_CACHE": str(tmp_path)}
    assert "Searching" in tmlens("run", matched, env=environment).stderr
    assert "Searching" not in tmlens("run", matched, env=environment).stderr
    tmlens("cache", "--clear", env=environment)
    assert not list(tmp_path.rglob("*.npz"))


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import tmcore.cli", {"numpy", "numba", "pandas", "streamlit", "torch"}),
        ("import tmcore; tmcore.Study.load(sys.argv[1]).scores()", {"streamlit", "torch"}),
    ],
)
def test_heavy_libraries_load_only_when_used(matched, code, absent):
    command = [sys.executable, "-c", f"import sys; {code}; print(*sys.modules)", matched]
    assert not absent & set(
        subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    )


def test_output_is_utf8_without_terminal_codes_in_any_locale(tmlens, tmp_path):
    (tmp_path / "memory.tsv").write_text("en\tja\nred door\t赤い\x1b[2J扉\n")
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert (
        "赤い\\x1b[2J扉" in tmlens("match", tmp_path / "memory.tsv", "-q", "red door", env=ascii_only).stdout
    )
