"""An experiment: systems that differ by factors, and their scores."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from tmcore.analysis.evaluation import Evaluation
from tmcore.enrichment.schemes import COVERAGES, ORDERS, PARTS, SCHEMES, SIDES
from tmcore.errors import check_choice

Factors = dict[str, dict[str, str]]  # factor -> system -> value

BASELINE = "baseline"
AXES = {"coverage": COVERAGES, "parts": PARTS, "side": SIDES, "order": ORDERS}
_SCHEME_NAME = re.compile(r"(?<![a-z])scheme[\s_.#-]*(\d{1,3})(?!\d)", re.IGNORECASE)


def scheme_of(name: str) -> int | None:
    """7 for scheme-07, scheme_7 or Scheme 7, and 0 for the baseline."""
    if name.strip().lower() == BASELINE:
        return 0
    found = _SCHEME_NAME.search(name)
    return int(found[1]) if found and int(found[1]) <= len(SCHEMES) else None


def _folded(value: str) -> str:
    """`Formal` and `formal.` are one group."""
    return unicodedata.normalize("NFKC", value).casefold().removesuffix(".")


@dataclass(frozen=True, eq=False)
class Experiment:
    """Systems that differ by factors, and their scores."""

    runs: pd.DataFrame  # a row for each system and seed: name, scores, and maybe dev_bleu and interval
    factors: Factors
    baseline: str | None = None
    notes: tuple[str, ...] = ()  # to be shown with any result
    study: Evaluation | None = None  # holds the outputs, where there are any

    @cached_property
    def names(self) -> list[str]:
        return self.runs["name"].unique().tolist()

    @cached_property
    def metrics(self) -> list[str]:
        """The first is the one on which differences are judged."""
        present = self.runs.columns.drop(["name", "dev_bleu", "interval"], errors="ignore")
        usual = [metric for metric in ("bleu", "chrf", "chrf++", "bertscore") if metric in present]
        return [*usual, *present.drop(usual)]

    @cached_property
    def scores(self) -> pd.DataFrame:
        """By name, as means over seeds."""
        return self.runs.groupby("name", sort=False).mean()

    @cached_property
    def contenders(self) -> list[str]:
        """The scored systems but the baseline. Among schemes, another system counts once it has a factor."""
        scored = [name for name in self.scores[self.metrics[0]].dropna().index if name != self.baseline]
        if not any(map(scheme_of, scored)):
            return scored
        grouped = set().union(*self.factors.values())
        return [name for name in scored if scheme_of(name) or name in grouped]

    def with_factors(self, factors: Factors) -> "Experiment":
        """Add factors, or change values. An empty value takes a system out of that factor."""
        merged = {factor: dict(values) for factor, values in self.factors.items()}
        for factor, values in factors.items():
            known = merged.setdefault(factor, {})
            spellings = {_folded(value): value for value in known.values()}
            for name, value in values.items():
                known[self._known(name)] = value and spellings.setdefault(_folded(value), value)
        kept = {factor: {n: v for n, v in values.items() if v} for factor, values in merged.items()}
        return replace(self, factors={factor: values for factor, values in kept.items() if values})

    def with_baseline(self, name: str | None) -> "Experiment":
        return replace(self, baseline=name and self._known(name))

    def _known(self, name: str) -> str:
        """A table may call the system `Scheme 7` by its number."""
        if name not in self.scores.index and (scheme := scheme_of(name)) is not None:
            name = next((each for each in self.names if scheme_of(each) == scheme), name)
        check_choice("system", name, self.scores.index)
        return name
