import json

import pytest

import tmcore
from tmcore.errors import InputError
from tmcore.study import Study


def test_a_column_a_study_with_its_own_languages(tmlens, sample_data, version_1, tmp_path):
    studies = (
        sample_data / "matched",
        sample_data / "mismatched",
        f"{sample_data / 'matched'}:de:en",
        version_1,
    )
    found = json.loads(tmlens("compare", *studies, "--json", "--out", tmp_path / "t.tex").stdout)
    rows = {row.pop("name"): list(row.values())[1:] for row in found["table"]}
    assert list(found["table"][0])[1:] == [
        "en-de (Sample: matched)",
        "en-de (Sample: mismatched)",
        "de-en",
        "en-de (kitchen)",
    ]
    assert found["studies"][1] == json.loads(tmlens("run", studies[1], "--json").stdout)
    assert rows["TM (dev)"] == [study["scores"][0]["chrf"] for study in found["studies"]]
    assert rows["Splits"] == ["matched", "mismatched", "matched", "cannot tell"]
    assert rows["Best system"][1:3] == [max(rows[name][1] for name in rows if "t5" in name), None]
    assert "{llrrrr}" in (latex := (tmp_path / "t.tex").read_text())
    assert f"TM (dev) & chrF & {rows['TM (dev)'][0]:.2f} &" in latex


def test_a_fault_names_its_study(tmlens, sample_data, version_1):
    assert "nowhere: not found" in tmlens("compare", version_1, "nowhere:en:de", fails=True).stderr
    assert f"{version_1}:en:fr: " in tmlens("compare", f"{version_1}:en:fr", fails=True).stderr


def test_repeated_studies_and_metrics_that_only_some_have(sample, version_1):
    saved = Study.load(version_1)
    table = tmcore.side_by_side([saved, saved, sample], ["rating"])
    assert table.columns.is_unique
    assert table.set_index("name").loc["draft"].tolist() == ["rating", 4, 4, None]
    with pytest.raises(InputError, match="Unknown metric 'blue'"):
        tmcore.side_by_side([saved], ["blue"])


def test_table_4_of_knowles_and_littell(real_data):
    table = tmcore.side_by_side(Study.load(real_data / pair) for pair in ("es-hch", "es-tar")).set_index(
        "name"
    )
    printed = {"es-hch": [25.2, 19.0, 24.4, 36.0], "es-tar": [21.0, 12.3, 18.3, 25.8]}
    for pair, scores in printed.items():
        ours = table.loc[["TM (dev)", "TM (train)", "TM (all)", "Best system"], pair]
        assert ours.tolist() == pytest.approx(scores, abs=0.051)
        assert table.loc["Splits", pair] == "mismatched"
