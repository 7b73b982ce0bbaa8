"""A study before and after its repairs, side by side, because a repair can do harm."""

import pandas as pd

from tmcore.analysis import leakage
from tmcore.analysis.before_test import held_out
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.faults.inspection import misaligned
from tmcore.analysis.verdict import verdict
from tmcore.analysis.wording import listed

_HARM = 0.1  # chrF points: a smaller loss is not worth a word


def _facts(study: Evaluation) -> dict[str, str]:
    facts = {f"{split} lines": f"{len(pairs):,}" for split, pairs in study.corpus.splits.items()}
    if study.tms:
        split, asking = held_out(study)
        facts[f"{split} lines that leak"] = f"{len(leakage.leaks(asking)):,}"
        facts["the splits"] = verdict(study).verdict
    if study.systems:
        facts["misaligned systems"] = f"{len(misaligned(study))} of {len(study.systems)}"
    return facts


def summary(before: Evaluation, after: Evaluation) -> pd.DataFrame:
    old, new = _facts(before), _facts(after)
    rows = [(what, value, new.get(what, "left out")) for what, value in old.items()]
    return pd.DataFrame(rows, columns=["what", "before", "after"])


def scores(before: Evaluation, after: Evaluation) -> pd.DataFrame:
    """The TMs, and then the systems from the best on. Without references, the table has no row."""
    names = [*after.tms, *after.ranked(after.systems)] if after.corpus.has_references else []
    table = pd.DataFrame({"name": names})
    for metric in "chrf", "bleu":
        for time, study in ("before", before), ("after", after):
            table[f"{study.label(metric)} {time}"] = study.corpus_scores(metric, names)
    table.insert(3, "chrF change", table["chrF after"] - table["chrF before"])
    return table


def harm(before: Evaluation, after: Evaluation) -> list[str]:
    """Say which systems score less than they did, if any do."""
    table = scores(before, after)
    worse = table[table["name"].isin(after.systems) & (table["chrF change"] <= -_HARM)]
    if worse.empty:
        return []
    worse = worse.sort_values("chrF change")
    return [f"The repairs cost {listed(worse['name'])} up to {-worse['chrF change'].min():.1f} chrF."]
