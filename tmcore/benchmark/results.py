"""The results of many studies, as tables across them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from tmcore.benchmark.ranking import paired_tests, ranking
from tmcore.corpus import AmbiguousRoles
from tmcore.corpus.benchmarks import Benchmark
from tmcore.errors import InputError, check_choice
from tmcore.metrics.specs import metric_key
from tmcore.plain_data import records
from tmcore.report.side_by_side import table_of_summaries

Summary = dict[str, Any]

_NUMBERS = ["score", "lead", "unleaked_score", "unleaked_lead"]
_VERDICTS = ["against_tm", "without_leaks", "against_floor"]
DATA_COLUMNS = ["train", "dev", "test", "leak %", "splits"]
_SCORE_COLUMNS = ["floor", "TM", "best system", "score", "beat the TM", "beat it without leaks"]


@dataclass(frozen=True)
class Finished:
    """One direction's results, as plain data."""

    name: str
    summary: Summary  # what `tmlens run --json` prints
    standing: dict[str, list[dict[str, Any]]]  # by metric
    signatures: dict[str, str]
    read_from: list[str]
    rescored: str = ""  # the settings that it had to take from the first study

    def scores(self, metric: str, kind: str, unleaked: bool = False) -> pd.Series:
        """By name, for one kind: system, TM or floor."""
        rows = self.summary["floors"] if kind == "floor" else self.summary["scores"]
        found = {row["name"]: row.get(metric) for row in rows if row.get("kind", "floor") == kind}
        if unleaked:
            for row in self.summary.get("leakage", {}).get("scores", []):
                if row["metric"] == metric and row["name"] in found:
                    found[row["name"]] = row["without leaks"]
        return pd.Series(found, dtype=float)


@dataclass(frozen=True)
class BenchmarkResults:
    """Every direction's results under the same settings. `metric` defaults to the first of `metrics`."""

    name: str
    metrics: Sequence[str]
    finished: Sequence[Finished] = field(default=(), repr=False)
    errors: dict[str, Exception] = field(default_factory=dict, repr=False)  # by direction
    stray: dict[str, str] = field(default_factory=dict, repr=False)  # file -> why it was not used
    is_benchmark: bool = field(default=False, repr=False)  # or else studies that were named one by one
    _tables: dict[tuple[str, str], pd.DataFrame] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    def of_benchmark(self, benchmark: Benchmark) -> BenchmarkResults:
        """Add a benchmark's name, and the faults that were found in listing its files."""
        errors: dict[str, Exception] = {name: InputError(why) for name, why in benchmark.failed.items()}
        return replace(self, name=benchmark.name, errors=errors, stray=benchmark.stray, is_benchmark=True)

    @property
    def failed(self) -> dict[str, str]:
        """Why each direction that is left out could not be scored."""
        return {name: str(error) for name, error in self.errors.items()}

    @property
    def question(self) -> AmbiguousRoles | None:
        """The first choice that a study's files left open."""
        return next((error for error in self.errors.values() if isinstance(error, AmbiguousRoles)), None)

    @property
    def read_from(self) -> set[str]:
        return {path for each in self.finished for path in each.read_from}

    def metric(self, chosen: str | None = None) -> str:
        metric = metric_key(chosen or self.metrics[0])
        check_choice("metric", metric, self.metrics)
        return metric

    def sign(self, metric: str) -> int:
        """1 where higher is better, -1 where lower is."""
        return -1 if any(metric in each.summary["lower_is_better"] for each in self.finished) else 1

    def best(self, scores: pd.Series, metric: str) -> float:
        return float(scores.max() if self.sign(metric) > 0 else scores.min())

    def cells(self, metric: str | None = None) -> pd.DataFrame:
        """A row for each system in each direction: its score, its lead over the best TM, and its standing.

        A lead above zero is better, also where a lower score is.
        """
        metric = self.metric(metric)
        if ("cells", metric) not in self._tables:
            rows = [row for each in self.finished for row in self._cells_of(each, metric)]
            table = pd.DataFrame(rows, columns=["direction", "system", *_NUMBERS, "misaligned", *_VERDICTS])
            self._tables["cells", metric] = table.astype(
                dict.fromkeys(_NUMBERS, float) | {"misaligned": bool}
            )
        return self._tables["cells", metric].copy()

    def _cells_of(self, direction: Finished, metric: str) -> Iterator[dict[str, Any]]:
        numbers: dict[str, dict[str, float]] = {}
        for prefix, unleaked in ("", False), ("unleaked_", True):
            scores = direction.scores(metric, "system", unleaked)
            lead = self.sign(metric) * (scores - self.best(direction.scores(metric, "TM", unleaked), metric))
            numbers |= {f"{prefix}score": scores.to_dict(), f"{prefix}lead": lead.to_dict()}
        for row in direction.standing.get(metric, []):
            own = {column: by_system[row["system"]] for column, by_system in numbers.items()}
            yield {"direction": direction.name, **row, **own}

    def directions(self, metric: str | None = None) -> pd.DataFrame:
        """A row for each direction: sizes, leak, mismatch verdict, best floor, best TM and best system."""
        metric = self.metric(metric)
        rows = [self._row_of(each, metric) for each in self.finished]
        table = pd.DataFrame(rows, columns=["direction", *DATA_COLUMNS, *_SCORE_COLUMNS])
        if table["beat it without leaks"].equals(table["beat the TM"]):
            table = table.drop(columns="beat it without leaks")
        return table.astype(dict.fromkeys(["train", "dev", "test"], "Int64"))

    def _row_of(self, direction: Finished, metric: str) -> dict[str, Any]:
        summary, standing = direction.summary, direction.standing.get(metric, [])
        row = {
            "direction": direction.name,
            **summary["sizes"],
            "leak %": 100 * summary.get("leakage", {}).get("sentences", np.nan) / summary["sizes"]["test"],
            "splits": summary.get("mismatch", {}).get("verdict"),
            "floor": self.best(direction.scores(metric, "floor"), metric),
            "TM": self.best(direction.scores(metric, "TM"), metric),
        }
        aligned = [each["system"] for each in standing if not each["misaligned"]]
        if len(scores := direction.scores(metric, "system")[aligned].dropna()):
            row |= {"best system": (self.sign(metric) * scores).idxmax(), "score": self.best(scores, metric)}
        for column, key in ("beat the TM", "against_tm"), ("beat it without leaks", "without_leaks"):
            if verdicts := [each[key] for each in standing if each[key]]:
                row[column] = f"{verdicts.count('better')} of {len(verdicts)}"
        return row

    def ranking(self, metric: str | None = None) -> pd.DataFrame:
        """The systems that at least half of the directions have, best first, in clusters.

        Leaked lines and misaligned outputs are left out. Systems in one cluster cannot be told apart.
        """
        metric = self.metric(metric)
        if ("ranking", metric) not in self._tables:
            self._tables["ranking", metric] = ranking(self.cells(metric), self.sign(metric) > 0)
        return self._tables["ranking", metric].copy()

    def tests(self, metric: str | None = None) -> pd.DataFrame:
        """The test behind the clusters, for each pair of ranked systems."""
        return paired_tests(self.cells(metric), self.ranking(metric)["system"])

    def side_by_side(self) -> pd.DataFrame:
        """A column for each direction, as in `tmcore.side_by_side`."""
        metrics = sorted(self.metrics, key=lambda metric: metric != "chrf")
        summaries = [each.summary for each in self.finished]
        return table_of_summaries(summaries, metrics, [each.rescored for each in self.finished])

    def as_plain_data(self) -> dict[str, Any]:
        """Return what `tmlens compare --json` prints."""
        return {
            "name": self.name,
            "metric": self.metric(),
            "table": records(self.directions() if self.is_benchmark else self.side_by_side()),
            "ranking": records(self.ranking()),
            "tests": records(self.tests()),
            "cells": records(self.cells()),
            "failed": [{"name": name, "error": why} for name, why in self.failed.items()],
            "stray": [{"file": file, "why": why} for file, why in self.stray.items()],
            "studies": [each.summary for each in self.finished],
        }
