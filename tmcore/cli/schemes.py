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


def _is_score_table(inputs: CorpusInputs) -> bool:
    """One table file, with no other input named, holds scores. Anything else is a study."""
    from tmcore.corpus.formats import TABLE_SUFFIXES, suffix_of

    paths = inputs.paths or []
    is_alone = len(paths) == 1 and inputs == CorpusInputs(paths)
    return is_alone and not paths[0].is_dir() and suffix_of(paths[0].name) in TABLE_SUFFIXES


def _experiments(
    inputs: CorpusInputs, options: StudyOptions, shipped: str | None, bertscore: bool
) -> dict[str, Experiment]:
    """The scores that the arguments name. Only a score table can have more than one part."""
    from tmcore.analysis.factors import sources
    from tmcore.analysis.factors.experiment import KEPT_FACTORS

    if shipped is not None:
        if inputs != CorpusInputs() or bertscore or options.changes:
            raise InputError("--shipped takes no study and no scoring options.")
        check_choice("table", shipped, sources.SHIPPED_TABLES)
        return {"": sources.SHIPPED_TABLES[shipped]()}
    if inputs.paths and _is_score_table(inputs):
        [table] = inputs.paths
        if bertscore or options.changes:
            raise InputError(
                f"{table.name} is read as a score table: scoring options need a study's outputs."
            )
        return sources.table_parts(table)
    study = options.load(inputs)
    experiment = sources.from_study(study, bertscore or options.bertscore_model is not None)
    return {"": experiment.with_kept_factors(study.annotations.kept.get(KEPT_FACTORS))}


def _as_json(experiment: Experiment) -> dict[str, Any]:
    from tmcore.analysis import factors
    from tmcore.analysis.factors import findings, ranks
    from tmcore.plain_data import records

    study = experiment.study
    return {
        "answer": findings.headline(experiment),
        "best": factors.best(experiment),
        "baseline": experiment.baseline,
        "ranked_by": ranks.ranked_by(experiment),
        "notes": experiment.notes,
        "signature": study and study.signature(experiment.metrics),
        "ranking": records(factors.ranking(experiment)),
        "factors": records(factors.factor_tests(experiment)),
        "factors_answer": findings.effects(experiment, experiment.metrics[0]),
        "failed": records(experiment.failed[["name", experiment.metrics[0]]]),
        "boxes": {metric: records(factors.boxes(experiment, metric)) for metric in experiment.metrics},
        "by_length": records(factors.by_length(experiment)) if factors.has_lengths(experiment) else [],
    }


def print_ranking(experiment: Experiment) -> None:
    from tmcore.analysis import factors
    from tmcore.analysis.factors import findings, labels

    say = output().print
    lead = [findings.headline(experiment), findings.failures(experiment), *experiment.notes]
    say(*filter(None, lead), "", sep="\n")
    print_table(labels.labelled(experiment, factors.ranking(experiment)), labels.decimals(experiment))
    say(f"\n{findings.noise(experiment)}\n{findings.method(experiment)}")


def _print_factors(experiment: Experiment) -> None:
    from tmcore.analysis import factors
    from tmcore.analysis.factors import findings, labels

    say = output().print
    for metric in experiment.metrics:
        if len(boxes := factors.boxes(experiment, metric)):
            say(f"\n{findings.effects(experiment, metric)}\n")
            print_table(boxes, labels.mean_places(experiment, metric))
    if undrawn := findings.undrawn(experiment):
        say(f"\n{undrawn}")
    if factors.has_lengths(experiment):
        table = factors.by_length(experiment)
        say(f"\n{findings.lengths(experiment, table)}\n")
        print_table(labels.labelled(experiment, table))


@with_option_groups
def schemes(
    inputs: CorpusInputs,
    options: StudyOptions,
    shipped: Annotated[
        str | None,
        typer.Option(
            metavar="paper|measured",
            help="In place of STUDY: the paper's Table 5, or our own sweep.",
        ),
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
    from tmcore.analysis.factors.sources import data_file
    from tmcore.plain_data import to_json

    own = read_factors(data_file(factors)) if factors else {}
    with options.working():
        parts = {
            part: experiment.with_factors(own).with_baseline(baseline or experiment.baseline)
            for part, experiment in _experiments(inputs, options, shipped, bertscore).items()
        }
    if as_json:
        first, *others = ({"part": part or None} | _as_json(each) for part, each in parts.items())
        print(to_json(first | {"other_parts": others}))
        return
    for part, experiment in parts.items():
        if part:
            output().print(f"\n== {part} ==")
        print_ranking(experiment)
        _print_factors(experiment)
