"""`tmlens report`: one file for a collaborator."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tmcore.cli.compare import report_on_benchmark
from tmcore.cli.console import output
from tmcore.cli.inputs import CorpusInputs
from tmcore.cli.options import with_option_groups
from tmcore.cli.settings import MetricNames, StudyOptions, added_metrics, print_warnings
from tmcore.errors import InputError

_BETWEEN_HELP = "A system or TM to compare blind. Give it once or twice. Default: the best system and TM."
_ONLY_HELP = "Write only the blind comparisons, without scores or references. An .xlsx always is so."


@with_option_groups
def report(
    inputs: CorpusInputs,
    options: StudyOptions,
    out: Annotated[Path, typer.Option(metavar="FILE.html", help="Where to write it.")],
    figures_only: Annotated[bool, typer.Option("--figures-only", help="Leave out all corpus text.")] = False,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="Default: the study's name.")] = None,
    notes: Annotated[str | None, typer.Option(metavar="TEXT", help="Shown under the findings.")] = None,
    metric: MetricNames = None,
    judge: Annotated[int, typer.Option(min=0, metavar="N", help="Add N blind comparisons.")] = 0,
    between: Annotated[list[str] | None, typer.Option(metavar="NAME", help=_BETWEEN_HELP)] = None,
    judge_only: Annotated[bool, typer.Option("--judge-only", help=_ONLY_HELP)] = False,
    words: Annotated[
        Path | None,
        typer.Option(metavar="FILE.toml", help="The words that ask for answers, in another language."),
    ] = None,
) -> None:
    """Write an interactive report that works offline. The first --metric leads its findings and figures."""
    from tmcore.analysis.judging.drawing import describe_draw
    from tmcore.analysis.view import View
    from tmcore.benchmark.comparing import benchmark_in
    from tmcore.report.explorer import text_statement
    from tmcore.report.judging.files import SHEET_SUFFIX, write_comparisons
    from tmcore.report.judging.words import read_words
    from tmcore.report.page import write_report
    from tmcore.report.sections import chosen_metrics

    judge_only = judge_only or out.suffix.lower() == SHEET_SUFFIX
    if not judge and (judge_only or between):
        raise InputError("Say how many blind comparisons to draw, as in --judge 50.")
    if judge and figures_only:
        raise InputError("Blind comparisons quote sentences, so --judge cannot go with --figures-only.")
    if benchmark_in(inputs.paths or []):
        if judge or words:
            raise InputError("Blind comparisons and --words are for one study, not a benchmark.")
        return report_on_benchmark(inputs, options, out, metric, title, notes)
    added, between = added_metrics(metric), between or []
    asking: dict[str, Any] = {"between": between, "words": read_words(words) if words else None}
    with options.working():
        study = options.load(inputs)
        lead = chosen_metrics(study, added)[0]
        if judge_only:
            write_comparisons(study, out, judge, metric=lead, **asking)
        else:
            write_report(
                study, out, added, title=title, notes=notes, figures_only=figures_only, judge=judge, **asking
            )
    print_warnings(study)
    said = [f"Wrote {out}."]
    if not judge_only:
        said.append(text_statement(study, lead, figures_only))
    if judge:
        said.append(describe_draw(View.resolve(study, lead), judge, between))
    output().print(" ".join(said))
