"""`tmcore.compare`: a benchmark, or any studies, scored under the same settings."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from tmcore.analysis.settings import SETTINGS, SettingChanges, Settings
from tmcore.benchmark.members import Languages, Member, Reading, of_direction, of_path, of_study
from tmcore.benchmark.results import BenchmarkResults
from tmcore.benchmark.running import results_so_far
from tmcore.cache import Results
from tmcore.corpus.benchmarks import Benchmark, Direction, find_benchmark
from tmcore.corpus.study_file import stated_directions
from tmcore.errors import InputError, check_choice
from tmcore.languages import same_language
from tmcore.metrics.specs import METRICS, metric_key
from tmcore.report.side_by_side import headings_for

if TYPE_CHECKING:
    from tmcore.study import Study

type Named = str | Path | Study


def compare(
    studies: Named | Iterable[Named],
    metrics: Sequence[str] = (),
    source_lang: str | None = None,
    target_lang: str | None = None,
    *,
    cache: bool = True,
    nfc: bool = True,
    accept_guess: bool = False,
    lower_is_better: Sequence[str] = (),
    higher_is_better: Sequence[str] = (),
    **settings: Unpack[SettingChanges],
) -> BenchmarkResults:
    """Score every direction of a benchmark, or several studies, under the same settings.

    A study that cannot be read is listed in the result's `failed`, and the rest go on.

    Args:
        studies: A benchmark.toml or a folder that is a benchmark. Or a list of studies: each a `Study`, a
            path, or "PATH:SOURCE:TARGET".
        metrics: They are added to chrF, and the first of them leads the tables.
        source_lang, target_lang: For every study. Of a benchmark, only the directions that agree are used.
        cache: With False, nothing is read from the disk cache or stored there.
        nfc, accept_guess, lower_is_better, higher_is_better: As in `Study.load`.
        settings: As in `Study.load` too. Those left out are the first study's.
    """
    for name in settings:
        check_choice("setting", name, SETTINGS)
    Settings(**settings)  # a bad setting fails before anything is read
    named = list(studies) if isinstance(studies, Iterable) and not isinstance(studies, str) else [studies]
    added = [metrics] if isinstance(metrics, str) else metrics
    results = BenchmarkResults("Studies", list(dict.fromkeys([*map(metric_key, added), "chrf"])))
    languages = source_lang, target_lang
    stated = stated_directions({"lower_is_better": lower_is_better, "higher_is_better": higher_is_better})
    reading = Reading(nfc, accept_guess, stated)
    if benchmark := benchmark_in(named):
        members = [of_direction(each, reading) for each in _directions(benchmark, languages)]
        results = results.of_benchmark(benchmark)
    else:
        members = _with_unique_names([_member(each, languages, reading) for each in named])
    for latest in results_so_far(results, members, Results(cache), settings):
        results = latest
    _check_usable(results)
    return results if benchmark else _named_by_languages(results)


def benchmark_in(named: Sequence[Named]) -> Benchmark | None:
    """Return the benchmark, if that is the one thing named."""
    if len(named) != 1 or not isinstance(named[0], str | Path):
        return None
    path = Path(named[0]).expanduser()
    return find_benchmark(path) if path.exists() else None


def _directions(benchmark: Benchmark, languages: Languages) -> list[Direction]:
    """Keep the directions that agree with `languages`, and give those to any that does not tell its own."""
    source, target = languages
    directions = [
        replace(each, source_lang=each.source_lang or source, target_lang=each.target_lang or target)
        for each in benchmark.directions
        if _agrees(each.source_lang, source) and _agrees(each.target_lang, target)
    ]
    if benchmark.directions and not directions:
        names = ", ".join(each.name for each in benchmark.directions)
        raise InputError(f"{benchmark.name} has no direction in those languages. It has {names}.")
    return directions


def _agrees(known: str | None, asked: str | None) -> bool:
    return not known or not asked or same_language(known, asked)


def _member(named: Named, languages: Languages, reading: Reading) -> Member:
    """Read `PATH:SOURCE:TARGET`, unless a file has that very name."""
    if not isinstance(named, str | Path):
        return of_study(named)
    path, *own = str(named).rsplit(":", 2)
    if len(own) < 2 or Path(named).exists():
        return of_path(str(named), Path(named), languages, reading)
    return of_path(str(named), Path(path), (own[0] or languages[0], own[1] or languages[1]), reading)


def _with_unique_names(members: list[Member]) -> list[Member]:
    uses = Counter(member.name for member in members)
    return [
        member if uses[member.name] == 1 else replace(member, name=f"{member.name} ({number})")
        for number, member in enumerate(members, 1)
    ]


def _named_by_languages(results: BenchmarkResults) -> BenchmarkResults:
    names = headings_for([each.summary for each in results.finished])
    finished = [replace(each, name=name) for each, name in zip(results.finished, names, strict=True)]
    return replace(results, finished=finished)


def _check_usable(results: BenchmarkResults) -> None:
    if not results.finished:
        if question := results.question:
            raise question
        reasons = "\n".join(f"{name}: {why}" for name, why in results.failed.items())
        raise InputError(reasons or "There is no study to compare.")
    for metric in results.metrics:
        if not any(metric in each.standing for each in results.finished):
            check_choice("metric", metric, METRICS)
