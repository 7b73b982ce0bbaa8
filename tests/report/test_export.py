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
from tmcore.report.bundle import Export, export_zip
from tmcore.report.file_names import with_safe_names
from tmcore.report.tables import TABLE_FORMATS
from tmcore.study import Study


def files_under(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*.*") if path.name[0] != "."}


@pytest.mark.slow
def test_the_command_writes_every_table_and_figure(tmlens, version_1, tmp_path):
    pytest.importorskip("choreographer")
    if not shutil.which("chromium"):
        pytest.skip("needs a browser")
    tmlens("export", version_1, "--out", tmp_path, "--all")
    results = with_safe_names({entry.name: entry.result() for entry in entries(Study.load(version_1))})
    names = [*results, "gains", "coverage", "notes", "inputs"]
    assert {f"tables/{name}.{kind}" for name in names for kind in ("csv", "xlsx", "md")} <= files_under(
        tmp_path
    )
    figures = [name for name, result in results.items() if result.draw]
    for kind, start in ("svg", b"<svg"), ("pdf", b"%PDF"), ("png", b"\x89PNG"):
        starts = [path.read_bytes()[:4] for path in tmp_path.glob(f"figures/*.{kind}")]
        assert starts == [start] * len(figures)
    assert not (tmp_path / "memory.tmx").exists()


def test_by_default_only_what_a_paper_needs_is_written_and_the_rest_is_removed(sample, tmp_path):
    tmcore.export_study(sample, tmp_path, formats=["tex"], memory=True, everything=True)
    everything = files_under(tmp_path)
    assert {"memory.tmx", "tables/hybrid.tex"} <= everything
    assert not {"tables/sentences.tex", "tables/matches.tex", "tables/leaks.tex"} & everything
    tmcore.export_study(sample, tmp_path, formats=["tex"])
    tables = {name for name in files_under(tmp_path) if name.startswith("tables/")}
    assert {"tables/scores.tex", "tables/comparisons.tex"} <= tables < everything and len(tables) <= 8
    assert not (tmp_path / "memory.tmx").exists()


def test_one_table_can_be_had_alone_and_leaves_the_others(sample, tmp_path):
    tmcore.export_study(sample, tmp_path, formats=["csv"], only=["hybrid"])
    tmcore.export_study(sample, tmp_path, formats=["csv"], only=["sizes"])
    assert files_under(tmp_path) == {"tables/hybrid.csv", "tables/sizes.csv"}
    with pytest.raises(InputError, match=r"Choose from: .*scores"):
        tmcore.export_study(sample, tmp_path, only=["score"])
    with pytest.raises(InputError, match="sentences cannot be written as tex"):
        tmcore.export_study(sample, tmp_path, formats=["tex"], only=["sentences"])


def test_an_edited_file_stops_the_export_before_anything_is_written(sample, tmp_path):
    tmcore.export_study(sample, tmp_path, formats=["csv"])
    (tmp_path / "methods.tex").write_text("my own words")
    with pytest.raises(InputError, match="--force"):
        tmcore.export_study(sample, tmp_path, formats=["md"])
    assert (tmp_path / "methods.tex").read_text() == "my own words"
    assert not list(tmp_path.rglob("*.md"))
    tmcore.export_study(sample, tmp_path, formats=["md"], force=True)
    assert "TM Lens" in (tmp_path / "methods.tex").read_text()


def test_the_score_table_groups_its_rows_and_marks_significance(sample, tmp_path):
    corpus = sample.corpus
    systems = {"blank": [""] * len(corpus.test), "perfect": corpus.test.target}
    tmcore.export_study(Study(replace(corpus, systems=systems)), tmp_path, ["ter"], ["tex"], only=["scores"])
    table = (tmp_path / "tables/scores.tex").read_text()
    order = ["Floors", "Translation memories", "TM (dev)", "Oracles", "Systems", "perfect", "blank"]
    assert sorted(order, key=table.index) == order
    rows = {line.split(" & ")[0]: line for line in table.splitlines()}
    assert rows["perfect"].count("uparrow") == 4 and rows["blank"].count("downarrow") >= 3
    assert "chrF" in rows["name"] and "Lower TER is better" in table


def compile_latex(paths, folder):
    """Return pdfLaTeX's log of these fragments on a page 455 pt wide."""
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex")
    body = "".join(f"\\input{{{path}}}\\clearpage\n" for path in paths if path.suffix == ".tex")
    start = r"\documentclass[11pt]{article}\usepackage{booktabs,longtable}\textwidth=455pt\begin{document}"
    (folder / "paper.tex").write_text(f"{start}\n{body}\\end{{document}}")
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], cwd=folder, capture_output=True)
    assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout.decode(errors="replace")


@pytest.mark.slow
def test_every_latex_table_fits_the_page_with_twenty_long_names(twenty_systems, tmp_path):
    written = tmcore.export_study(twenty_systems, tmp_path / "out", ["ter"], ["tex"], everything=True)
    tables = [path for path in written if path.parent.name == "tables"]
    assert len(tables) > 20
    assert "Overfull" not in compile_latex(tables, tmp_path)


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


@pytest.mark.slow
def test_hostile_text_stays_text_and_the_latex_compiles(hostile, tmp_path):
    written = tmcore.export_study(hostile, tmp_path / "out", formats=TABLE_FORMATS, everything=True)
    assert all(path.resolve().is_relative_to(tmp_path / "out") for path in written)
    sheet = openpyxl.load_workbook(tmp_path / "out/tables/sentences.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet["B"][1:]] == [(text, "s") for text in HOSTILE]
    for path in tmp_path.glob("out/tables/*.csv"):
        with path.open(encoding="utf-8-sig") as file:
            assert not any(cell.startswith("=1") for row in csv.reader(file) for cell in row)
    compile_latex(written, tmp_path)


@pytest.mark.parametrize("missing", [{"dev": None}, {"train": None, "dev": None}, {"systems": {}}])
def test_a_study_that_lacks_a_part_gives_what_it_can(version_1, missing):
    study = Study(replace(Study.load(version_1).corpus, own_scores={}, **missing))
    names = zipfile.ZipFile(io.BytesIO(export_zip(study, Export(formats=["md"], everything=True)))).namelist()
    assert "tables/scores.md" in names
    has_memory = "train" not in missing
    assert ("tables/control.md" in names, "matches.tmx" in names) == (has_memory, has_memory)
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
