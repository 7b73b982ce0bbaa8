"""A benchmark's report: one HTML file that works offline and quotes no corpus text."""

from pathlib import Path

from tmcore.benchmark import figures, wording
from tmcore.benchmark.results import BenchmarkResults
from tmcore.corpus.model import counted
from tmcore.corpus.protection import output_file
from tmcore.files import refuse_inputs, write_bytes
from tmcore.report.document import Block, Chapter, document_bytes
from tmcore.report.html_file import SUFFIXES
from tmcore.report.methods import versions
from tmcore.report.tables import labelled


def _direction_chapter(results: BenchmarkResults, metric: str) -> Chapter:
    cells = results.cells(metric)
    blocks = []
    for number, each in enumerate(results.finished):
        table = wording.shown_cells(cells[cells["direction"] == each.name])
        blocks.append(
            Block(
                f"direction-{number}",
                title=each.name,
                answer=each.summary["headline"],
                table=labelled(table, metric) if len(table) else None,
            )
        )
    return Chapter("Each direction", blocks, "Its answer in chrF, and every system's score and standing.")


def _chapters(results: BenchmarkResults, metric: str) -> list[Chapter]:
    table = wording.shown_directions(results, metric)
    directions = Block("directions", caption=wording.directions_caption(metric), table=table)
    chapters = [Chapter("Directions", [directions], "Sizes, leaks, floor, TM and best system.")]
    if len(table := wording.shown_ranking(results, metric)):
        ranking = Block("ranking", caption=wording.ranking_caption(results, metric), table=table)
        chapters.append(Chapter("Ranking", [ranking], wording.leader(results, metric)))
    if figure := figures.by_size(results, metric):
        by_size = Block("by-size", caption=wording.SIZE_CAPTION, figure=figure)
        chapters.append(Chapter("Training size", [by_size], "Scores against the number of training pairs."))
    chapters.append(_direction_chapter(results, metric))
    if remarks := [*wording.warnings(results), *wording.stray_files(results)]:
        blocks = [Block(f"check-{number}", caption=remark) for number, remark in enumerate(remarks)]
        chapters.append(Chapter("Data checks", blocks, f"{counted(len(remarks), 'warning')}."))
    method = [*wording.signatures(results), versions()]
    blocks = [Block(f"method-{number}", caption=line) for number, line in enumerate(method)]
    return [*chapters, Chapter("Method", blocks, "Signatures and versions.")]


def report_bytes(
    results: BenchmarkResults,
    metric: str | None = None,
    *,
    title: str | None = None,
    notes: str | None = None,
) -> bytes:
    metric = results.metric(metric)
    figure = figures.leads(results, metric)
    return document_bytes(
        title or results.name,
        about=[counted(len(results.finished), "direction")],
        answer=wording.findings(results, metric),
        lead=Block("leads", caption=wording.leads_caption(metric), figure=figure) if figure else None,
        warnings=wording.problems(results),
        notes=notes or "",
        statement=wording.TEXT_STATEMENT,
        chapters=_chapters(results, metric),
    )


def write_report(
    results: BenchmarkResults, path: str | Path, *, title: str | None = None, notes: str | None = None
) -> None:
    path = output_file(path, *SUFFIXES)
    refuse_inputs(results.read_from, [path])
    write_bytes(path, report_bytes(results, title=title, notes=notes))
