"""`tmlens table`: any of a study's tables."""

import sys
from typing import Annotated, Any

import typer

from tmcore.cli.console import print_labelled, print_table
from tmcore.cli.inputs import CorpusInputs
from tmcore.cli.options import with_option_groups
from tmcore.cli.settings import StudyOptions, added_metrics
from tmcore.errors import InputError, check_choice


def _option(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=help)


@with_option_groups
def table(
    name: Annotated[str, typer.Argument(metavar="TABLE", help="A table's name, or `list` to see them all.")],
    inputs: CorpusInputs,
    options: StudyOptions,
    metric: Annotated[str | None, _option("--metric", "NAME", "Default: chrf.")] = None,
    of: Annotated[str | None, _option("--of", "SYSTEM", "Default: the best system.")] = None,
    against: Annotated[str | None, _option("--against", "NAME", "A system or a TM.")] = None,
    memory: Annotated[str | None, _option("--memory", "dev|train|all", "Default: the best TM's.")] = None,
    significance: Annotated[
        str | None, _option("--significance", "NAME", "randomisation or bootstrap.")
    ] = None,
    by: Annotated[str | None, _option("--by", "GROUPS", "length, match or label:NAME.")] = None,
    edge: Annotated[list[int] | None, _option("--edge", "N", "A length bucket's edge. Repeatable.")] = None,
    unit: Annotated[str | None, _option("--unit", "NAME", "Of lengths, or of differences.")] = None,
    side: Annotated[
        str | None, _option("--side", "source|target", "Default: target, or for the map both.")
    ] = None,
    line: Annotated[int | None, _option("--line", "N", "A test line, from 1.")] = None,
    near: Annotated[float | None, _option("--near", "CHRF", "What counts as a near duplicate.")] = None,
    format: Annotated[str, _option("--format", "NAME", "text, json, csv, xlsx, md or tex.")] = "text",
) -> None:
    """Print one table of a study: significance, groups, leaks, n-grams and more."""
    import pandas as pd

    from tmcore.catalogue import ANALYSES
    from tmcore.plain_data import records, to_json
    from tmcore.report.exhibits import exhibit_of
    from tmcore.report.tables import TABLE_FORMATS

    if name == "list":
        described = [(key, each.description) for key, each in sorted(ANALYSES.items())]
        return print_table(pd.DataFrame(described, columns=["table", "holds"]))
    check_choice("table", name, sorted(ANALYSES))
    check_choice("format", format, ["text", "json", *TABLE_FORMATS])
    analysis = ANALYSES[name]
    choices: dict[str, Any] = {"metric": metric, "system": of, "against": against}
    choices["tm"] = f"TM ({memory})" if memory else None
    own_options = {
        "--significance": ("test", significance),
        "--by": ("by", by),
        "--edge": ("edges", edge or None),
        "--unit": ("unit", unit),
        "--side": ("side", side),
        "--line": ("line", line),
        "--near": ("near", near),
    }
    for flag, (option, value) in own_options.items():
        if value is None:
            continue
        if option not in analysis.options:
            raise InputError(f"The table {name} takes no {flag}.")
        choices[option] = value
    if "memory" in analysis.options:
        choices["memory"] = memory
    if metric and "metrics" in analysis.options:
        choices["metrics"] = added_metrics([metric])
    with options.working():
        study = options.load(inputs)
        result = analysis.result(study, **choices)
    if format == "text":
        print_labelled(result.table, result.metric)
    elif format == "json":
        print(to_json(records(result.table)))
    else:
        sys.stdout.buffer.write(exhibit_of(study, analysis, result).table_bytes(format))
