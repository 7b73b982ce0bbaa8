"""`tmlens export`: every table and figure, ready for a paper."""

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
        typer.Option(metavar="NAME", help="Only csv, xlsx, md, tex, svg, pdf or png. Repeatable."),
    ] = None,
    memory: Annotated[bool, typer.Option("--memory", help="Also write all of train and dev as TMX.")] = False,
    metric: MetricNames = None,
    force: Force = False,
) -> None:
    """Write every table and figure, the TM outputs, the matches as TMX and a methods paragraph."""
    from tmcore.report.bundle import FORMATS, export_study

    with options.working():
        study = options.load(inputs)
        written = export_study(study, out, added_metrics(metric), format or FORMATS, memory, force)
    print_warnings(study)
    output().print(f"Wrote {len(written):,} files to {out}")
