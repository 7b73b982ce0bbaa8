"""The options by which commands set up a study."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tmcore.analysis.settings import Settings
from tmcore.cli.console import errors, showing_progress
from tmcore.cli.inputs import CorpusInputs
from tmcore.metrics.options import METRIC_LABELS, NGRAM_METRICS, TOKENIZERS
from tmcore.parallel import cluster
from tmcore.retrieval.options import MATCHER_LABELS

if TYPE_CHECKING:
    from tmcore.study import Study


def _option(metavar: str, help: str, *flags: str) -> Any:
    return typer.Option(*flags, metavar=metavar, help=help)


MetricNames = Annotated[
    list[str] | None,
    _option("NAME", f"Add a metric: {', '.join(METRIC_LABELS)}, or your own scores. Repeatable.", "--metric"),
]


def added_metrics(added: list[str] | None) -> list[str]:
    return [name.lower() if name.lower() in METRIC_LABELS else name for name in added or []]


def metrics_with(added: list[str] | None) -> list[str]:
    return list(dict.fromkeys([*NGRAM_METRICS, *added_metrics(added)]))


@dataclass(frozen=True)
class StudyOptions:
    """An option left out keeps its default, or the value in a saved study."""

    match: Annotated[str | None, _option("NAME", f"Match by {', '.join(MATCHER_LABELS)}. Default: chrf.")] = (
        None
    )
    threshold: Annotated[float | None, _option("0..100", "A lower match score is no match.")] = None
    tokenize: Annotated[
        str | None, _option("NAME", f"For BLEU: {', '.join(TOKENIZERS)}. Default: by language.")
    ] = None
    source_tokenize: Annotated[str | None, _option("NAME", "For matching sources by BLEU, if different.")] = (
        None
    )
    lowercase: Annotated[bool | None, typer.Option("--lowercase", help="Ignore case.")] = None
    bleu_order: Annotated[int | None, _option("N", "Default: 4.")] = None
    char_order: Annotated[int | None, _option("N", "For chrF and chrF++. Default: 6.")] = None
    word_order: Annotated[int | None, _option("N", "For chrF++. Default: 2.")] = None
    beta: Annotated[float | None, _option("X", "The weight of recall in chrF. Default: 2.")] = None
    bertscore_model: Annotated[str | None, _option("NAME", "A name or folder. Default: by language.")] = None
    samples: Annotated[int | None, _option("N", "Bootstrap samples. Default: 1000.")] = None
    seed: Annotated[int | None, _option("N", "For all resampling. Default: 12345.")] = None
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Neither read nor store results.")] = False
    scheduler: Annotated[str | None, _option("ADDRESS", "Run the searches on this Dask cluster.")] = None

    @property
    def changes(self) -> dict[str, Any]:
        given = {field.name: getattr(self, field.name) for field in fields(Settings)}
        return {name: value for name, value in given.items() if value is not None}

    def load(self, inputs: CorpusInputs) -> "Study":
        Settings(**self.changes)  # a bad setting fails before anything is read

        from tmcore.corpus.archive import find_saved
        from tmcore.study import Study

        return Study.of(inputs.load(), find_saved(inputs.paths or []), not self.no_cache, self.changes)

    @contextmanager
    def working(self) -> Iterator[None]:
        with cluster(self.scheduler), showing_progress():
            yield


def print_warnings(study: "Study") -> None:
    """The data checks, and why a score is missing or zero."""
    from tmcore.analysis.findings import zero_bleu

    console = errors()
    for finding in study.checks():
        console.print(f"{'Warning' if finding.warning else 'Note'}: {finding.where}: {finding.message}")
        for example in finding.examples[: 3 if finding.warning else 1]:
            shown = " | ".join(repr(text[:80]) for text in (example.text, example.beside) if text)
            console.print(f"    {example.file}, line {example.line}{': ' * bool(shown)}{shown}", style="dim")
    for metric, reason in study.withheld.items():
        console.print(f"Warning: {study.label(metric)} is withheld. {reason}")
    if note := zero_bleu(study):
        console.print(f"Note: {note}")
