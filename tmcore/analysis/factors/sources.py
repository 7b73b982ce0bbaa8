"""Where systems with scores and factors come from: a score table, the paper, or a study's outputs."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from tmcore.analysis.baselines import scores_with_intervals
from tmcore.analysis.evaluation import Evaluation, remembered
from tmcore.analysis.factors.experiment import AXES, BASELINE, Experiment, scheme_of
from tmcore.analysis.factors.files import read_scores
from tmcore.corpus.inputs import SWEEP_SCORES_FILE
from tmcore.corpus.sources import DataFile, in_memory, locate, on_disk
from tmcore.enrichment.schemes import SCHEMES
from tmcore.errors import InputError
from tmcore.locations import SAMPLE_FOLDER

PUBLISHED_FILE = SAMPLE_FOLDER / "scheme_scores" / "wang-lepage-table5.csv"
MEASURED_FILE = SAMPLE_FOLDER / "scheme_scores" / "measured-multi30k.csv"

_ROUNDING = 0.006  # a spreadsheet may have saved two decimals
_PUBLISHED_BASELINE, _PUBLISHED_INTERVAL = 29.6, 0.8  # the paper's Table 6, and the caption of its Table 5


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
