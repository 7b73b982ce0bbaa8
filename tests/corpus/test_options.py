"""The options by which commands name a study."""

import pytest
import typer
from typer.testing import CliRunner

from tmcore.cli.inputs import CorpusInputs
from tmcore.cli.options import with_option_groups
from tmcore.errors import InputError


def load(line):
    loaded = []

    def command(inputs: CorpusInputs):
        loaded.append(inputs.load())

    app = typer.Typer()
    app.command()(with_option_groups(command))
    CliRunner().invoke(app, line, catch_exceptions=False)
    return loaded[0]


def test_files_of_any_name_take_stated_roles(write, monkeypatch):
    monkeypatch.chdir(
        write({name: f"{n}\n" for n, name in enumerate(["a", "b", "c", "d", "e", "lr=3", "g", "h", "i"])})
    )
    corpus = load(
        "--train a --train b --test c --test d --system best=e --system lr=3 --reference g --labels topic=h "
        "--scores comet/best=i -s en -t zh-CN"
    )
    assert (corpus.source_lang, corpus.target_lang) == ("en", "zh-CN")
    assert [(pairs.source, pairs.target) for pairs in corpus.splits.values()] == [
        (["0"], ["1"]),
        (["2"], ["3"]),
    ]
    assert (corpus.systems, corpus.extra_references) == ({"best": ["4"], "lr=3": ["5"]}, [["6"]])
    assert (corpus.labels, corpus.own_scores) == ({"topic": ["7"]}, {"comet": {"best": [8]}})


def test_columns_swap_and_nfc(write, monkeypatch):
    monkeypatch.chdir(write({"train.csv": "p,q,r\na,b,c\n", "test.csv": "p,q,r\nd,e,e\u0301\n"}))
    corpus = load(". --source-column q --target-column r --swap --no-nfc")
    assert (corpus.train.source, corpus.test.source, corpus.test.target) == (["c"], ["e\u0301"], ["e"])


@pytest.mark.parametrize(
    ("line", "message"), [("", "Name a study"), (". --scores a.txt", "METRIC/SYSTEM=FILE")]
)
def test_incomplete_options_are_explained(line, message):
    with pytest.raises(InputError, match=message):
        load(line)
