"""Questions on the command line and in Python, `tmlens init`, and the account of what was read."""

import os
import pickle
import shlex
import shutil
import sys

import pytest
from typer.testing import CliRunner

import tmcore
from tests.corpus.layouts import described, files_of
from tests.corpus.writers import workbook
from tmcore.cli import cli
from tmcore.corpus import load_corpus
from tmcore.errors import InputError

DOUBTFUL = files_of("t.csv=source:S,Translation:A,Reviewed:R")


def init(*arguments):
    return CliRunner().invoke(cli, ["init", *map(str, arguments)], catch_exceptions=False)


def test_python_raises_with_the_best_guess(write):
    with pytest.raises(
        tmcore.AmbiguousRoles, match="Which is the reference: Translation, Reviewed"
    ) as raised:
        load_corpus(write(DOUBTFUL))
    assert [role.column for role in pickle.loads(pickle.dumps(raised.value)).plan.used("target", "test")] == [
        "Reviewed"
    ]
    assert described(load_corpus(write({}), target_column="Translation")) == "S>A R"


@pytest.mark.slow
def test_the_command_exits_with_3_and_the_command_that_accepts(write, tmlens):
    asked = tmlens("run", write(DOUBTFUL), fails=True, input="")
    assert (asked.returncode, asked.stdout) == (3, "")
    [command] = [line for line in asked.stderr.splitlines() if line.startswith("  tmlens ")]
    assert "Reference: t.csv, column Reviewed" in tmlens(*shlex.split(command)[1:]).stdout


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "status"), [(b"y\n", 0), (b"n\n", 3)])
def test_the_command_asks_on_a_terminal(write, answer, status):
    import pty
    import subprocess

    ours, theirs = pty.openpty()
    os.write(ours, answer)
    command = [sys.executable, "-m", "tmcore", "match", write(DOUBTFUL) / "t.csv", "-q", "a"]
    done = subprocess.run(
        command, stdin=theirs, stderr=theirs, stdout=subprocess.PIPE, check=False, timeout=600
    )
    shown = os.read(ours, 10_000)
    os.close(ours), os.close(theirs)
    assert (done.returncode, b"Go on with that?" in shown, b"t.csv:" in done.stdout) == (
        status,
        True,
        not status,
    )


@pytest.mark.parametrize(
    "layout",
    [
        "t.csv=source:S,Translation:A,Reviewed:R,domain:L",
        "test.en=S test.de=R ref.de=R2 train.en=ts train.de=tt train_bt.tsv=en:us,de:ut a/x.de=A b/x.de=B",
        "test.a.csv=en:S,de:R,mt:A test.b.csv=en:os,de:ot,mt:ot~",
        'ref.txt=R systems/file.txt=A systems/ü"#.txt=B scores/mqm/file.txt=N',
        "train.en=ts train.de=tt test.en=S test.google.de=A",
        "train.en=ts train.de=tt dev.en=ds dev.de=dt valid.en=os valid.de=ot",
    ],
)
@pytest.mark.parametrize("form", ["folder", "zip"])
def test_init_writes_the_guess_which_then_loads_unasked(write, tmp_path, layout, form):
    path = write(files_of(layout))
    path = shutil.make_archive(path, "zip", path.parent, path.name) if form == "zip" else path
    guessed = load_corpus(path, "en", "de", accept_guess=True)
    init(path, "-s", "en", "-t", "de", "--out", tmp_path / "elsewhere/mine.toml")
    stated = load_corpus(tmp_path / "elsewhere/mine.toml")
    assert described(stated, names=True) == described(guessed, names=True)
    assert (stated.own_scores, stated.lower_is_better) == (guessed.own_scores, guessed.lower_is_better)


def test_init_names_sheets_and_replaces_no_file_unasked(write):
    sheets = {"Train": [("en", "de"), ("a", "b")], "Test": [("en", "de"), ("c", "d")]}
    folder = write({"all.xlsx": workbook(sheets)})
    init(folder)
    assert 'sheet = "Test"' in (folder / "study.toml").read_text()
    assert (load_corpus(folder).train.source, load_corpus(folder).test.target) == (["a"], ["d"])
    with pytest.raises(InputError, match="exists"):
        init(folder)


def test_what_was_read_names_each_part_and_what_is_left_out(write):
    layout = "test.csv=source:S,source_tagged:S~,ref:R,ref2:R2,mt:A notes.txt=os"
    layout += " train.a.tsv=:ts,:tt train.b.tsv=:us,:ut"
    corpus = load_corpus(write(files_of(layout)))
    assert corpus.what_was_read() == [
        "Test source: test.csv, column source",
        "Reference: test.csv, column ref",
        "Train source: train.a.tsv, column 1 + train.b.tsv, column 1",
        "Train target: train.a.tsv, column 2 + train.b.tsv, column 2",
        "Further reference: test.csv, column ref2",
        "Left out (its name does not tell what it is for): notes.txt",
        "Left out (another text is the source): test.csv, column source_tagged",
    ]
    assert repr(corpus) == "<Corpus study (src to tgt): train 35, test 12; 1 system>"
    assert repr(corpus.test) == "<Pairs: 12 pairs, from test.csv>"


@pytest.mark.slow
def test_match_keeps_the_settings_of_a_saved_study(write, tmp_path):
    folder = write({"train.en": "the red door\n", "train.de": "x\n", "test.en": "a\n", "test.de": "b\n"})
    tmcore.Study.load(folder, "en", "de", match="edit", threshold=60).save(tmp_path / "a.tmlens")

    def match(query, *options):
        return CliRunner().invoke(cli, ["match", str(tmp_path / "a.tmlens"), "-q", query, *options]).stdout

    assert "66.7" in match("the blue door")
    assert "no match" in match("the blue cup")
    assert "33.3" in match("the blue cup", "--threshold", "0")
