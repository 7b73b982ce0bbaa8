"""`tmlens schemes`: the Schemes page on the command line."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tmcore.cli.console import output, print_table
from tmcore.cli.inputs import CorpusInputs
from tmcore.cli.options import with_option_groups
from tmcore.cli.settings import StudyOptions
from tmcore.errors import InputError, check_choice

if TYPE_CHECKING:
    from tmcore.analysis.factors.sources import Experiment


def _experiment(inputs: CorpusInputs, options: StudyOptions, bertscore: bool) -> "Experiment":
    """One table file, with no other input named, holds scores. Anything else is a study."""
    from tmcore.analysis.factors import sources
    from tmcore.corpus.formats import TABLE_SUFFIXES, suffix_of

    paths = inputs.paths or []
    is_alone = len(paths) == 1 and inputs == CorpusInputs(paths)
    if not is_alone or paths[0].is_dir() or suffix_of(paths[0].name) not in TABLE_SUFFIXES:
        return sources.from_study(options.load(inputs), bertscore)
    if bertscore or options.changes:
        raise InputError(f"{paths[0].name} is read as a score table: scoring options need a study's outputs.")
    return sources.from_table(paths[0])


def _as_json(experiment: "Experiment") -> dict[str, Any]:
    from tmcore.analysis import factors
    from tmcore.analysis.factors import findings, ranks
    from tmcore.report.summary import records

    study = experiment.study
    return {
        "answer": findings.headline(experiment),
        "best": factors.best(experiment),
        "baseline": experiment.baseline,
        "ranked_by": ranks.ranked_by(experiment),
        "notes": experiment.notes,
        "signature": study and study.signature(experiment.metrics),
        "ranking": records(factors.ranking(experiment)),
        "boxes": {metric: records(factors.boxes(experiment, metric)) for metric in experiment.metrics},
        "by_length": records(factors.by_length(experiment)) if factors.has_lengths(experiment) else [],
    }


def print_ranking(experiment: "Experiment") -> None:
    from tmcore.analysis import factors
    from tmcore.analysis.factors import findings

    say = output().print
    say(findings.headline(experiment), *experiment.notes, "", sep="\n")
    print_table(findings.labelled(experiment, factors.ranking(experiment)), findings.decimals(experiment))
    say(f"\n{findings.noise(experiment)}\n{findings.method(experiment)}")


def _print_factors(experiment: "Experiment") -> None:
    from tmcore.analysis import factors
    from tmcore.analysis.factors import findings

    say = output().print
    for metric in experiment.metrics:
        if len(boxes := factors.boxes(experiment, metric)):
            say(f"\n{findings.effects(experiment, metric)}\n")
            print_table(boxes, findings.mean_places(experiment, metric))
    if undrawn := findings.undrawn(experiment):
        say(f"\n{undrawn}")
    if factors.has_lengths(experiment):
        table = factors.by_length(experiment)
        say(f"\n{findings.lengths(experiment, table)}\n")
        print_table(findings.labelled(experiment, table))


@with_option_groups
def schemes(
    inputs: CorpusInputs,
    options: StudyOptions,
    shipped: Annotated[
        str | None,
        typer.Option(metavar="paper|measured", help="The paper's Table 5 or our sweep, not STUDY."),
    ] = None,
    factors: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A table with a column system, and one for each factor."),
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="SYSTEM", help="Default: the one named baseline.")
    ] = None,
    bertscore: Annotated[
        bool, typer.Option("--bertscore", help="Score the outputs with BERTScore too.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object, unrounded.")] = False,
) -> None:
    """Rank enrichment schemes, or any systems, and compare them by factor. STUDY may be a score table."""
    from tmcore.analysis.factors.files import read_factors
    from tmcore.analysis.factors.sources import data_file, shipped_tables
    from tmcore.report.summary import to_json

    own = read_factors(data_file(factors)) if factors else {}
    with options.working():
        if shipped is None:
            experiment = _experiment(inputs, options, bertscore or options.bertscore_model is not None)
        elif inputs != CorpusInputs() or bertscore or options.changes:
            raise InputError("--shipped takes no study and no scoring options.")
        else:
            check_choice("table", shipped, shipped_tables())
            experiment = shipped_tables()[shipped]()
    experiment = experiment.with_factors(own).with_baseline(baseline or experiment.baseline)
    if as_json:
        print(to_json(_as_json(experiment)))
    else:
        print_ranking(experiment)
        _print_factors(experiment)
