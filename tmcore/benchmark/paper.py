"""A benchmark's results as files: JSON, and the tables, figures and report for a paper."""

from pathlib import Path
from typing import Any

import pandas as pd

from tmcore.benchmark import figures, wording
from tmcore.benchmark.report import report_bytes
from tmcore.benchmark.results import BenchmarkResults
from tmcore.errors import TMLensError
from tmcore.files import lines_to_bytes
from tmcore.output_folder import OutputFolder
from tmcore.report.images import figure_images
from tmcore.report.summary import records, to_json
from tmcore.report.tables import table_bytes

_TABLE_FORMATS, _IMAGE_FORMATS = ("tex", "csv"), ("pdf", "png")


def main_table(results: BenchmarkResults) -> pd.DataFrame:
    """A row for each direction of a benchmark, or a column for each study that was named."""
    return wording.shown_directions(results) if results.is_benchmark else results.side_by_side()


def as_plain_data(results: BenchmarkResults) -> dict[str, Any]:
    """Return what `tmlens compare --json` prints."""
    return {
        "name": results.name,
        "metric": results.metric(),
        "table": records(results.directions() if results.is_benchmark else results.side_by_side()),
        "ranking": records(results.ranking()),
        "tests": records(results.tests()),
        "cells": records(results.cells()),
        "failed": [{"name": name, "error": why} for name, why in results.failed.items()],
        "stray": [{"file": file, "why": why} for file, why in results.stray.items()],
        "studies": [each.summary for each in results.finished],
    }


def export_benchmark(results: BenchmarkResults, folder: str | Path, force: bool = False) -> list[Path]:
    """Write the tables, figures and report into `folder`, and return their paths.

    `force` also replaces files there that TM Lens did not write.
    """
    out, metric = OutputFolder(folder, "compare", force=force, inputs=results.read_from), results.metric()
    tables = {"directions": wording.shown_directions(results), "ranking": wording.shown_ranking(results)}
    files = {
        f"{name}.{format}": table_bytes(table, format)
        for name, table in tables.items()
        for format in _TABLE_FORMATS
    }
    files["cells.csv"] = table_bytes(results.cells(), "csv")
    files["results.json"] = to_json(as_plain_data(results)).encode(errors="replace")
    captions = {
        "directions": wording.directions_caption(metric),
        "ranking": wording.ranking_caption(results, metric),
        "leads": wording.leads_caption(metric),
        "by-size": wording.SIZE_CAPTION,
    }
    said = [*(f"{name}: {caption}" for name, caption in captions.items()), *wording.signatures(results)]
    files["captions.txt"] = lines_to_bytes(said)
    files["report.html"] = report_bytes(results)
    out.check(files)
    drawn = {"leads": figures.leads(results, metric), "by-size": figures.by_size(results, metric)}
    try:
        files |= figure_images({name: figure for name, figure in drawn.items() if figure}, _IMAGE_FORMATS)
    except TMLensError as error:  # no browser to draw with
        out.publish(files)
        raise type(error)(f"Everything but the figures is now in {folder}. {error}") from error
    return out.publish(files)
