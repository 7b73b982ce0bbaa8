import json
import os
import shutil
from dataclasses import replace

import numpy as np
import pytest

from tmcore import Study, TMLensError
from tmcore.benchmark import figures, wording
from tmcore.benchmark.comparing import compare
from tmcore.benchmark.job import Job
from tmcore.benchmark.places import Places, ProcessDied
from tmcore.corpus.benchmarks import Direction, find_benchmark
from tmcore.metrics.options import NGRAM_METRICS
from tmcore.parallel import limited_to
from tmcore.plain_data import to_json
from tmcore.report.summary import summary

pytestmark = pytest.mark.slow


@pytest.fixture
def loaded(monkeypatch):
    """The directions that were read as text."""
    names, load = [], Direction.load
    monkeypatch.setattr(Direction, "load", lambda self, *given: names.append(self.name) or load(self, *given))
    return names


def test_each_cell_equals_that_studys_own_run(benchmark, results):
    for direction, found in zip(find_benchmark(benchmark).directions, results.finished, strict=True):
        if direction.name not in ("de-pl", "pl-de", "de-tr"):
            continue
        study = Study.of(direction.load(), None, False, {})
        assert found.summary == json.loads(to_json(summary(study, [*NGRAM_METRICS, "ter"])))
        for metric, sign in ("chrf", 1), ("ter", -1):
            cells = results.cells(metric).set_index(["direction", "system"]).loc[direction.name]
            scores = study.scores_without_leaks(metric).set_index("name")
            for prefix, column in ("", "with leaks"), ("unleaked_", "without leaks"):
                own, tm = scores.loc[cells.index, column], (sign * scores.loc[list(study.tms), column]).max()
                assert cells[f"{prefix}score"].tolist() == own.tolist()
                assert cells[f"{prefix}lead"].tolist() == pytest.approx((sign * own - tm).tolist())


@pytest.mark.parametrize("metric", ["chrf", "ter"])
def test_neither_a_leak_nor_a_slip_decides_the_ranking(results, metric):
    cells = results.cells(metric).set_index(["direction", "system"])
    assert cells.loc[("de-pl", "weak"), "lead"] > cells.loc[("de-pl", "middling-a"), "lead"]
    assert cells.index[cells["misaligned"]].tolist() == [("de-tr", "strong")]
    ranking = results.ranking(metric).set_index("system")
    assert ranking["cluster"].to_dict() == {"strong": 1, "middling-a": 2, "middling-b": 2, "weak": 3}
    assert ranking.loc["strong", ["mean_rank", "directions"]].tolist() == [1, 7]
    assert ranking.loc["weak", "mean_rank"] == (7 * 4 + 3) / 8


def test_a_row_for_each_direction(results):
    table = results.directions().set_index("direction")
    assert table.loc["de-pl", ["train", "dev", "test", "leak %"]].tolist() == [120, 40, 80, 75]
    assert table.loc["fi-de", ["best system", "score"]].tolist() == ["rare", 100]
    assert table.loc["de-tr", "best system"].startswith("middling")
    assert table.loc["de-tr", "beat the TM"].endswith("of 3")


def test_a_bad_direction_and_a_stray_file_leave_the_rest(own_benchmark):
    (own_benchmark / "data/de-hu/train.hu").write_text("only one line\n")
    (own_benchmark / "data/de-pl/test.pl").unlink()
    shutil.copy(own_benchmark / "outputs/weak_de_fi.txt", own_benchmark / "outputs/weak_de_sv.txt")
    with limited_to(1):
        found = compare(own_benchmark).as_plain_data()
    assert [row["direction"] for row in found["table"]] == ["de-fi", "fi-de", "de-tr", "tr-de"]
    failed = {row["name"]: row["error"] for row in found["failed"]}
    assert "train.hu" in failed["de-hu"] and "train.hu" in failed["hu-de"] and "test.pl" in failed["de-pl"]
    assert [row["file"] for row in found["stray"]] == ["outputs/weak_de_sv.txt"]
    assert {"system", "mean_rank", "directions", "cluster"} <= found["ranking"][0].keys()


def test_only_a_changed_direction_is_read_again(own_benchmark, loaded):
    def scores(**settings):
        loaded.clear()
        with limited_to(1):
            found = compare(own_benchmark, target_lang="fi", **settings)
        return found.cells().set_index("system")["score"]

    first = scores()
    assert loaded == ["de-fi"] and scores().equals(first) and not loaded
    output = own_benchmark / "outputs/rare_de_fi.txt"
    before = output.stat()
    output.write_bytes(output.read_bytes().replace(b"a", b"e"))
    os.utime(output, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert scores()["rare"] < first["rare"]
    assert scores(char_order=3)["weak"] != first["weak"]
    scores(cache=False)
    assert loaded == ["de-fi"]


def test_a_pairs_second_direction_reuses_searches(own_benchmark, monkeypatch):
    for pair in "de-hu", "de-pl", "de-tr":
        shutil.rmtree(own_benchmark / "data" / pair)
    known, summarise = [], Job.run
    monkeypatch.setattr(Job, "run", lambda job: known.append(len(job.known)) or summarise(job))
    with limited_to(1):
        compare(own_benchmark, cache=False)
    assert known[0] == 0 < known[1]


def test_studies_with_other_settings_are_scored_like_the_first(sample_data, tmp_path):
    first = Study.load(sample_data / "matched")
    other = Study.load(sample_data / "mismatched", beta=1, lowercase=True)
    found = compare([first, other])
    alike = other.with_settings(beta=2, lowercase=False).scores().set_index("name")["chrf"]
    assert found.finished[1].scores("chrf", "TM").to_dict() == alike[list(other.tms)].to_dict()
    [said] = wording.problems(found)
    assert "beta 2" in said and "lowercase false" in said


def test_mistakes_are_named(benchmark, tmp_path):
    for arguments, message in [
        ({"source_lang": "fr"}, "no direction in those languages"),
        ({"treshold": 5}, "Unknown setting"),
        ({"metrics": "blue", "target_lang": "fi"}, "Unknown metric 'blue'"),
    ]:
        with pytest.raises(TMLensError, match=message):
            compare(benchmark, **arguments)
    with pytest.raises(TMLensError, match="nowhere: not found"):
        compare(tmp_path / "nowhere")


def test_a_process_that_dies_is_replaced():
    places = Places(2, "json")
    places.start()
    try:
        with places.borrowed() as one, places.borrowed() as other:
            [process] = [place for place in (one, other) if place.run(os.getpid) != os.getpid()]
            with pytest.raises(ProcessDied):
                process.run(os._exit, 1)
            assert process.run(abs, -2) == 2
    finally:
        places.close()


def test_mafand(real_data):
    found = compare(real_data / "mafand")
    table = found.directions().set_index("direction")
    assert len(table) == 10 and not found.failed
    assert table.loc["fr-bam", ["TM", "score"]].tolist() == pytest.approx([29.43, 49.86], abs=0.02)
    assert table.loc["zul-en", ["beat the TM", "beat it without leaks"]].tolist() == ["0 of 17", "17 of 17"]
    assert table.loc["fr-mos", "best system"].startswith("transformer")
    assert found.ranking()["system"][0] == "m2m100_rel_news_newsft"


@pytest.mark.parametrize(("copies", "first_row"), [(1, "strong"), (4, "de-fi 0")])
def test_the_heat_map_turns_when_there_are_many_directions(results, copies, first_row):
    finished = [replace(each, name=f"{each.name} {n}") for n in range(copies) for each in results.finished]
    cells, texts = figures.leads(replace(results, finished=finished), "chrf").data
    shown = dict(zip(map(tuple, cells.customdata), texts.text, strict=True))
    assert cells.y[0] == first_row and len(shown) == 5 * 8 * copies
    lead = results.cells().set_index(["direction", "system"]).loc[("fi-de", "strong"), "lead"]
    assert shown["fi-de 0", "strong"] == f"{lead:+.1f}"
    assert shown["de-tr 0", "strong"] == wording.MISALIGNED and shown["de-tr 0", ""] == ""


def test_a_directions_name_covers_no_other_mark():
    across, level = np.array([0.3, 0.35, 0.4]), np.zeros(3)
    sides = figures._label_sides(across, level, ["de-fi"] * 3)
    assert sides == ["middle left", "top center", "middle right"]
