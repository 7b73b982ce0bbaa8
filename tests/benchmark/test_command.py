import json
import shutil

import pytest

from tmcore.cli.compare import _print_results
from tmcore.plain_data import to_json

pytestmark = pytest.mark.slow


def test_one_command_writes_the_tables_figures_and_report(tmlens, benchmark, tmp_path):
    if not shutil.which("chromium") and not shutil.which("google-chrome"):
        pytest.skip("Chromium is not installed")
    printed = tmlens("compare", benchmark, "--out", tmp_path).stdout
    assert printed.startswith("strong ranks first over 7 directions")
    assert {"directions.tex", "ranking.csv", "leads.pdf", "by-size.png", "report.html"} <= {
        path.name for path in tmp_path.iterdir()
    }
    assert "de-pl & 120 & 40 & 80 & 75" in (tmp_path / "directions.tex").read_text()
    (tmp_path / "directions.tex").write_text("my edits")
    assert "was edited" in tmlens("compare", benchmark, "--out", tmp_path, fails=True).stderr


def test_a_narrow_terminal_folds_no_number(results, capsys, monkeypatch):
    monkeypatch.setenv("TTY_COMPATIBLE", "1")
    monkeypatch.setenv("COLUMNS", "80")
    _print_results(results)
    data, scores = (line.split() for line in capsys.readouterr().out.splitlines() if line[:6] == "fi-de ")
    assert data[1:4] == ["120", "40", "80"] and scores[3:5] == ["rare", "100.00"]


def test_the_report_quotes_no_sentence(tmlens, benchmark, tmp_path):
    tmlens("report", benchmark / "benchmark.toml", "--out", tmp_path / "r.html", "--title", "<Mine>")
    page = (tmp_path / "r.html").read_text()
    assert "&lt;Mine&gt;" in page and "ranks first" in page and "pl-de" in page
    text = page.partition("<script")[0]
    lines = [line for path in benchmark.glob("data/*/*") for line in path.read_text().splitlines()]
    assert not [line for line in lines if line[:20] in text]
    refused = tmlens("report", benchmark, "--out", tmp_path / "r.html", "--judge", "5", fails=True)
    assert "for one study" in refused.stderr


def test_a_named_study_that_fails_does_not_stop_the_others(tmlens, sample_data):
    done = tmlens("compare", "nowhere", sample_data / "matched", "--json", fails=True)
    found = json.loads(done.stdout)
    assert found["failed"] == [{"name": "nowhere", "error": "nowhere: not found."}]
    assert [study["name"] for study in found["studies"]] == ["Sample: matched"]


def test_directions_go_to_the_cluster(tmlens, benchmark, results):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as local:
        options = "--json", "--no-cache", "--metric", "chrf", "--metric", "ter"
        done = tmlens("compare", benchmark, *options, "--scheduler", local.scheduler_address)
        assert local.scheduler.n_tasks == 8
    assert json.loads(done.stdout) == json.loads(to_json(results.as_plain_data()))
