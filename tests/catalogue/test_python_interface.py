import inspect
import re
import subprocess
import sys
from importlib.util import find_spec

import pytest

import tmcore
from tmcore import Settings, Study
from tmcore.analysis.settings import SETTINGS, SettingChanges
from tmcore.analysis.view import View
from tmcore.catalogue import ANALYSES
from tmcore.corpus import Corpus, Pairs, load_corpus
from tmcore.errors import InputError
from tmcore.study import LoadOptions


@pytest.fixture(scope="module")
def study(sample_data, private_cache):
    return Study.load(sample_data / "matched")


def test_generators_serve_as_lists(study):
    assert "bleu" in study.scores(name for name in ["bleu"])
    assert "bleu" in study.scores(["bleu"])
    queries = study.corpus.train.source[:2]
    assert study.lookup(map(str, queries), k=1)["source"].tolist() == queries


def test_a_misspelt_keyword_is_told_of_the_settings_too(sample_data):
    with pytest.raises(InputError, match=r"'treshold'.*systems.*threshold"):
        Study.load(sample_data / "matched", treshold=5)


def test_the_typed_keywords_are_the_real_ones():
    assert set(SettingChanges.__annotations__) == set(SETTINGS)
    parameters = inspect.signature(load_corpus).parameters.values()
    assert {each.name for each in parameters if each.kind is each.KEYWORD_ONLY} <= set(
        LoadOptions.__annotations__
    )


@pytest.mark.parametrize(
    "setting", [each for each in SETTINGS.values() if each.range], ids=lambda each: each.name
)
def test_a_setting_out_of_range_is_refused_by_its_label(setting):
    for value in setting.range[0] - 1, setting.range[1] + 1, float("nan"):
        with pytest.raises(InputError, match=setting.label.replace("+", r"\+")):
            Settings(**{setting.name: value})


def test_without_a_memory_systems_are_set_against_the_first_and_never_against_themselves():
    test = Pairs(["a b"], ["the red door"])
    systems = {"first": ["the red door"], "weak": ["x"], "second": ["the red"]}
    view = View.resolve(Study(Corpus("own", "en", "de", test, systems=systems)))
    assert (view.system, view.against, view.rival, view.start) == ("first", "first", "second", "weak")


def test_objects_introduce_themselves_briefly(study):
    shown = [
        study,
        study.corpus,
        study.corpus.train,
        study.verdict(),
        View.resolve(study),
        ANALYSES["scores"],
    ]
    assert all(len(repr(each)) < 1000 for each in shown)
    assert {"scores", "load", "names", "save"} <= set(dir(study)) and "statistics_of" not in dir(study)
    assert all(hasattr(study, name) for name in dir(study))
    assert "t5-small" in study._repr_html_()
    assert all(getattr(tmcore, name) for name in dir(tmcore))


def test_a_notebook_shows_names_as_text():
    study = Study(Corpus("<i>", "en", "de", Pairs(["a"], ["b"]), systems={"<b>x</b>": ["b"]}))
    assert "<b>" not in study._repr_html_() and "<i>" not in study._repr_html_()


@pytest.mark.slow
@pytest.mark.skipif(not find_spec("mypy"), reason="needs mypy")
def test_a_type_checker_knows_every_public_name_and_catches_misspellings(tmp_path, sample_data):
    wrong = [
        "tmcore.Studdy",
        "study.scorse()",
        "study.gains(sytem='a')",
        "tmcore.Study.load('a', treshold=5)",
    ]
    lines = ["import tmcore", "study = tmcore.Study.load('a', threshold=5)", *wrong]
    lines += ["study.gains(system='a')", *(f"tmcore.{name}" for name in dir(tmcore))]
    (tmp_path / "user.py").write_text("\n".join(lines))
    command = [sys.executable, "-m", "mypy", tmp_path / "user.py"]
    printed = subprocess.run(command, cwd=sample_data.parent, capture_output=True, text=True).stdout
    assert re.findall(r"user.py:(\d+): error", printed) == ["3", "4", "5", "6"], printed
