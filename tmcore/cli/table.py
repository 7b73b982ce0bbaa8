"""`tmlens table`: any of a study's tables."""

import inspect
import sys
from typing import Annotated, Any

import typer

from tmcore.cli.console import print_table
from tmcore.cli.inputs import CorpusInputs
from tmcore.cli.options import with_option_groups
from tmcore.cli.settings import StudyOptions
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
    side: Annotated[str | None, _option("--side", "source|target", "Default: target.")] = None,
    line: Annotated[int | None, _option("--line", "N", "A test line, from 1.")] = None,
    near: Annotated[float | None, _option("--near", "CHRF", "What counts as a near duplicate.")] = None,
    format: Annotated[str, _option("--format", "NAME", "text, json, csv, xlsx, md or tex.")] = "text",
) -> None:
    """Print one table of a study: significance, groups, leaks, n-grams and more."""
    import pandas as pd

    from tmcore.analysis.findings import with_metric_labels
    from tmcore.report.summary import records, to_json
    from tmcore.report.tables import TABLE_FORMATS, table_bytes
    from tmcore.study import TABLES

    if name == "list":
        described = [
            (key, inspect.cleandoc(make.__doc__ or "").splitlines()[0]) for key, make in TABLES.items()
        ]
        return print_table(pd.DataFrame(described, columns=["table", "holds"]))
    check_choice("table", name, TABLES)
    check_choice("format", format, ["text", "json", *TABLE_FORMATS])
    flags: dict[str, dict[str, object]] = {
        "--metric": {"metric": metric, "metrics": metric and [metric]},
        "--of": {"system": of},
        "--against": {"against": against},
        "--memory": {"memory": memory, "tm": memory and f"TM ({memory})"},
        "--significance": {"test": significance},
        "--by": {"by": by},
        "--edge": {"edges": edge or None},
        "--unit": {"unit": unit},
        "--side": {"side": side},
        "--line": {"line": line},
        "--near": {"near": near},
    }
    accepted = inspect.signature(TABLES[name]).parameters
    arguments: dict[str, object] = {}
    for flag, meanings in flags.items():
        given = {parameter: value for parameter, value in meanings.items() if value is not None}
        if given and not given.keys() & accepted.keys():
            raise InputError(f"The table {name} takes no {flag}.")
        arguments |= {parameter: value for parameter, value in given.items() if parameter in accepted}
    with options.working():
        result = TABLES[name](options.load(inputs), **arguments)
    if format == "text":
        print_table(with_metric_labels(result), decimals=3)
    elif format == "json":
        print(to_json(records(result)))
    else:
        sys.stdout.buffer.write(table_bytes(with_metric_labels(result), format))
