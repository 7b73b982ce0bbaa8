"""`tmlens compare`: a whole benchmark, or several studies side by side."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tmcore.cli.console import errors, output, print_table, showing_progress
from tmcore.cli.force import Force
from tmcore.cli.inputs import AcceptGuess, CorpusInputs
from tmcore.cli.options import with_option_groups
from tmcore.cli.settings import MetricNames, StudyOptions
from tmcore.errors import InputError, check_choice
from tmcore.files import refuse_inputs, write_bytes

if TYPE_CHECKING:
    import pandas as pd

    from tmcore.benchmark.results import BenchmarkResults

_STUDY_HELP = (
    "A benchmark.toml or a folder that is a benchmark. Or studies: each a folder, zip, study.toml or saved "
    "study. STUDY:SOURCE:TARGET gives one its own languages."
)
_LANGUAGE_HELP = "For every study. Of a benchmark, only the directions that agree are used."
_OUT_HELP = "A .csv, .xlsx, .md or .tex file for the table, or a folder for the tables, figures and report."
_FOR_ALL = {"source_lang", "target_lang", "nfc", "accept_guess", "lower_is_better", "higher_is_better"}
_MOST_COLUMNS = 6  # more studies than this do not fit a terminal side by side
_WIDTH_FOR_ONE_TABLE = 150


@with_option_groups
def compare(
    studies: Annotated[list[str], typer.Argument(metavar="BENCHMARK | STUDY...", help=_STUDY_HELP)],
    options: StudyOptions,
    source_lang: Annotated[
        str | None, typer.Option("--source-lang", "-s", metavar="LANG", help=_LANGUAGE_HELP)
    ] = None,
    target_lang: Annotated[
        str | None, typer.Option("--target-lang", "-t", metavar="LANG", help="As --source-lang.")
    ] = None,
    accept_guess: AcceptGuess = False,
    lower_is_better: Annotated[
        list[str] | None, typer.Option(metavar="METRIC", help="Says so of your own scores. Repeatable.")
    ] = None,
    higher_is_better: Annotated[list[str] | None, typer.Option(metavar="METRIC", help="The reverse.")] = None,
    metric: MetricNames = None,
    format: Annotated[str, typer.Option(metavar="NAME", help="text, json, csv, xlsx, md or tex.")] = "text",
    as_json: Annotated[bool, typer.Option("--json", help="The same as --format json.")] = False,
    out: Annotated[Path | None, typer.Option(metavar="FILE | DIR", help=_OUT_HELP)] = None,
    force: Force = False,
) -> None:
    """Score a benchmark or several studies alike, and rank the systems. The first --metric leads."""
    from tmcore.benchmark import wording
    from tmcore.corpus.protection import output_file
    from tmcore.plain_data import to_json
    from tmcore.report.tables import TABLE_FORMATS, table_bytes

    check_choice("format", format, ["text", "json", *TABLE_FORMATS])
    folder = out if out and (out.is_dir() or not out.suffix) else None
    file = output_file(out, *(f".{name}" for name in TABLE_FORMATS)) if out and not folder else None
    inputs = CorpusInputs(
        source_lang=source_lang,
        target_lang=target_lang,
        accept_guess=accept_guess,
        lower_is_better=lower_is_better,
        higher_is_better=higher_is_better,
    )
    results = compared(studies, inputs, options, metric)
    if file:
        refuse_inputs(results.read_from, [file])
        write_bytes(file, table_bytes(wording.main_table(results), file.suffix[1:].lower()))
    if as_json or format == "json":
        print(to_json(results.as_plain_data()))
    elif format == "text":
        _print_results(results)
    else:
        sys.stdout.buffer.write(table_bytes(wording.main_table(results), format))
    if folder:
        from tmcore.benchmark.paper import export_benchmark

        with showing_progress():
            export_benchmark(results, folder, force)
        errors().print(f"Wrote the tables, figures and report to {folder}")
    if results.failed and not results.is_benchmark:  # each of these was asked for by name
        raise results.question or InputError(f"Left out: {', '.join(results.failed)}.")


def compared(
    studies: Sequence[str | Path], inputs: CorpusInputs, options: StudyOptions, metrics: list[str] | None
) -> BenchmarkResults:
    """Run `tmcore.compare` with progress, and print its warnings."""
    from tmcore.benchmark import comparing, wording

    keywords = inputs.keywords()
    if keywords.keys() - _FOR_ALL:
        raise InputError(
            "Options that name files or columns, and --swap, are for one study, not a benchmark."
        )
    with options.working():
        results = comparing.compare(
            studies, metrics or (), cache=not options.no_cache, **keywords, **options.changes
        )
    console = errors()
    warnings = wording.warnings(results, briefly=_is_many(results))
    for warning in *warnings, *wording.stray_files(results), *wording.problems(results):
        console.print(f"Warning: {warning}")
    return results


def report_on_benchmark(
    inputs: CorpusInputs,
    options: StudyOptions,
    out: Path,
    metrics: list[str] | None,
    title: str | None,
    notes: str | None,
) -> None:
    """What `tmlens report` does with a benchmark."""
    from tmcore.benchmark import report, wording
    from tmcore.corpus.protection import output_file
    from tmcore.report.html_file import SUFFIXES

    output_file(out, *SUFFIXES)  # a slip fails before the work
    report.write_report(compared(inputs.paths or [], inputs, options, metrics), out, title=title, notes=notes)
    output().print(f"Wrote {out}. {wording.TEXT_STATEMENT}")


def _is_many(results: BenchmarkResults) -> bool:
    return results.is_benchmark or len(results.finished) > _MOST_COLUMNS


def _print_directions(table: pd.DataFrame) -> None:
    """In a narrow terminal, print the data and the scores apart, so that no number is folded."""
    from tmcore.benchmark.results import DATA_COLUMNS
    from tmcore.report.tables import column_decimals

    decimals = column_decimals(table)
    if output().width < _WIDTH_FOR_ONE_TABLE:
        print_table(table.filter(["direction", *DATA_COLUMNS]), decimals)
        output().print()
        table = table.drop(columns=DATA_COLUMNS, errors="ignore")
    print_table(table, decimals)


def _print_results(results: BenchmarkResults) -> None:
    from tmcore.benchmark import wording
    from tmcore.report.tables import as_shown, column_decimals

    say, metric = output().print, results.metric()
    if _is_many(results):
        say(*wording.findings(results, metric), "", sep="\n")
        _print_directions(wording.shown_directions(results))
        say(wording.directions_caption(metric), style="dim")
    else:
        print_table(as_shown(results.side_by_side()))
    if len(results.finished) > 1 and len(ranking := wording.shown_ranking(results)):
        say()
        print_table(ranking, column_decimals(ranking))
        say(wording.ranking_caption(results, metric), style="dim")
    say("", *wording.signatures(results), sep="\n", style="dim")
