"""The manual's links lead somewhere, and its examples run."""

import re
import shlex
import shutil
from pathlib import Path

import pytest
import typer.main

from tmcore.cli import cli

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def commands(page):
    """The words of each `tmlens` line in a block of code, up to any remark after it."""
    code = "".join(text for _, text in BLOCK.findall(page.read_text()))
    lines = re.sub(r"\s*\\\n\s*", " ", code).splitlines()
    return [shlex.split(re.split("  | #", line)[0])[1:] for line in lines if line.startswith("tmlens ")]


@pytest.fixture
def beside_the_sample(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    monkeypatch.chdir(tmp_path)


@each_page
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", BLOCK.sub("", page.read_text())):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in PAGES[2:] if f"(docs/{page.name})" not in readme] == []


@each_page
def test_commands_and_their_options_exist(page):
    offered = typer.main.get_command(cli).commands
    for name, *words in filter(None, commands(page)):
        known = {flag for option in offered[name].params for flag in option.opts + option.secondary_opts}
        assert {word for word in words if word.startswith("--")} <= known | {"--help"}, name


@pytest.mark.slow
@pytest.mark.usefixtures("beside_the_sample")
def test_commands_on_the_sample_run(tmlens):
    tested_elsewhere = {"app", "enrich", "sweep", "bertscore", "--scheduler"}  # they need a server or a model
    examples = [
        words
        for page in PAGES
        for words in commands(page)
        if "sample_data/" in " ".join(words) and tested_elsewhere.isdisjoint(words)
    ]
    assert len(examples) > 5
    for words in examples:
        tmlens(*words)


@pytest.mark.slow
@pytest.mark.usefixtures("beside_the_sample")
@pytest.mark.parametrize("name", ["README.md", "docs/python.md"])
def test_python_examples_run(name):
    names = {}
    for language, code in BLOCK.findall((ROOT / name).read_text()):
        if language == "python":
            exec(code, names)
    assert len(names["study"].scores())
