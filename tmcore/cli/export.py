"""`tmlens export`: tables and figures, ready for a paper."""

from pathlib import Path
from typing import Annotated

import typer

from tmcore.cli.console import output
from tmcore.cli.force import Force
from tmcore.cli.inputs import CorpusInputs
from tmcore.cli.options import with_option_groups
from tmcore.cli.settings import MetricNames, StudyOptions, added_metrics, print_warnings


@with_option_groups
def export(
    inputs: CorpusInputs,
    options: StudyOptions,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets tables/, figures/, outputs/ and more.")],
    format: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="csv, xlsx, md, tex, svg, pdf or png. Default: csv, tex, pdf, png."
        ),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Every table and figure, in every format.")
    ] = False,
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Only this table or figure. Repeatable.")
    ] = None,
    memory: Annotated[bool, typer.Option("--memory", help="Also write all of train and dev as TMX.")] = False,
    metric: MetricNames = None,
    force: Force = False,
) -> None:
    """Write the tables and figures that a paper needs, a methods paragraph and the TM outputs."""
    from tmcore.corpus.model import counted
    from tmcore.report.bundle import export_study

    with options.working():
        study = options.load(inputs)
        written = export_study(
            study,
            out,
            added_metrics(metric),
            format or None,
            memory,
            everything=everything,
            only=only or (),
            force=force,
        )
    print_warnings(study)
    output().print(f"Wrote {counted(len(written), 'file')} to {out}")
