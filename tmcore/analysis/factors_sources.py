"""Where systems with scores and factors come from: a score table, the paper, or a study's outputs."""

import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from tmcore.analysis.baselines import scores_with_intervals
from tmcore.analysis.evaluation import Evaluation, remembered
from tmcore.analysis.factors_files import BASELINE, Factors, read_scores, scheme_of
from tmcore.corpus.inputs import SWEEP_SCORES_FILE
from tmcore.corpus.sources import DataFile, in_memory, locate, on_disk
from tmcore.enrichment.schemes import COVERAGES, ORDERS, PARTS, SCHEMES, SIDES
from tmcore.errors import InputError, check_choice
from tmcore.locations import SAMPLE_FOLDER

AXES = {"coverage": COVERAGES, "parts": PARTS, "side": SIDES, "order": ORDERS}
PUBLISHED_FILE = SAMPLE_FOLDER / "scheme_scores" / "wang-lepage-table5.csv"
MEASURED_FILE = SAMPLE_FOLDER / "scheme_scores" / "measured-multi30k.csv"

_ROUNDING = 0.006  # a spreadsheet may have saved two decimals
_PUBLISHED_BASELINE, _PUBLISHED_INTERVAL = 29.6, 0.8  # the paper's Table 6, and the caption of its Table 5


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


def has_schemes(study: Evaluation) -> bool:
    """Whether any of the study's systems is named by scheme."""
    return any(map(scheme_of, study.systems))


def _by_schemes(runs: pd.DataFrame, schemes: Mapping[str, str]) -> Experiment:
    """With the factors and the baseline that follow from each system's entry in `schemes`, or its name."""
    numbers = {name: scheme_of(schemes.get(name, name)) for name in runs["name"]}
    axes = {axis: {name: getattr(SCHEMES[n], axis) for name, n in numbers.items() if n} for axis in AXES}
    baseline = next((name for name, number in numbers.items() if number == 0), None)
    return Experiment(runs, {}, baseline).with_factors(axes)


def data_file(path: str | Path) -> DataFile:
    return on_disk(locate(Path(path), None), Path(path).name, None)


def from_table(file: DataFile | str | Path) -> Experiment:
    """A CSV, TSV or spreadsheet with a row for each scheme or system."""
    runs, factors = read_scores(file if isinstance(file, DataFile) else data_file(file))
    experiment = _by_schemes(runs, factors.get("scheme", {})).with_factors(factors)
    notes = []
    if {"bleu", "bertscore"} <= set(runs) and runs["bleu"].max() <= 1:
        notes.append("No BLEU is above 1. It is read as out of 100: multiply it first if it is out of 1.")
    return replace(experiment, notes=tuple(notes))


def published() -> Experiment:
    """Table 5 of Wang and Lepage, with the baseline of their Table 6."""
    table = from_table(PUBLISHED_FILE)
    baseline = pd.DataFrame({"name": [BASELINE], "bleu": [_PUBLISHED_BASELINE]})
    runs = pd.concat([baseline, table.runs], ignore_index=True).assign(interval=_PUBLISHED_INTERVAL)
    notes = (
        "Published figures, not ours: Table 5 of Wang and Lepage (2022), on Multi30k, German to English. "
        f"The baseline is from their Table 6, and their BLEU intervals are about ±{_PUBLISHED_INTERVAL}.",
        "The paper picks scheme 36. On its rounded figures, its rule puts 34 first, then 33 and 36.",
    )
    return Experiment(runs, table.factors, BASELINE, notes)


def measured() -> Experiment:
    """Our own sweep, where `MEASURED_FILE` exists."""
    table = from_table(MEASURED_FILE)
    note = (
        f"Measured with tmlens sweep on Multi30k, German to English: {len(table.contenders)} of the "
        f"{len(SCHEMES)} schemes, with the small preset on a CPU. Models and split are not the paper's."
    )
    return replace(table, notes=(note, *table.notes))


def shipped_tables() -> dict[str, Callable[[], Experiment]]:
    return {"paper": published} | ({"measured": measured} if MEASURED_FILE.exists() else {})


def _with_sweep(study: Evaluation, runs: pd.DataFrame) -> pd.DataFrame:
    """A sweep's seeds and dev scores in place of single runs. The outputs are those of its first seed."""
    sweep = read_scores(in_memory(SWEEP_SCORES_FILE, study.corpus.sweep_scores.encode()))[0]
    sweep = sweep[sweep["name"].isin(runs["name"])]
    first = sweep.drop_duplicates("name").set_index("name").reindex(columns=["bleu", "chrf"])
    own = runs.set_index("name")
    if first.empty or not np.allclose(first, own.loc[first.index, first.columns], rtol=0, atol=_ROUNDING):
        raise InputError(f"{SWEEP_SCORES_FILE} is for other outputs or settings.")
    merged = pd.concat([sweep, runs[~runs["name"].isin(sweep["name"])]], ignore_index=True)
    if "bertscore" in own:
        merged["bertscore"] = merged["name"].map(own["bertscore"])
    return merged


@remembered
def from_study(study: Evaluation, bertscore: bool = False) -> Experiment:
    """The study's systems, scored with BLEU, chrF and, if asked for, BERTScore."""
    if not study.systems:
        raise InputError("This needs systems' outputs, such as systems/baseline.en and systems/scheme-07.en.")
    runs, notes = pd.DataFrame({"name": study.systems}), []
    for metric in ("bleu", "chrf", *["bertscore"] * bertscore):
        scores = study.corpus_scores(metric, study.systems)
        if metric in study.withheld:
            notes.append(f"{study.label(metric)} is withheld. {study.withheld[metric]}")
        else:
            runs[metric] = scores
    if study.corpus.sweep_scores:
        try:
            runs = _with_sweep(study, runs)
        except InputError as error:
            notes.append(f"Seeds and dev scores are left out: {error}")
    ends = scores_with_intervals(study, "bleu", study.systems, slice(None)).set_index("name")
    runs["interval"] = runs["name"].map((ends["high"] - ends["low"]) / 2)
    return replace(_by_schemes(runs, {}), notes=tuple(notes), study=study)
