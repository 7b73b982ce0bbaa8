"""`tmlens save`: a study and its results in one file."""

from pathlib import Path
from typing import Annotated

import typer

from tmcore.cli.console import output
from tmcore.cli.inputs import CorpusInputs
from tmcore.cli.options import with_option_groups
from tmcore.cli.settings import MetricNames, StudyOptions, metrics_with, print_warnings


@with_option_groups
def save(
    inputs: CorpusInputs,
    options: StudyOptions,
    out: Annotated[Path, typer.Option(metavar="FILE.tmlens", help="Every command takes it as STUDY.")],
    metric: MetricNames = None,
) -> None:
    """Save inputs, settings and results in one file that reopens anywhere without a search."""
    with options.working():
        study = options.load(inputs)
        study.save(out, metrics_with(metric))
    print_warnings(study)
    output().print(f"Wrote {out}. It holds all of the study's text, train and dev included.")
