"""An experiment: systems that differ by factors, and their scores."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.factors.failures import failed_runs
from tmcore.corpus.score_directions import known_direction, likely_direction
from tmcore.enrichment.schemes import SCHEMES
from tmcore.errors import check_choice

Factors = dict[str, dict[str, str]]  # factor -> system -> value

BASELINE = "baseline"
KEPT_FACTORS = "factors"  # the name under which a study keeps its own systems' factors
_SCHEME_NAME = re.compile(r"(?<![a-z])scheme[\s_.#-]*(\d{1,3})(?!\d)", re.IGNORECASE)


def scheme_of(name: str) -> int | None:
    """Read a scheme's number from a name such as scheme-07, scheme_7 or Scheme 7. The baseline is 0."""
    if name.strip().lower() == BASELINE:
        return 0
    found = _SCHEME_NAME.search(name)
    return int(found[1]) if found and int(found[1]) <= len(SCHEMES) else None


def checked_factors(kept: object) -> Factors:
    """The factors in a value that was kept with a study. Anything of another shape is dropped."""
    if not isinstance(kept, dict):
        return {}
    return {
        factor: {name: value for name, value in values.items() if isinstance(value, str)}
        for factor, values in kept.items()
        if isinstance(values, dict)
    }


def _folded(value: str) -> str:
    """Drop case and a final full stop, so that `Formal` and `formal.` are one value."""
    return unicodedata.normalize("NFKC", value).casefold().removesuffix(".")


@dataclass(frozen=True, eq=False)
class Experiment:
    """Systems that differ by factors, and their scores."""

    runs: pd.DataFrame  # a row for each system and seed: name, scores, and maybe dev_bleu and interval
    factors: Factors
    baseline: str | None = None
    notes: tuple[str, ...] = ()  # to be shown with any result
    study: Evaluation | None = None  # holds the outputs, where there are any
    title: str = ""  # says whose scores these are, if they are not simply all the user's

    @cached_property
    def names(self) -> list[str]:
        return self.runs["name"].unique().tolist()

    @cached_property
    def metrics(self) -> list[str]:
        """The score columns. Differences between systems are judged on the first."""
        present = self.runs.columns.drop(["name", "dev_bleu", "interval"], errors="ignore")
        usual = [metric for metric in ("bleu", "chrf", "chrf++", "bertscore") if metric in present]
        return [*usual, *present.drop(usual)]

    def scheme(self, name: str) -> int | None:
        """A system's scheme, from its `scheme` column or else from its name."""
        return scheme_of(self.factors.get("scheme", {}).get(name, name))

    def direction(self, metric: str) -> int:
        """1 if a higher score is better, and -1 if a lower one is."""
        scores = [self.runs[metric].dropna().tolist()]
        lower_is_better = known_direction(metric, scores)
        if lower_is_better is None:
            lower_is_better = likely_direction(metric, scores)
        return -1 if lower_is_better else 1

    @cached_property
    def contenders(self) -> list[str]:
        """The systems to rank: all that have a score, except the baseline.

        Where there are schemes, any other system is ranked only once it has a factor.
        """
        with_score = self.runs["name"][self.runs[self.metrics[0]].notna()].unique()
        scored = [name for name in with_score if name != self.baseline]
        if not any(map(scheme_of, scored)):
            return scored
        grouped = set().union(*self.factors.values())
        return [name for name in scored if scheme_of(name) or name in grouped]

    @cached_property
    def failed(self) -> pd.DataFrame:
        """The runs whose training seems to have failed."""
        runs, metric = self.runs[self.runs["name"].isin([*self.contenders, self.baseline])], self.metrics[0]
        merit = self.direction(metric) * runs.set_index("name")[metric]
        return runs[failed_runs(merit, self.factors.values(), self.baseline)]

    @cached_property
    def failed_systems(self) -> list[str]:
        """The systems of whose runs half or more failed."""
        failed_share = (
            pd.Series(self.runs.index.isin(self.failed.index), self.runs["name"]).groupby(level=0).mean()
        )
        return failed_share.index[failed_share >= 0.5].tolist()

    @cached_property
    def counted_runs(self) -> pd.DataFrame:
        """The runs, without a failed seed that its system's sound ones outnumber."""
        return self.runs.drop(self.failed.index[~self.failed["name"].isin(self.failed_systems)])

    @cached_property
    def scores(self) -> pd.DataFrame:
        """Each system's mean scores over its seeds, by name."""
        return self.counted_runs.groupby("name", sort=False).mean()

    def with_factors(self, factors: Factors) -> Experiment:
        """Add factors, or change values. An empty value takes a system out of that factor."""
        merged = {factor: dict(values) for factor, values in self.factors.items()}
        for factor, values in factors.items():
            known = merged.setdefault(factor, {})
            spellings = {_folded(value): value for value in known.values()}
            for name, value in values.items():
                known[self._known(name)] = value and spellings.setdefault(_folded(value), value)
        kept = {factor: {n: v for n, v in values.items() if v} for factor, values in merged.items()}
        return replace(self, factors={factor: values for factor, values in kept.items() if values})

    def with_kept_factors(self, kept: object) -> Experiment:
        """Add the factors that were typed on the Schemes page, for those of their systems that are here."""
        typed = checked_factors(kept)
        return self.with_factors(
            {factor: {n: v for n, v in values.items() if n in self.names} for factor, values in typed.items()}
        )

    def with_baseline(self, name: str | None) -> Experiment:
        return replace(self, baseline=name and self._known(name))

    def _known(self, name: str) -> str:
        """Find a system by its name, or by any name for its scheme."""
        if name not in self.names and (scheme := scheme_of(name)) is not None:
            name = next((each for each in self.names if scheme_of(each) == scheme), name)
        check_choice("system", name, self.names)
        return name
