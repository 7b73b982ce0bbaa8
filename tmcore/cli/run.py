"""`tmlens run`: the baselines, and whether the systems beat them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tmcore.cli.console import errors, output, print_table
from tmcore.cli.inputs import CorpusInputs
from tmcore.cli.options import with_option_groups
from tmcore.cli.settings import MetricNames, StudyOptions, metrics_with, print_warnings
from tmcore.errors import check_choice

if TYPE_CHECKING:
    from tmcore.study import Study


@with_option_groups
def run(
    inputs: CorpusInputs,
    options: StudyOptions,
    metric: MetricNames = None,
    significance: Annotated[
        str, typer.Option(metavar="randomisation|bootstrap", help="The paired test.")
    ] = "randomisation",
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write each TM's output and the tables.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object, unrounded.")] = False,
) -> None:
    """Score the TM baselines, their oracles and the systems."""
    from tmcore.analysis.comparison import TESTS
    from tmcore.report.summary import result_files, summary, to_json, write_results

    check_choice("test", significance, TESTS)
    metrics = metrics_with(metric)
    with options.working():
        study = options.load(inputs)
        for name in metrics:
            study.metric(name)  # a mistyped name fails before the search
        results = summary(study, metrics, significance)
    print_warnings(study)
    if out:
        write_results(study, out, result_files(study, metrics, significance))
        errors().print(f"Wrote the TM outputs and tables to {out}")
    if as_json:
        print(to_json(results))
    else:
        _print_results(study, metrics, significance)


def _print_results(study: "Study", metrics: list[str], test: str) -> None:
    from tmcore.analysis import findings

    say = output().print
    say(f"{study.corpus}\n")
    scores = findings.with_metric_labels(study.scores(metrics).drop(columns="kind"))
    print_table(scores, decimals={study.label(name): findings.decimals(study, name) + 1 for name in metrics})
    say(f"\n{findings.baselines(study, test=test)}")
    if len(table := study.comparisons(test=test)):
        say()
        shown = table.drop(columns=["metric", "p uncorrected"]).rename(columns={"delta": "chrF difference"})
        print_table(shown, decimals={"p": 4})
    if study.tms:
        say(f"\n{findings.data_match(study)}\n{findings.leaks(study)}")
        if len(study.leaks()):
            say()
            print_table(study.scores_without_leaks().rename(columns={"with leaks": "chrF with leaks"}))
    say()
    for part, signature in study.signatures(metrics).items():
        say(f"{part}: {signature}", style="dim")
