"""Ranks systems across directions, and groups those that cannot be told apart."""

from collections.abc import Iterable
from itertools import combinations

import pandas as pd

from tmcore.benchmark.signed_ranks import paired_p

ALPHA = 0.05
FEWEST_FOR_A_TEST = 6  # with fewer directions, even winning them all gives p > ALPHA
COLUMNS = ["system", "mean_rank", "mean_score", "mean_lead", "directions", "cluster"]


def counted_cells(cells: pd.DataFrame) -> pd.DataFrame:
    """The rows of `BenchmarkResults.cells` that the ranking rests on.

    A system takes part if at least half of the directions have it, and at least half of its outputs are
    usable. A direction takes part if at least half of those systems are usable there, since a rank among
    the few that are left would flatter them.
    """
    cells = cells.assign(usable=~cells["misaligned"] & cells["unleaked_score"].notna())
    usable = cells.groupby("system")["usable"]
    is_common = 2 * usable.transform("size") >= cells["direction"].nunique()
    cells = cells[is_common & (usable.transform("mean") >= 0.5) & cells["usable"]]
    is_full = 2 * cells.groupby("direction")["system"].transform("size") >= cells["system"].nunique()
    return cells[is_full].drop(columns="usable")


def _clusters(scores: pd.DataFrame) -> list[int]:
    """Going down the columns, a new cluster starts at a system that differs from any in the current one."""
    if len(scores) < FEWEST_FOR_A_TEST:
        return [1] * len(scores.columns)
    numbers: list[int] = []
    current: list[str] = []
    for system in scores.columns:
        if not current or any(paired_p(scores[other], scores[system]) <= ALPHA for other in current):
            numbers.append(max(numbers, default=0) + 1)
            current = []
        else:
            numbers.append(numbers[-1])
        current.append(system)
    return numbers


def ranking(cells: pd.DataFrame, higher_is_better: bool = True) -> pd.DataFrame:
    """A row for each system, best first, from its scores on the unleaked lines."""
    counted = counted_cells(cells)
    ranks = counted.groupby("direction")["unleaked_score"].rank(ascending=not higher_is_better)
    table = (
        counted.assign(rank=ranks)
        .groupby("system", as_index=False)
        .agg(
            mean_rank=("rank", "mean"),
            mean_score=("unleaked_score", "mean"),
            mean_lead=("unleaked_lead", "mean"),
            directions=("rank", "size"),
        )
        .sort_values(["mean_rank", "mean_score"], ascending=[True, not higher_is_better], ignore_index=True)
    )
    return table.assign(cluster=_clusters(_by_system(counted)[table["system"]]))[COLUMNS]


def _by_system(counted: pd.DataFrame) -> pd.DataFrame:
    return counted.pivot(index="direction", columns="system", values="unleaked_score")


def paired_tests(cells: pd.DataFrame, systems: Iterable[str]) -> pd.DataFrame:
    """A row for each pair of these ranked systems: the directions that they share, and `paired_p`."""
    scores = _by_system(counted_cells(cells))
    rows = [
        (first, second, len(scores[[first, second]].dropna()), paired_p(scores[first], scores[second]))
        for first, second in combinations(systems, 2)
    ]
    return pd.DataFrame(rows, columns=["system", "against", "directions", "p"])
