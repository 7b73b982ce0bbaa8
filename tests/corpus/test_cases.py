"""The inputs in cases/, through the command."""

import json
import shlex
import tomllib
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tmcore.cli import cli
from tmcore.corpus import AmbiguousRoles

FOLDER = Path(__file__).parent / "cases"
CASES = tomllib.loads((FOLDER / "cases.toml").read_text("utf-8"))

pytestmark = pytest.mark.slow


def printed(arguments):
    return CliRunner().invoke(cli, arguments, catch_exceptions=False).stdout


@pytest.mark.parametrize("name", [name for name in CASES if "prints" in CASES[name]])
def test_match(name, monkeypatch):
    monkeypatch.chdir(FOLDER / name)
    case = CASES[name]
    output = printed(shlex.split(case["command"]))
    assert [text for text in case["prints"] if text not in output] == []
    assert [text for text in case.get("never_prints", []) if text in output] == []


@pytest.mark.parametrize("name", [name for name in CASES if "prints" not in CASES[name]])
def test_run(name, monkeypatch):
    """Where it may ask, its best guess must be right."""
    monkeypatch.chdir(FOLDER / name)
    case = CASES[name]
    arguments = [*shlex.split(case["command"]), "--json", "--no-cache"]
    if case.get("asks") == "must":
        with pytest.raises(AmbiguousRoles):
            printed(arguments)
        return
    result = json.loads(printed([*arguments, *(["--accept-guess"] if "asks" in case else [])]))
    systems = [row for row in result["scores"] if row["kind"] == "system"]
    warned = [check["where"] for check in result["checks"] if check["warning"]]
    found = {
        "systems": sorted((round(row[case.get("metric", "chrf")], 2) for row in systems), reverse=True),
        "names": sorted(row["name"] for row in systems),
        "sizes": result["sizes"],
        "tm": next((round(row["chrf"], 2) for row in result["scores"] if row["name"] == "TM (train)"), None),
        "lower_is_better": result["lower_is_better"],
        "warns": case.get("warns") in warned and case["warns"],
    }
    expected = {key: case[key] for key in found if key in case}
    assert {key: found[key] for key in expected} == expected != {}
