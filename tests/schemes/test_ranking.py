import json
import shlex
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
import sacrebleu

from tmcore import Study, plots
from tmcore.analysis import factors
from tmcore.analysis.factors import findings, labels, ranks, sources
from tmcore.analysis.factors.sources import from_study, published
from tmcore.dashboard.schemes.command import study_path, sweep_command
from tmcore.enrichment.settings import EnrichmentSettings
from tmcore.metrics import bertscore


def verdicts(experiment):
    return factors.ranking(experiment).set_index("name")["against baseline"].dropna().to_dict()


def test_the_papers_rule_on_its_rounded_figures():
    first = factors.ranking(published())[1:5]
    assert first["name"].tolist() == ["scheme-34", "scheme-33", "scheme-36", "scheme-30"]
    assert first["rank"].tolist() == [1, 2, 2, 4]
    assert first["combined"].iloc[0] == pytest.approx((0.306 + 0.928) / 2)


def test_the_boxes_bear_out_the_papers_text():
    bleu, bert = (factors.boxes(published(), metric).set_index("value") for metric in ("bleu", "bertscore"))
    assert round(bleu.loc["source", "mean"], 2) == 29.26
    assert bleu[bleu["factor"] == "parts"]["sd"].idxmin() == "n-gram"
    assert bert[bert["factor"] == "coverage"]["median"].idxmax() == "semantic"
    assert bleu.groupby("factor")["systems"].sum().tolist() == [54, 36, 54, 54]


def test_the_figure_holds_every_scheme_the_quartiles_and_the_baseline():
    figure, paper = plots.factor_boxes(published()), pd.read_csv(sources.PUBLISHED_FILE)
    [points] = figure.select_traces(lambda trace: trace.customdata is not None)
    assert sorted(points.x[:54]) == sorted(paper["bleu"])
    clicked = list(points.customdata)
    assert published().scores["bleu"][clicked].tolist() == list(points.x)
    both_sides = list(figure.select_traces({"type": "box"}))[8]
    assert (both_sides.q1[0], both_sides.median[0], both_sides.q3[0]) == pytest.approx(
        paper[paper["side"] == "both"]["bleu"].quantile([0.25, 0.5, 0.75]).tolist()
    )
    assert [shape.x0 for shape in figure.layout.shapes if shape.type == "line"] == [29.6]
    assert "Published" in figure.layout.xaxis.title.text


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "scheme,bleu\n0,29.6 ± 0.8\n1,31.2 ± 0.8\n2,31.3 ± 0.8\n3,27.9±0.8\n",
            ["better", "within noise", "worse"],
        ),
        (
            "scheme,seed,bleu\n0,1,20\n0,2,21\n1,1,21.4\n2,1,22\n3,1,10\n3,2,25\n",
            ["better", *["within noise"] * 2],
        ),
        ("scheme,ter,interval\n0,50,1\n1,40,1\n2,60,1\n", ["better", "worse"]),
    ],
)
def test_a_table_tells_noise_by_intervals_or_seeds(table, content, expected):
    assert list(verdicts(table(content)).values()) == expected


def test_bare_scores_get_no_verdict(table):
    experiment = table("scheme,bleu\n0,20\n1,30\n")
    assert "against baseline" not in factors.ranking(experiment)
    assert "cannot be told from noise" in findings.headline(experiment)


@pytest.mark.slow
def test_outputs_are_scored_as_by_sacrebleu_and_tested_in_pairs(folder, outputs):
    study, references = Study.load(folder), [(folder / "test.de").read_text().splitlines()]
    for row in study.schemes().itertuples():
        assert row.bleu == pytest.approx(sacrebleu.corpus_bleu(outputs[row.name], references).score)
        assert row.chrf == pytest.approx(sacrebleu.corpus_chrf(outputs[row.name], references).score)
    assert study.has_schemes()
    assert verdicts(from_study(study)) == {
        "scheme-19": "better",
        "scheme-03": "within noise",
        "scheme-36": "worse",
    }


def test_bertscore_joins_the_ranking_on_request(folder, monkeypatch):
    def score(outputs, references, model):
        return {
            name: pd.Series([float("nichts" in lines)] * len(lines)).to_numpy()
            for name, lines in outputs.items()
        }

    monkeypatch.setattr(bertscore, "score_outputs", score)
    ranking = Study.load(folder, cache=False).schemes("bertscore")
    assert ranking["name"][1] == "scheme-36"
    assert ranking["combined"][1] == pytest.approx((ranking["bleu"][1] / 100 + 1) / 2)


def test_scores_by_length_are_corpus_scores(folder, outputs):
    sources, references = ((folder / name).read_text().splitlines() for name in ("test.en", "test.de"))
    middle = [at for at, source in enumerate(sources) if 10 <= len(source.split()) <= 20]
    row = factors.by_length(from_study(Study.load(folder))).set_index("length").loc["10–20"]
    assert row["sentences"] == len(middle)
    for column, name in ("baseline score", "baseline"), ("system score", "scheme-19"):
        expected = sacrebleu.corpus_bleu(
            [outputs[name][at] for at in middle], [[references[at] for at in middle]]
        )
        assert row[column] == pytest.approx(expected.score)


@pytest.mark.slow
def test_a_sweep_is_chosen_on_dev_and_judged_against_its_seeds(sweep, tmp_path):
    Study.load(sweep).save(tmp_path / "saved.tmlens")
    for path in sweep, tmp_path / "saved.tmlens":
        experiment = from_study(Study.load(path))
        assert factors.best(experiment) == "scheme-03"
        assert ranks.seed_spread(experiment)["baseline"] == pytest.approx(1)
        assert verdicts(experiment) == {
            "scheme-03": "within noise",
            "scheme-19": "within noise",
            "scheme-36": "worse",
        }


def test_a_sweeps_scores_are_never_taken_for_other_outputs_or_settings(sweep):
    other_settings = Study.load(sweep, lowercase=True)
    (sweep / "systems/scheme-36.de").write_bytes((sweep / "test.de").read_bytes())
    other_output = Study.load(sweep)
    (sweep / "scheme-scores.csv").write_text("damaged")
    for experiment in map(from_study, [other_settings, other_output, Study.load(sweep)]):
        assert "left out" in experiment.notes[0]
        assert not ranks.has_dev(experiment)


@pytest.mark.slow
def test_a_sweep_that_has_only_its_baseline(sweep, tmlens):
    for path in sweep.glob("systems/scheme-*"):
        path.unlink()
    assert not Study.load(sweep).has_schemes()
    assert tmlens("schemes", sweep).stdout.startswith("So far there is only baseline")


def test_another_system_competes_with_schemes_once_it_has_a_factor(table):
    experiment = table("system,bleu\nscheme 1,20\nnllb,40\n")
    assert factors.best(experiment) == "scheme 1"
    assert factors.best(experiment.with_factors({"size": {"nllb": "big"}})) == "nllb"


def test_users_names_stay_text(table):
    experiment = table("system,<i>f</i>,bleu\n<b>x</b>,<a>,1\n").with_factors({"BLEU": {"<b>x</b>": "v"}})
    drawn = plots.factor_boxes(experiment).update_traces(customdata=None)  # which is never shown
    figure = json.dumps(drawn.to_dict(), default=str)
    assert not any(tag in figure for tag in ("<b>x", "<i>", "<a>"))
    assert labels.labelled(experiment, factors.ranking(experiment)).columns.is_unique


@pytest.mark.slow
def test_factors_kept_with_a_study_reach_the_command(folder, tmlens, tmp_path):
    study = Study.load(folder)
    study.annotations.kept["factors"] = {"size": {"scheme-03": "big", "removed": "small"}, "damaged": 3}
    study.save(tmp_path / "saved.tmlens")
    result = json.loads(tmlens("schemes", tmp_path / "saved.tmlens", "--json").stdout)
    assert [box["value"] for box in result["boxes"]["bleu"] if box["factor"] == "size"] == ["big"]


@pytest.mark.slow
def test_the_command_gives_the_pages_results(folder, tmlens, tmp_path):
    (tmp_path / "own.csv").write_text("system,size\nscheme-03,small\nscheme-19,big\n")
    result = json.loads(tmlens("schemes", folder, "--factors", tmp_path / "own.csv", "--json").stdout)
    assert result["answer"] == findings.headline(from_study(Study.load(folder)))
    assert [box["value"] for box in result["boxes"]["bleu"] if box["factor"] == "size"] == ["small", "big"]
    assert sum(row["sentences"] for row in result["by_length"]) == 200
    assert "stands out" in tmlens("schemes", "--shipped", "paper").stdout
    assert "not found" in tmlens("schemes", tmp_path / "missing.csv", fails=True).stderr


def test_the_sweep_command_names_the_study_and_is_quoted(folder):
    study = Study.load(folder.rename(path := folder.with_name("it's $(my) study")))
    assert study_path(study, folder.parent) == path
    words = shlex.split(
        sweep_command(study.corpus, path, "3,19", "small", 2, EnrichmentSettings(text="raw")).splitlines()[0]
    )
    assert Path(words[2]) == path
    assert " ".join(words[3:]) == "-s en -t de --scheme 3,19 --preset small --seeds 2 --text raw --out sweep"
    assert study_path(Study(replace(study.corpus, dev=None)), folder.parent) is None
