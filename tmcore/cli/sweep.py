"""`tmlens sweep`: from a corpus to trained and scored models."""

import os
import shlex
import signal
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import permutations
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tmcore.cli.console import errors, output, print_table, showing_progress
from tmcore.cli.enrich import SCHEME_HELP, EnrichmentOptions
from tmcore.cli.force import Force
from tmcore.cli.inputs import CorpusInputs
from tmcore.cli.options import with_option_groups
from tmcore.cli.schemes import print_ranking
from tmcore.cli.settings import WithoutLeaks
from tmcore.enrichment.schemes import parse_schemes
from tmcore.errors import InputError, import_extra
from tmcore.nmt.presets import preset_named
from tmcore.nmt.settings import SweepSettings

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class SweepOptions:
    scheme: Annotated[
        str | None,
        typer.Option(metavar="N|balanced|all", help=f"{SCHEME_HELP} Without it, the baseline alone."),
    ] = None
    preset: Annotated[str, typer.Option(metavar="tiny|small|paper", help="The size of the models.")] = "small"
    seeds: Annotated[int, typer.Option(min=1, max=100, help="Models per scheme, to show the noise.")] = 1
    seed: Annotated[int, typer.Option(help="The first seed.")] = 1
    max_epochs: Annotated[int | None, typer.Option(min=1, help="Instead of the preset's.")] = None
    beam: Annotated[int | None, typer.Option(min=1, max=100, help="Instead of the preset's.")] = None
    bertscore: Annotated[bool, typer.Option("--bertscore", help="Score with BERTScore too.")] = False
    bertscore_model: Annotated[
        str | None, typer.Option(metavar="NAME", help="A name or folder. Implies --bertscore.")
    ] = None
    jobs: Annotated[int | None, typer.Option(min=1, help="Models at once. By default, as many as fit.")] = (
        None
    )
    threads: Annotated[int, typer.Option(min=1, max=256, help="CPU threads per model.")] = 1
    checkpoint_seconds: Annotated[
        float, typer.Option(min=0, help="The most training that a kill can cost.")
    ] = SweepSettings.checkpoint_seconds

    def settings(self, enrichment: EnrichmentOptions) -> SweepSettings:
        preset = preset_named(self.preset)
        return SweepSettings(
            schemes=()
            if self.scheme is None
            else tuple(scheme.number for scheme in parse_schemes(self.scheme)),
            preset=replace(
                preset,
                max_epochs=self.max_epochs or preset.max_epochs,
                beam=self.beam or preset.beam,
                threads=self.threads,
            ),
            seeds=tuple(range(self.seed, self.seed + self.seeds)),
            enrichment=enrichment.settings(),
            bertscore_model=self.bertscore_model or ("" if self.bertscore else None),
            jobs=self.jobs,
            checkpoint_seconds=self.checkpoint_seconds,
        )


def parse_directions(text: str) -> list[tuple[str, str]]:
    """`de:en,en:fr` names two directions, and `de,en,fr` all six among three languages."""
    items = [tuple(map(str.strip, item.split(":"))) for item in text.split(",")]
    if all(len(item) == 1 for item in items):
        items = list(permutations(dict.fromkeys(item[0] for item in items), 2))
    if not items or not all(len(item) == len(set(item)) == 2 and all(item) for item in items):
        raise InputError(
            f"Cannot read the directions '{text}'. Give pairs as de:en,en:fr or languages as de,en,fr."
        )
    return list(dict.fromkeys((source, target) for source, target in items))


@contextmanager
def _stopping_at_once() -> Iterator[None]:
    """An ordinary exit on Ctrl-C would wait for the training threads. No file is ever half written."""

    def stop(*_: object) -> None:
        errors().show_cursor()
        errors().print("\nStopped. Run the same command to go on.")
        os._exit(130)

    before = signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _print_directions(table: pd.DataFrame) -> None:
    cells = [
        f"{row.bleu:.1f} ± {(row.high - row.low) / 2:.1f}" + (f" (scheme {row.scheme})" if row.scheme else "")
        for row in table.itertuples()
    ]
    output().print("Test BLEU with its 95% interval, for the best scheme of each kind on dev:")
    wide = table.assign(cell=cells).pivot_table("cell", "direction", "coverage", aggfunc="first", sort=False)
    print_table(wide.reset_index())


@with_option_groups
def sweep(
    inputs: CorpusInputs,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Becomes a study of the models.")],
    options: SweepOptions,
    enrichment: EnrichmentOptions,
    directions: Annotated[
        str | None,
        typer.Option(help="Pairs as de:en,en:fr, or all among de,en,fr. Each gets a folder in DIR."),
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Train on a Dask cluster.")] = None,
    without_leaks: WithoutLeaks = False,
    force: Force = False,
) -> None:
    """Train and score an NMT baseline, and a model for each enrichment scheme."""
    settings = options.settings(enrichment)
    if directions and (inputs.source_lang or inputs.target_lang):
        raise InputError("Give either --directions or -s and -t.")
    pairs = [(inputs.source_lang, inputs.target_lang)] if directions is None else parse_directions(directions)
    corpora = [replace(inputs, source_lang=source, target_lang=target).load() for source, target in pairs]
    import_extra("torch", "nmt")

    from tmcore.analysis.factors.findings import effects
    from tmcore.analysis.factors.sources import from_study
    from tmcore.analysis.leakage import unleaked_corpus
    from tmcore.nmt.sweep import DIRECTIONS_FILE, run_directions, run_sweep
    from tmcore.parallel import cluster, worker_count

    def say(message: str) -> None:
        errors().print(message)

    with showing_progress(), cluster(scheduler), _stopping_at_once():
        if without_leaks:
            corpora = list(map(unleaked_corpus, corpora))
        if scheduler:
            warnings.filterwarnings("ignore", "Sending large graph")  # a checkpoint travels with each job
            settings = replace(settings, jobs=settings.jobs or worker_count())
        if directions is None:
            experiment = from_study(run_sweep(corpora[0], out, settings, say, force).study())
        else:
            table = run_directions(corpora, out, settings, say, force)
    if directions is None:
        print_ranking(experiment)
        if len(experiment.contenders) > 1:
            output().print(effects(experiment))
        output().print(f"To set the models against the TM, run: tmlens app {shlex.quote(str(out))}")
    else:
        _print_directions(table)
        output().print(f"Wrote {out / DIRECTIONS_FILE}, and a study for each direction beside it.")
