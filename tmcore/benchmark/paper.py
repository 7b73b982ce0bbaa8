"""A benchmark's results as the tables, figures and report for a paper."""

from pathlib import Path

from tmcore.benchmark import figures, wording
from tmcore.benchmark.report import report_bytes
from tmcore.benchmark.results import BenchmarkResults
from tmcore.errors import TMLensError
from tmcore.files import lines_to_bytes
from tmcore.output_folder import OutputFolder
from tmcore.plain_data import to_json
from tmcore.report.images import figure_images
from tmcore.report.tables import table_bytes

_TABLE_FORMATS, _IMAGE_FORMATS = ("tex", "csv"), ("pdf", "png")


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
    files["results.json"] = to_json(results.as_plain_data()).encode(errors="replace")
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
