"""The options by which commands set up a study."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, make_dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tmcore.analysis.settings import SETTINGS, Settings
from tmcore.cli.console import errors, showing_progress
from tmcore.cli.inputs import CorpusInputs
from tmcore.declared import Setting
from tmcore.metrics.options import NGRAM_METRICS
from tmcore.metrics.specs import METRICS, metric_key
from tmcore.parallel import cluster

if TYPE_CHECKING:
    from tmcore.corpus.checks import Finding
    from tmcore.study import Study

_FINDINGS_IN_FULL = 4


def _option(metavar: str, help: str, *flags: str) -> Any:
    return typer.Option(*flags, metavar=metavar, help=help)


MetricNames = Annotated[
    list[str] | None,
    _option("NAME", f"Add a metric: {', '.join(METRICS)}, or your own scores. Repeatable.", "--metric"),
]

WithoutLeaks = Annotated[bool, typer.Option("--without-leaks", help=SETTINGS["without_leaks"].help)]


def added_metrics(added: list[str] | None) -> list[str]:
    return list(map(metric_key, added or []))


def metrics_with(added: list[str] | None) -> list[str]:
    return list(dict.fromkeys([*NGRAM_METRICS, *added_metrics(added)]))


def _as_option(setting: Setting) -> tuple[str, Any, None]:
    """A dataclass field that typer shows as the setting's option."""
    flag = f"--{setting.name.replace('_', '-')}"
    if setting.kind is bool:
        option = typer.Option(flag, help=setting.help)
    else:
        choices = f" One of {', '.join(setting.choices)}." if setting.choices else ""
        metavar = {int: "N", float: "X", str: "NAME"}[setting.kind]
        option = _option(
            metavar, f"{setting.help}{choices} Default: {setting.unset or setting.default}.", flag
        )
    return setting.name, Annotated[setting.kind | None, option], None


_SettingOptions: Any = make_dataclass("_SettingOptions", map(_as_option, SETTINGS.values()), frozen=True)


@dataclass(frozen=True)
class StudyOptions(_SettingOptions):
    """An option for each setting, and two more. One left out keeps its default, or a saved study's value."""

    no_cache: Annotated[bool, typer.Option("--no-cache", help="Neither read nor store results.")] = False
    scheduler: Annotated[str | None, _option("ADDRESS", "Run the searches on this Dask cluster.")] = None

    @property
    def changes(self) -> dict[str, Any]:
        given = {name: getattr(self, name) for name in SETTINGS}
        return {name: value for name, value in given.items() if value is not None}

    def load(self, inputs: CorpusInputs) -> Study:
        Settings(**self.changes)  # a bad setting fails before anything is read

        from tmcore.analysis.judging import bring_back
        from tmcore.corpus.archive import find_saved
        from tmcore.corpus.returned import split_returned
        from tmcore.study import Study

        paths, returned = split_returned(inputs.paths or [])
        corpus = replace(inputs, paths=paths).load()
        study = Study.of(corpus, find_saved(paths), not self.no_cache, self.changes)
        for file in returned:
            errors().print(bring_back(study, file))
        return study

    @contextmanager
    def working(self) -> Iterator[None]:
        with showing_progress(), cluster(self.scheduler):
            yield


def _print_findings(group: list[Finding]) -> None:
    """Findings of one kind. Only the first has examples, and those past a few are only named."""
    console, opening = errors(), "Warning" if group[0].warning else "Note"
    in_full = group if len(group) <= _FINDINGS_IN_FULL else group[:1]
    for finding in in_full:
        console.print(f"{opening}: {finding.where}: {finding.message}")
        for example in finding.examples[:2] if finding is group[0] and finding.warning else ():
            shown = " | ".join(repr(text[:80]) for text in (example.text, example.beside) if text)
            place = f"    {example.file}, line {example.line}"
            console.print(f"{place}: {shown}" if shown else place, style="dim")
    if rest := group[len(in_full) :]:
        console.print(f"    Likewise: {', '.join(dict.fromkeys(finding.where for finding in rest))}.")


def print_warnings(study: Study) -> None:
    """The checks, gravest first and with the trivia in one line, and why a score is missing or zero."""
    from tmcore.catalogue.baselines import zero_bleu
    from tmcore.corpus.checks.digest import trivia_line, worth_reading

    console = errors()
    for group in worth_reading(study.checks()):
        _print_findings(group)
    if trivia := trivia_line(study.checks()):
        console.print(f"Note: {trivia} To see them: tmlens table data-checks")
    for metric, reason in study.withheld.items():
        console.print(f"Warning: {study.label(metric)} is withheld. {reason}")
    if study.corpus.has_references and (note := zero_bleu(study)):
        console.print(f"Note: {note}")
