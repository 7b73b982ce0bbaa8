import csv
import io
import json
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace

import openpyxl
import pytest
import sacrebleu

import tmcore
from tests.report.conftest import HOSTILE
from tmcore.analysis.view import View
from tmcore.catalogue import entries
from tmcore.errors import InputError, MissingExtraError
from tmcore.report.bundle import export_zip
from tmcore.report.file_names import with_safe_names
from tmcore.report.tables import TABLE_FORMATS
from tmcore.study import Study


def test_the_command_writes_every_table_and_figure(tmlens, version_1, tmp_path):
    pytest.importorskip("choreographer")
    if not shutil.which("chromium"):
        pytest.skip("needs a browser")
    tmlens("export", version_1, "--out", tmp_path)
    results = with_safe_names({entry.name: entry.result() for entry in entries(Study.load(version_1))})
    tables = set(results)
    assert {"scores", "slices-length", "sentences", "matches"} <= tables
    assert {f"{name}.{kind}" for name in [*tables, "notes", "inputs"] for kind in TABLE_FORMATS} <= {
        path.name for path in (tmp_path / "tables").iterdir()
    }
    figures = [name for name, result in results.items() if result.draw]
    for kind, start in ("svg", b"<svg"), ("pdf", b"%PDF"), ("png", b"\x89PNG"):
        assert [path.read_bytes()[:4] for path in tmp_path.glob(f"figures/*.{kind}")] == [start] * len(
            figures
        )
    assert not (tmp_path / "memory.tmx").exists()


def test_outputs_tmx_and_methods_agree_with_the_study(sample, tmp_path):
    tmcore.export_study(sample, tmp_path, formats=["csv"], memory=True)
    corpus = sample.corpus
    with (tmp_path / "tables" / "scores.csv").open(encoding="utf-8-sig") as file:
        scores = {row["name"]: float(row["chrF"]) for row in csv.DictReader(file)}
    for name, file in ("TM (dev)", "tm-dev.de"), ("Oracle (all)", "oracle-all.de"):
        lines = tmcore.corpus.read_lines(tmp_path / "outputs" / file)
        assert sacrebleu.corpus_chrf(lines, [corpus.test.target]).score == pytest.approx(scores[name])
    memory, matches = (
        tmcore.read_pairs(tmp_path / name, source_lang="en", target_lang="de")
        for name in ("memory.tmx", "matches.tmx")
    )
    assert memory.source == corpus.train.source + corpus.dev.source
    assert matches.target == sample.output(View.resolve(sample).tm)
    paragraph = (tmp_path / "methods.txt").read_text()
    assert paragraph.strip() == tmcore.methods_paragraph(sample)
    assert all(signature in paragraph for signature in sample.signatures().values())


def test_hostile_text_stays_text_and_the_latex_compiles(hostile, tmp_path):
    written = tmcore.export_study(hostile, tmp_path / "out", formats=TABLE_FORMATS)
    assert all(path.resolve().is_relative_to(tmp_path / "out") for path in written)
    sheet = openpyxl.load_workbook(tmp_path / "out/tables/sentences.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet["B"][1:]] == [(text, "s") for text in HOSTILE]
    for path in tmp_path.glob("out/tables/*.csv"):
        with path.open(encoding="utf-8-sig") as file:
            assert not any(cell.startswith("=1") for row in csv.reader(file) for cell in row)
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex")
    body = "".join(f"\\input{{{path}}}\\clearpage\n" for path in written if path.suffix == ".tex")
    start = "\\documentclass{article}\\usepackage{booktabs}\\begin{document}\n"
    (tmp_path / "paper.tex").write_text(f"{start}{body}\\end{{document}}")
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stdout[-2000:]


@pytest.mark.parametrize("missing", [{"dev": None}, {"train": None, "dev": None}, {"systems": {}}])
def test_a_study_that_lacks_a_part_gives_what_it_can(version_1, missing):
    study = Study(replace(Study.load(version_1).corpus, own_scores={}, **missing))
    names = zipfile.ZipFile(io.BytesIO(export_zip(study, formats=["md"]))).namelist()
    assert "tables/scores.md" in names
    assert ("tables/control.md" in names, "matches.tmx" in names) == (
        "dev" not in missing,
        "train" not in missing,
    )
    assert all(entry.result().figure().data for entry in entries(study) if entry.result().draw)


def test_an_export_never_becomes_or_replaces_an_input(sample_data, tmp_path):
    folder = shutil.copytree(sample_data / "matched", tmp_path / "study")
    study = Study.load(folder)
    for taken in folder, folder / "systems":
        with pytest.raises(InputError, match="holds inputs"):
            tmcore.export_study(study, taken)
    tmcore.export_study(study, folder / "paper", formats=["csv"], memory=True)
    assert Study.load(folder).corpus == study.corpus
    reusing = Study.load(folder, systems={"earlier": folder / "paper/outputs/tm-dev.de"})
    with pytest.raises(InputError, match="is an input"):
        tmcore.export_study(reusing, folder / "paper", formats=["csv"])


def test_without_the_images_extra_the_rest_is_written(version_1, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "choreographer", None)
    with pytest.raises(MissingExtraError, match=r"Everything but the figures.*pip install"):
        tmcore.export_study(Study.load(version_1), tmp_path, formats=["md", "svg"])
    assert json.loads((tmp_path / "results.json").read_text())["sizes"]["test"] == 4
