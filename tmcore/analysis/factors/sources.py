"""Where systems with scores and factors come from: a score table, the paper, or a study's outputs."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from tmcore.analysis.baselines import scores_with_intervals
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.factors.experiment import BASELINE, Experiment, scheme_of
from tmcore.analysis.factors.files import Scores, read_scores
from tmcore.analysis.faults.inspection import misaligned
from tmcore.analysis.remembering import remembered
from tmcore.analysis.wording import listed
from tmcore.corpus.inputs import SWEEP_SCORES_FILE
from tmcore.corpus.sources import DataFile, in_memory, locate, on_disk
from tmcore.enrichment.schemes import FACTORS, SCHEMES
from tmcore.errors import InputError, check_choice
from tmcore.locations import SAMPLE_FOLDER

PUBLISHED_FILE = SAMPLE_FOLDER / "scheme_scores" / "wang-lepage-table5.csv"
MEASURED_FILE = SAMPLE_FOLDER / "scheme_scores" / "measured-multi30k.csv"

_MULTI30K = "Multi30k, German to English"
_ROUNDING = 0.006  # a spreadsheet may have saved two decimals
_PUBLISHED_BASELINE, _PUBLISHED_INTERVAL = 29.6, 0.8  # the paper's Table 6, and the caption of its Table 5


def _by_schemes(runs: pd.DataFrame, schemes: Mapping[str, str]) -> Experiment:
    """Give each system its scheme's factors. The scheme is its entry in `schemes`, or else in its name."""
    numbers = {name: scheme_of(schemes.get(name, name)) for name in runs["name"]}
    axes = {axis: {name: getattr(SCHEMES[n], axis) for name, n in numbers.items() if n} for axis in FACTORS}
    baseline = next((name for name, number in numbers.items() if number == 0), None)
    return Experiment(runs, {}, baseline).with_factors(axes)


def data_file(path: str | Path) -> DataFile:
    return on_disk(locate(Path(path), None), Path(path).name, None)


def _from_scores(scores: Scores, part: str, parts: Collection[str]) -> Experiment:
    runs, notes = scores.runs, []
    if len(parts) > 1:
        notes.append(
            f"These are the rows for {part}. The table's parts, {listed(parts)}, are compared separately."
        )
    if {"bleu", "bertscore"} <= set(runs) and runs["bleu"].max() <= 1:
        notes.append("No BLEU is above 1. It is read as out of 100: multiply it first if it is out of 1.")
    if scores.ignored:
        notes.append(
            f"Not used as factors, since one system's runs differ in them: {', '.join(scores.ignored)}."
        )
    experiment = _by_schemes(runs, scores.factors.get("scheme", {})).with_factors(scores.factors)
    return replace(experiment, notes=tuple(notes), title=part)


def table_parts(file: DataFile | str | Path) -> dict[str, Experiment]:
    """Read a score table as one experiment for each of its language pairs or test sets.

    A table that has only one is under the name "".
    """
    parts = read_scores(file if isinstance(file, DataFile) else data_file(file))
    return {part: _from_scores(scores, part, parts) for part, scores in parts.items()}


def from_table(file: DataFile | str | Path, part: str | None = None) -> Experiment:
    """Read a CSV, TSV or spreadsheet with a row for each scheme or system.

    If it has several language pairs or test sets, `part` names the one to take. The default is the first.
    """
    parts = table_parts(file)
    part = next(iter(parts)) if part is None else part
    check_choice("part", part, parts)
    return parts[part]


def published() -> Experiment:
    """Table 5 of Wang and Lepage, with the baseline of their Table 6."""
    table = from_table(PUBLISHED_FILE)
    baseline = pd.DataFrame({"name": [BASELINE], "bleu": [_PUBLISHED_BASELINE]})
    runs = pd.concat([baseline, table.runs], ignore_index=True).assign(interval=_PUBLISHED_INTERVAL)
    notes = (
        f"Published figures: Table 5 of Wang and Lepage (2022), on {_MULTI30K}. "
        f"The baseline is from their Table 6, and their BLEU intervals are about ±{_PUBLISHED_INTERVAL}.",
        "The paper picks scheme 36. On its rounded figures, its rule puts 34 first, then 33 and 36.",
    )
    return Experiment(
        runs, table.factors, BASELINE, notes, title=f"Published by Wang and Lepage: {_MULTI30K}"
    )


def _our_sweep(file: Path, pairs: int, epochs: int) -> Experiment:
    table = from_table(file)
    note = (
        f"Measured with tmlens sweep on {pairs:,} training pairs of {_MULTI30K}: {len(table.contenders)} of "
        f"the {len(SCHEMES)} schemes, with the small preset for {epochs} epochs on a CPU. "
        "Models and split are not the paper's."
    )
    return replace(table, notes=(note,), title=f"Measured with TM Lens: {_MULTI30K}, {pairs:,} pairs")


SHIPPED_TABLES: dict[str, Callable[[], Experiment]] = {
    "paper": cache(published),
    "measured": cache(lambda: _our_sweep(MEASURED_FILE, pairs=24_012, epochs=12)),
}


def _with_sweep(study: Evaluation, runs: pd.DataFrame) -> pd.DataFrame:
    """Replace single runs by a sweep's seeds and dev scores, if its first seeds gave these outputs."""
    sweep = from_table(in_memory(SWEEP_SCORES_FILE, study.corpus.sweep_scores.encode())).runs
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
    slipped, notes = misaligned(study), []
    systems = [name for name in study.systems if name not in slipped]
    if not systems:
        raise InputError("Every output is misaligned with the test set. Try tmlens clean --realign.")
    if slipped:
        notes.append(f"Left out, as misaligned with the test set: {listed(slipped)}.")
    runs = pd.DataFrame({"name": systems})
    for metric in ("bleu", "chrf", "bertscore") if bertscore else ("bleu", "chrf"):
        scores = study.corpus_scores(metric, systems)
        if metric in study.withheld:
            notes.append(f"{study.label(metric)} is withheld. {study.withheld[metric]}")
        else:
            runs[metric] = scores
    if study.corpus.sweep_scores:
        try:
            runs = _with_sweep(study, runs)
        except InputError as error:
            notes.append(f"Seeds and dev scores are left out: {error}")
    ends = scores_with_intervals(study, "bleu", systems, slice(None)).set_index("name")
    runs["interval"] = runs["name"].map((ends["high"] - ends["low"]) / 2)
    return replace(_by_schemes(runs, {}), notes=tuple(notes), study=study)
