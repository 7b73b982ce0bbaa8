"""The tables and figures that a study can export, under the names of their files."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd
import plotly.graph_objects as go

from tmcore.catalogue import Analysis, Entry, Result, baselines, entries
from tmcore.errors import InputError
from tmcore.report import methods
from tmcore.report.file_names import with_safe_names
from tmcore.report.score_table import score_table
from tmcore.report.sections import chosen_metrics
from tmcore.report.tables import labelled, table_bytes
from tmcore.study import Study


@dataclass(frozen=True)
class Exhibit:
    table: pd.DataFrame | None
    for_print: pd.DataFrame | None = None  # the table as a paper shows it; None for a table of sentences
    draw: Callable[[], go.Figure] | None = None

    def table_in(self, format: str) -> pd.DataFrame | None:
        return self.for_print if format == "tex" else self.table

    def table_bytes(self, format: str) -> bytes:
        if (table := self.table_in(format)) is None:
            raise InputError("A table of sentences does not fit a page. Use csv or xlsx.")
        return table_bytes(table, format)


def exhibit_of(study: Study, analysis: Analysis, result: Result) -> Exhibit:
    table = labelled(result.table, result.metric)
    if analysis.per_sentence:
        return Exhibit(table, None, result.draw)
    if analysis is baselines.scores:
        return Exhibit(table, score_table(study, result), result.draw)
    to_read = result.table_to_read if len(result.table_to_read) else result.table
    return Exhibit(table, labelled(to_read, result.metric), result.draw)


def _exhibit(study: Study, entry: Entry, with_table: bool = True, with_figure: bool = True) -> Exhibit:
    exhibit = exhibit_of(study, entry.analysis, entry.result())
    return replace(
        exhibit, table=exhibit.table if with_table else None, draw=exhibit.draw if with_figure else None
    )


def _inputs(study: Study) -> Exhibit:
    hashes = methods.input_hashes(study)
    return Exhibit(hashes, hashes)


def _notes(study: Study) -> Exhibit:
    marks, test = study.annotations, study.corpus.test
    rows = [
        (line, line in marks.starred, marks.notes.get(line, ""), test.source[row], test.target[row])
        for row, line in enumerate(study.lines.tolist())
        if line in marks.starred or line in marks.notes
    ]
    return Exhibit(pd.DataFrame(rows, columns=["line", "starred", "note", "source", "reference"]))


def exhibits(
    study: Study, added: Sequence[str] = (), everything: bool = False
) -> dict[str, Callable[[], Exhibit]]:
    """Those that a paper needs, or everything that applies. Each is computed only when it is called.

    The first of the `added` metrics leads.
    """
    lead, metrics = chosen_metrics(study, added)
    found: dict[str, Callable[[], Exhibit]] = {}
    seen = set()
    for entry in entries(study, lead, metrics=metrics):
        analysis = entry.analysis
        is_first_form = analysis not in seen
        seen.add(analysis)
        if everything:
            if is_first_form:  # so that each of `tmlens table list` is there under its own name
                found[analysis.name] = partial(_exhibit, study, entry, with_figure=False)
            found[entry.name] = partial(_exhibit, study, entry)
        elif analysis.for_paper and is_first_form:
            found[entry.name] = partial(_exhibit, study, entry, with_table=not analysis.per_sentence)
    if everything:
        found["inputs"] = partial(_inputs, study)
        if study.annotations.starred or study.annotations.notes:
            found["notes"] = partial(_notes, study)
    return with_safe_names(found)
