"""Gives each system its own scores: one for each test sentence and rater, and the raters' mean."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from tmcore.corpus.attaching import Attacher
from tmcore.corpus.formats import without_format
from tmcore.corpus.model import BASELINE_NAME, Corpus, Note, listed
from tmcore.corpus.own_scores import ScoreTable, metric_and_system, read_scores
from tmcore.corpus.plan import Plan, Role
from tmcore.corpus.row_order import positions_by_ids
from tmcore.corpus.score_directions import known_direction
from tmcore.errors import InputError


def _mean(scores: Collection[float]) -> float:
    rated = [score for score in scores if not math.isnan(score)]
    return math.fsum(rated) / len(rated) if rated else math.nan


def _stems(path: str) -> set[str]:
    name = PurePosixPath(without_format(path.replace("\\", "/")))
    return {name.name, name.stem}


def _system_named(name: str, systems: list[str], files: dict[str, str]) -> str:
    """Find a system by its name or its file's, or a TM by its name. Return "" if there is none."""
    name = unicodedata.normalize("NFC", name)
    if name in systems or BASELINE_NAME.fullmatch(name):
        return name
    ways = (
        [system for system, path in files.items() if f"/{name}".endswith(f"/{path}")],
        [system for system in systems if system in _stems(name) or system.casefold() == name.casefold()],
        [system for system, path in files.items() if _stems(name) & _stems(path)],
        [] if name else systems,  # a lone system needs no naming
    )
    return next((found[0] for found in ways if len(found) == 1), "")


def _systems_in(table: ScoreTable, systems: list[str], attacher: Attacher) -> dict[str, str]:
    """Return the study's name for each system that the table scores."""
    role, wanted = table.role, metric_and_system(table.role)[1]
    names = list(dict.fromkeys(name for name, _ in table.rows_by_rater()))
    is_lone = wanted and len(names) == 1  # whatever the file calls it
    found = {name: _system_named(wanted if is_lone else name, systems, attacher.files) for name in names}
    if wanted:
        chosen = _system_named(wanted, systems, attacher.files)
        found = {name: system for name, system in found.items() if system == chosen}
    unknown = listed([name for name in names if name and not found.get(name)], 5)
    if not any(found.values()) or not metric_and_system(role)[0]:
        raise InputError(
            f"{role.shown} scores {wanted if is_lone else unknown or 'no named system'}. Name scores as "
            "METRIC/SYSTEM, or give the table a column named system. A system is a TM, such as TM (train), "
            f"or one of: {', '.join(systems) or 'none is loaded'}."
        )
    if unknown and not wanted:
        why = f"its scores for {unknown}, since no system has that name"
        attacher.notes.append(Note("unused", role.place, 1, (), why))
    return {name: system for name, system in found.items() if system}


def _in_test_order(table: ScoreTable, rows: list[int], attacher: Attacher) -> list[float]:
    """Place scores by line, by id or in order. Where one rater scored a line twice, take the mean."""
    sheet = table.sheet.select(rows)
    positions = table.positions(rows, attacher.size) if table.line else positions_by_ids(attacher.rows, sheet)
    if positions is None:
        try:
            ordered = attacher.rows_for_test(replace(table.role, column=table.score), sheet)
        except InputError as error:
            advice = " A table of some lines, or in another order, needs a column named line, counted from 1."
            raise InputError(f"{error}{advice if table.score else ''}") from error
        return [table.number(rows[at]) for at in ordered]
    scores = defaultdict(list)
    for position, row in zip(positions, rows, strict=True):
        scores[position].append(table.number(row))
    return [_mean(scores.get(position, [])) for position in range(attacher.size)]


def _ratings(role: Role, systems: list[str], attacher: Attacher) -> Iterator[tuple[str, str, list[float]]]:
    table = read_scores(attacher.inputs, role)
    named = _systems_in(table, systems, attacher)
    for (name, rater), rows in table.rows_by_rater().items():
        if name in named:
            yield named[name], rater, _in_test_order(table, rows, attacher)


def with_scores(corpus: Corpus, plan: Plan, attacher: Attacher) -> Corpus:
    found: dict[tuple[str, str], dict[str, list[float]]] = {}  # metric and system -> rater -> scores
    for role in plan.used("scores"):
        metric = metric_and_system(role)[0]
        for system, rater, scores in _ratings(role, list(corpus.systems), attacher):
            by_rater = found.setdefault((metric, system), {})
            both = list(zip(by_rater.get(rater, [math.nan] * len(scores)), scores, strict=True))
            if system in corpus.own_scores.get(metric, {}) or not all(math.isnan(a + b) for a, b in both):
                raise InputError(f"{role.shown}: there are already {metric} scores for {system}.")
            by_rater[rater] = list(map(_mean, both))
    means = {metric: dict(by_system) for metric, by_system in corpus.own_scores.items()}
    ratings = {metric: dict(by_system) for metric, by_system in corpus.ratings.items()}
    for (metric, system), by_rater in found.items():
        means.setdefault(metric, {})[system] = list(map(_mean, zip(*by_rater.values(), strict=True)))
        if any(by_rater):
            ratings.setdefault(metric, {})[system] = by_rater
    unknown = [
        metric for metric in means if metric not in corpus.own_scores and known_direction(metric) is None
    ]
    stated = {metric: lower for metric, lower in plan.lower_is_better.items() if metric in means}
    directions: dict[str, bool | None] = {**dict.fromkeys(unknown), **corpus.lower_is_better, **stated}
    return replace(corpus, own_scores=means, ratings=ratings, lower_is_better=directions)
