"""Puts slipped outputs back on their lines."""

import math
from collections.abc import Mapping
from dataclasses import replace

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.faults.inspection import alignments, misaligned, realigned_rows
from tmcore.analysis.faults.slips import NO_OUTPUT
from tmcore.analysis.wording import listed
from tmcore.cleaning.changes import Change, Repaired
from tmcore.corpus.model import counted


def realign(study: Evaluation) -> Repaired:
    """Move each misaligned system's lines to the test lines that they translate. The others stay empty."""
    corpus = study.corpus
    rows_of = {name: realigned_rows(study, name).tolist() for name in misaligned(study)}
    hopeless = [name for name, rows in rows_of.items() if set(rows) == {NO_OUTPUT}]
    rows_of = {name: rows for name, rows in rows_of.items() if name not in hopeless}

    systems, changes = dict(corpus.systems), []
    for name, rows in rows_of.items():
        old = corpus.systems[name]
        systems[name] = ["" if row == NO_OUTPUT else old[row] for row in rows]
        for place, row in enumerate(rows):
            if row != place:
                how = "left empty" if row == NO_OUTPUT else f"moved here from line {row + 1}"
                changes.append(Change("realign", name, place + 1, how, old[place], systems[name][place]))

    own_scores = {
        metric: {name: _still_valid(scores, rows_of.get(name)) for name, scores in by_system.items()}
        for metric, by_system in corpus.own_scores.items()
    }
    ratings = {
        metric: {
            name: {rater: _still_valid(scores, rows_of.get(name)) for rater, scores in by_rater.items()}
            for name, by_rater in by_system.items()
        }
        for metric, by_system in corpus.ratings.items()
    }
    repaired = replace(corpus, systems=systems, own_scores=own_scores, ratings=ratings)
    return Repaired(repaired, changes, _notes(study, rows_of, hopeless))


def _still_valid(scores: list[float], rows: list[int] | None) -> list[float]:
    """Blank the scores of lines that moved, since they judged an output against the wrong sentence."""
    if rows is None:
        return scores
    return [scores[row] if row == place else math.nan for place, row in enumerate(rows)]


def _notes(study: Evaluation, rows_of: Mapping[str, list[int]], hopeless: list[str]) -> list[str]:
    notes = []
    if rows_of:
        note = f"Realigned {counted(len(rows_of), 'output')}: {listed(rows_of)}."
        if empty := max(rows.count(NO_OUTPUT) for rows in rows_of.values()):
            note += f" Lines with no output stay empty and lower the score: up to {empty:,} in one output."
        notes.append(note)
    if any(by_system.keys() & rows_of.keys() for by_system in study.corpus.own_scores.values()):
        notes.append("Your own scores of the lines that moved are left out.")
    if hopeless:
        notes.append(f"No line of {listed(hopeless)} could be placed on this test set, so none was moved.")
    if any(len(each.own_slips) < len(each.slips) for each in alignments(study).values()):
        notes.append("The references slip against the source. Only you can mend that: see the data checks.")
    return notes or ["No output is misaligned, so none was realigned."]
