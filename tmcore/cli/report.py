"""`tmlens report`: one HTML file for a collaborator."""

from pathlib import Path
from typing import Annotated

import typer

from tmcore.cli.console import output
from tmcore.cli.inputs import CorpusInputs
from tmcore.cli.options import with_option_groups
from tmcore.cli.settings import MetricNames, StudyOptions, added_metrics, print_warnings


@with_option_groups
def report(
    inputs: CorpusInputs,
    options: StudyOptions,
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="Where to write it.")],
    figures_only: Annotated[bool, typer.Option("--figures-only", help="Leave out all corpus text.")] = False,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="Default: the study's name.")] = None,
    notes: Annotated[str | None, typer.Option(metavar="TEXT", help="Shown under the findings.")] = None,
    metric: MetricNames = None,
) -> None:
    """Write an interactive report that works offline. The first --metric leads its findings and figures."""
    from tmcore.report.explorer import text_statement
    from tmcore.report.page import write_report
    from tmcore.report.sections import chosen_metrics

    added = added_metrics(metric)
    with options.working():
        study = options.load(inputs)
        write_report(study, out, added, title=title, notes=notes, figures_only=figures_only)
    print_warnings(study)
    output().print(f"Wrote {out}. {text_statement(study, chosen_metrics(study, added)[0], figures_only)}")
