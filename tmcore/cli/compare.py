"""`tmlens compare`: several studies side by side."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from tmcore.cli.console import errors, print_table
from tmcore.cli.inputs import CorpusInputs
from tmcore.cli.options import with_option_groups
from tmcore.cli.settings import MetricNames, StudyOptions, added_metrics
from tmcore.errors import InputError, check_choice
from tmcore.files import write_bytes

_STUDY_HELP = "A folder, zip, study.toml or saved study. STUDY:SOURCE:TARGET gives one its own languages."


def _inputs(argument: str, source_lang: str | None, target_lang: str | None) -> CorpusInputs:
    """`PATH:SOURCE:TARGET`, unless a file has that very name."""
    path, *languages = argument.rsplit(":", 2)
    if len(languages) < 2 or Path(argument).exists():
        path, languages = argument, ["", ""]
    if not Path(path).expanduser().exists():
        raise InputError(f"{path}: not found.")
    return CorpusInputs([Path(path)], languages[0] or source_lang, languages[1] or target_lang)


@contextmanager
def _naming(argument: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{argument}: {error}") from error


@with_option_groups
def compare(
    studies: Annotated[list[str], typer.Argument(metavar="STUDY...", help=_STUDY_HELP)],
    options: StudyOptions,
    source_lang: Annotated[
        str | None, typer.Option("--source-lang", "-s", metavar="LANG", help="For every study.")
    ] = None,
    target_lang: Annotated[
        str | None, typer.Option("--target-lang", "-t", metavar="LANG", help="For every study.")
    ] = None,
    metric: MetricNames = None,
    format: Annotated[str, typer.Option(metavar="NAME", help="text, json, csv, xlsx, md or tex.")] = "text",
    as_json: Annotated[bool, typer.Option("--json", help="The same as --format json.")] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the table: .csv, .xlsx, .md or .tex.")
    ] = None,
) -> None:
    """Set studies side by side: a column a language pair, with each verdict."""
    named = {argument: _inputs(argument, source_lang, target_lang) for argument in studies}

    from tmcore.corpus.protection import output_file, protect_inputs
    from tmcore.report.side_by_side import summary_for_table, table_of_summaries
    from tmcore.report.summary import records, to_json
    from tmcore.report.tables import TABLE_FORMATS, as_shown, table_bytes

    check_choice("format", format, ["text", "json", *TABLE_FORMATS])
    out = out and output_file(out, *(f".{name}" for name in TABLE_FORMATS))
    metrics, summaries = list(dict.fromkeys(["chrf", *added_metrics(metric)])), []
    for argument, inputs in named.items():
        with options.working(), _naming(argument):
            study = options.load(inputs)
            protect_inputs(study.corpus, filter(None, [out]))
            summaries.append(summary_for_table(study, metrics))
        for finding in filter(lambda finding: finding.warning, study.checks()):
            errors().print(f"Warning: {argument}: {finding.where}: {finding.message}")
        for reason in study.withheld.values():
            errors().print(f"Warning: {argument}: {reason}")
    table = table_of_summaries(summaries, metrics)
    if out:
        write_bytes(out, table_bytes(table, out.suffix[1:].lower()))
    if as_json or format == "json":
        print(to_json({"table": records(table), "studies": summaries}))
    elif format == "text":
        print_table(as_shown(table))
    else:
        sys.stdout.buffer.write(table_bytes(table, format))
