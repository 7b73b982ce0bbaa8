"""One walk over the catalogue: every interface gives the same numbers, about the same TM."""

import inspect
import io
import json
import re
import zipfile
from dataclasses import replace

import pandas as pd
import pytest
from lxml import html
from streamlit.testing.v1 import AppTest
from typer.testing import CliRunner

from tests.report.conftest import unpacked  # noqa: F401
from tmcore import Study
from tmcore.analysis.view import View
from tmcore.catalogue import ANALYSES, entries
from tmcore.cli import cli
from tmcore.corpus import Pairs
from tmcore.plain_data import records, to_json
from tmcore.report.bundle import Export, export_zip
from tmcore.report.file_names import with_safe_names
from tmcore.report.page import report_bytes
from tmcore.report.tables import labelled, shown_columns

METRICS = ["chrf", "bleu", *(pytest.param(name, marks=pytest.mark.slow) for name in ("chrf++", "ter"))]


@pytest.fixture(scope="module")
def study(sample_data, private_cache):
    return Study.load(sample_data / "mismatched")


def numbers(table):
    return table.select_dtypes("number").dropna(axis="columns", how="all").astype(float)


def assert_same_numbers(found, expected, name):
    expected = numbers(expected)
    found = found[list(expected)].astype(float).reset_index(drop=True)
    pd.testing.assert_frame_equal(found, expected.reset_index(drop=True), obj=name)


def test_the_best_tm_of_the_sample_depends_on_the_metric(study):
    """Without this, the walks below could not tell one interface's default from another's."""
    assert [View.resolve(study, metric).tm for metric in ("chrf", "bleu")] == ["TM (dev)", "TM (all)"]


def test_each_analysis_has_a_documented_method():
    for name in ANALYSES:
        assert getattr(Study, name.replace("-", "_")).__doc__, name


@pytest.mark.slow
@pytest.mark.parametrize("metric", METRICS)
def test_python_and_the_command_give_each_table(study, sample_data, metric):
    for name, analysis in ANALYSES.items():
        if not analysis.applies_to(study):
            continue
        method = getattr(study, name.replace("-", "_"))
        accepted = inspect.signature(method).parameters
        chosen = {"metric": metric} if "metric" in accepted else {"metrics": [metric]}
        # A method without a metric has only chrF's defaults.
        table = method(**chosen) if chosen.keys() <= accepted.keys() else method()
        option = ["--metric", metric] if chosen.keys() <= accepted.keys() else []
        done = CliRunner().invoke(
            cli, ["table", name, str(sample_data / "mismatched"), "--format", "json", *option]
        )
        assert done.exit_code == 0, (name, done.exception)
        assert json.loads(done.stdout) == json.loads(to_json(records(table))), name


@pytest.mark.slow
@pytest.mark.parametrize("metric", METRICS)
def test_the_export_and_the_report_give_each_table(study, metric):
    shown = list(dict.fromkeys(["chrf", "chrf++", "bleu", metric]))
    exported = zipfile.ZipFile(io.BytesIO(export_zip(study, Export([metric], ["csv"], everything=True))))
    page = html.fromstring(report_bytes(study, [metric]))
    reported = [[cell.text_content().strip() for cell in row] for row in page.iter("tr")]
    for name, entry in with_safe_names({e.name: e for e in entries(study, metric, metrics=shown)}).items():
        result = entry.result()
        table = pd.read_csv(exported.open(f"tables/{name}.csv"))
        assert_same_numbers(table, labelled(result.table, result.metric), name)
        if entry.analysis.in_report and not entry.analysis.per_sentence:
            columns = shown_columns(labelled(result.table_to_read, result.metric))
            rows = [list(row) for row in zip(*(column.cells for column in columns), strict=True)]
            assert all(row in reported for row in rows), name
    tm = View.resolve(study, metric).tm
    shares, comparisons = (
        pd.read_csv(exported.open(f"tables/{name}.csv")) for name in ("shares", "comparisons")
    )
    leading = comparisons[comparisons["metric"] == study.label(metric)]
    assert set(shares["against"]) == set(leading["against"]) == {tm}
    assert ANALYSES["scores"].result(study, metric=metric).answer in " ".join(page.text_content().split())


def page_script(folder, page):
    import streamlit as st

    from tmcore.dashboard.gate import cookie_name
    from tmcore.dashboard.server import Launch, Server
    from tmcore.dashboard.visitors import begin_run
    from tmcore.dashboard.widgets import showing_errors
    from tmcore.locations import APP_FOLDER

    if "server" not in st.session_state:
        st.session_state["server"] = Server(Launch([folder]))
    server = st.session_state["server"]
    begin_run(server.visit({cookie_name(server.gate.owner_key): server.gate.owner_key}))
    with showing_errors():
        exec((APP_FOLDER / "pages" / f"{page}.py").read_text(), {})


def open_page(sample_data, page, **choices):
    app = AppTest.from_function(
        page_script, args=(str(sample_data / "mismatched"), page), default_timeout=300
    )
    app.query_params.update(choices)
    app.run()
    assert not app.exception and not app.error
    return app


@pytest.mark.slow
@pytest.mark.parametrize("metric", METRICS)
def test_the_dashboard_gives_each_table_and_the_same_tm(study, sample_data, metric):
    label, tm = study.label(metric), View.resolve(study, metric).tm
    for page in "baselines", "sentences", "systems":
        app = open_page(sample_data, page, metric=label)
        answers = " ".join(each.proto.body for each in app.get("html") if 'class="answer"' in each.proto.body)
        assert set(re.findall(r"TM \((?:dev|train|all)\)", answers)) <= {tm}, page
        assert page == "systems" or tm in answers
    shown = list(dict.fromkeys(["chrf", "chrf++", "bleu", metric]))
    app = open_page(sample_data, "report", metric=label, share="Exports")
    for name, entry in with_safe_names({e.name: e for e in entries(study, metric, metrics=shown)}).items():
        app.selectbox(key="exhibit").select(name).run()
        result = entry.result()
        assert_same_numbers(app.dataframe[-1].value, labelled(result.table, result.metric), name)


@pytest.mark.slow
def test_what_a_figures_only_report_may_hold_quotes_no_text(study, unpacked):  # noqa: F811
    def marked(lines):
        return [" ".join(f"ʘ{word}" for word in line.split()) for line in lines]

    corpus = study.corpus
    splits = {
        name: Pairs(marked(pairs.source), marked(pairs.target)) for name, pairs in corpus.splits.items()
    }
    others = {
        field: {name: marked(lines) for name, lines in getattr(corpus, field).items()}
        for field in ("systems", "labels")
    }
    secret = Study(replace(corpus, **splits, **others))

    def held(entry):
        result = entry.result()
        figure = json.loads(result.figure().to_json()) if result.draw else None
        parts = [result.answer, result.caption, result.table_to_read.to_csv(), figure]
        return json.dumps(parts, ensure_ascii=False)

    assert any("ʘ" in held(entry) for entry in entries(secret))
    for entry in entries(secret, with_text=False):
        assert "ʘ" not in held(entry), entry.name
    assert "ʘ" in unpacked(report_bytes(secret))
    assert "ʘ" not in unpacked(report_bytes(secret, figures_only=True))
