"""Simulated raters. Their answers exist only in these tests."""

import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from tests.dashboard.conftest import browser, dashboard, new_visitor, shared_dashboard, visitor  # noqa: F401
from tests.report.conftest import hostile, open_report  # noqa: F401
from tmcore import Study
from tmcore.analysis.judging.codes import Codes
from tmcore.cli import cli
from tmcore.corpus import load_corpus
from tmcore.corpus.sources import in_memory

SYSTEM, TM = "t5-small", "TM (all)"


@pytest.fixture(scope="session")
def corpus(sample_data):
    return load_corpus(sample_data / "matched")


@pytest.fixture
def study(corpus):
    return Study(corpus)


def command(*arguments):
    """Run `tmlens` in this process, which is quicker than in one of its own."""
    return CliRunner().invoke(cli, list(map(str, arguments)), catch_exceptions=False)


def changed(study, **changes):
    """The study with other inputs, and the same annotations."""
    return Study(replace(study.corpus, **changes), study.settings, study.results, study.annotations)


def answers_file(
    study, name, winners=None, comments=None, saved="2030-01-01T00:00:00.000Z", pair=(SYSTEM, TM)
):
    """What a page saves. `winners` gives each line the preferred output's name, "both" or "neither"."""
    codes, choices = Codes(study), {}
    for line, winner in (winners or {}).items():
        shown = pair if line % 2 else pair[::-1]
        choice = ("first", "second")[shown.index(winner)] if winner in shown else winner
        choices[codes.comparison(int(line), shown)] = choice
    content = {
        "format": "tmlens-answers",
        "version": 1,
        "test": codes.test,
        "outputs": [codes.output(output) for output in pair],
        "saved": saved,
        "name": name,
        "comments": {line: {"starred": False, "text": text} for line, text in (comments or {}).items()},
        "choices": choices,
    }
    return in_memory("answers.json", json.dumps(content).encode())
