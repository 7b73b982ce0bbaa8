"""Runs the benchmarks, and prints each one's rows as a Markdown table."""

import compileall
import os
import tempfile
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

import tmcore
from benchmarks.timing import Row

TOPICS = [
    "search",
    "scoring",
    "answers",
    "mismatch",
    "loading",
    "commands",
    "directions",
    "scale",
    "dashboard",
    "report",
    "bertscore",
    "enrichment",
    "training",
]
_HEADINGS = ["what", "interface", "input", "time", "peer", "peer's time", "ratio", "target"]


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.{1 if value >= 10 else 2 if value >= 0.1 else 3}f}"


def _cells(row: Row) -> list[str]:
    time = f"{_figure(row.seconds)} s" + (f", {row.megabytes:,.0f} MB" if row.megabytes else "")
    beside = (
        [f"{_figure(row.peer_seconds)} s", f"{_figure(row.peer_seconds / row.seconds)}×"]
        if row.peer_seconds
        else ["", ""]
    )
    return [row.feature, row.interface, row.input, time, row.peer, *beside, row.target]


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="The folder of real corpora.")],
    topics: Annotated[
        list[str] | None, typer.Argument(help=f"Any of {', '.join(TOPICS)}. Default: all.")
    ] = None,
) -> None:
    compileall.compile_dir(Path(tmcore.__file__).parent, quiet=1)  # as installing does
    for topic in topics or TOPICS:
        print(
            f"\n### {topic.capitalize()}\n\n| {' | '.join(_HEADINGS)} |\n{'|---' * len(_HEADINGS)}|",
            flush=True,
        )
        with tempfile.TemporaryDirectory() as cache:
            os.environ["TMLENS_CACHE"] = cache
            for row in import_module(f"benchmarks.{topic}").measure(data):
                print(f"| {' | '.join(_cells(row))} |", flush=True)


typer.run(main)
