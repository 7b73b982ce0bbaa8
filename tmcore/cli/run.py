"""`tmlens run`: the baselines, and whether the systems beat them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tmcore.cli.console import errors, output, print_labelled
from tmcore.cli.force import Force
from tmcore.cli.inputs import CorpusInputs
from tmcore.cli.options import with_option_groups
from tmcore.cli.replay import Printers, print_or_replay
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
    force: Force = False,
) -> None:
    """Score the TM baselines, their oracles and the systems."""
    metrics = metrics_with(metric)

    def prepare() -> Printers:
        from tmcore.analysis.comparison import TESTS
        from tmcore.plain_data import to_json
        from tmcore.report.summary import result_files, results_folder, summary

        check_choice("test", significance, TESTS)
        with options.working():
            study = options.load(inputs)
            for name in metrics:
                study.metric(name)  # a mistyped name fails before the search
            results = summary(study, metrics, significance)
        if out:
            folder = results_folder(study, out, "run", force)
            folder.publish(result_files(study, metrics, significance))
            errors().print(f"Wrote the TM outputs and tables to {out}")
        return {
            "warnings": lambda: print_warnings(study),
            "json": lambda: print(to_json(results)),
            "text": lambda: _print_results(study, metrics, significance),
        }

    wanted = ["warnings", "json" if as_json else "text"]
    may_replay = not out and "bertscore" not in metrics  # its model may have changed on disk
    print_or_replay(prepare, wanted, inputs, options, (metrics, significance), may_replay)


def _print_results(study: Study, metrics: list[str], test: str) -> None:
    from tmcore.analysis.headline import headline_parts
    from tmcore.analysis.view import View
    from tmcore.catalogue.leaks import leaks
    from tmcore.catalogue.mismatch import data_match, dev_leaks

    say = output().print
    say(str(study.corpus))
    for line in study.corpus.what_was_read():
        say(line, style="dim")
    say("", *headline_parts(View.resolve(study), test), "", sep="\n")
    if study.corpus.has_references:
        _print_scores(study, metrics, test)
    elif study.tms:
        say(data_match(study))
        for found in leaks, dev_leaks:
            if found.applies_to(study):
                say(found.result(study).answer)


def _print_scores(study: Study, metrics: list[str], test: str) -> None:
    import pandas as pd

    from tmcore.analysis.faults.inspection import marked_names
    from tmcore.catalogue.comparisons import comparisons
    from tmcore.catalogue.leaks import scores_without_leaks
    from tmcore.catalogue.mismatch import data_match

    say = output().print
    scores = pd.concat([study.scores(metrics).drop(columns="kind"), study.floors(metrics)])
    print_labelled(scores.assign(name=marked_names(study, scores["name"])))
    if comparisons.applies_to(study):
        _print_verdicts(study, test)
    if scores_without_leaks.applies_to(study):
        leaks = scores_without_leaks.result(study)
        say(f"\n{data_match(study)}\n{leaks.answer}")
        if len(leaks.table_to_read):
            say(f"\n{leaks.caption}")
            print_labelled(leaks.table_to_read, leaks.metric)
    say()
    for part, signature in study.signatures(metrics).items():
        say(f"{part}: {signature}", style="dim")


def _print_verdicts(study: Study, test: str) -> None:
    """The aligned systems' differences from the TM, beside the rest of their standing."""
    from tmcore.catalogue.comparisons import comparisons, standing

    differences = comparisons.result(study, test=test).table_to_read.query("verdict != 'misaligned'")
    if len(differences):
        further = standing.result(study, test=test).table_to_read.filter(regex="system|leaks|floor")
        table = further[["system"]].merge(differences).merge(further)
        output().print(
            f"\nEach system's chrF minus that of {table['against'].iloc[0]}, with its 95% interval."
        )
        print_labelled(table.drop(columns=["against", "metric"]), "chrf")
