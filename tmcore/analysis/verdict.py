"""The verdict on whether the splits belong together, read from the controls."""

from dataclasses import dataclass, replace

import pandas as pd

from tmcore.analysis import leakage
from tmcore.analysis.controls import (
    CONTROLS,
    DEV_CONTROL,
    GAP,
    SIDE_DIFFERENCE,
    TEST_CONTROL,
    control,
    effect_of_leaks,
    leading_gaps,
    own_half,
)
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.memories import SIDES
from tmcore.analysis.remembering import remembered
from tmcore.analysis.samples import filled_rows

MIN_SENTENCES = 50
MATCHED_WITHIN = 3.0  # chrF points: "matched" needs the intervals of dev against train inside this
LOPSIDED = 1.5  # one side's gap over the other's
_FEW_LEAKS = 0.01  # of the test lines: fewer move a gap by less than its own uncertainty
_MANY_LEAKS = 0.05
_NAMES = {"test": "The test set", "dev": "Dev"}


@dataclass(frozen=True)
class Verdict:
    verdict: str  # matched, mismatched or cannot tell
    side: str | None  # where a mismatch lies: both, source or target
    explanation: str


@remembered
def verdict(study: Evaluation) -> Verdict:
    """Whether the splits are matched or mismatched, with the reason in plain words."""
    sizes = {split: len(filled_rows(study, split)) for split in study.corpus.splits}
    filled = [split for split, size in sizes.items() if size]
    if len(filled) < 2:
        return Verdict("cannot tell", None, "The comparison needs text in two of train, dev and test.")
    smallest = min(filled, key=sizes.__getitem__)
    if sizes[smallest] < MIN_SENTENCES:
        reason = f"There are too few data: {smallest} has under {MIN_SENTENCES} sentences with text."
        return Verdict("cannot tell", None, reason)
    table = control(study)
    if table.empty:
        return Verdict("cannot tell", None, "No two splits have text on the same side.")
    found = _judge(table)
    if len(filled) == 3:
        return found
    (missing,) = {"train", "dev", "test"} - set(filled)
    lack = f"The {missing} split is empty" if missing in sizes else f"There is no {missing} split"
    return replace(found, explanation=f"{found.explanation} {lack}, so this rests on {' and '.join(filled)}.")


@remembered
def verdict_without_leaks(study: Evaluation) -> Verdict | None:
    """The verdict on the test lines that do not leak. None if it is the same, or too few are left."""
    if not study.tms or not study.corpus.has_test:
        return None
    if leakage.leak_share(study) < _FEW_LEAKS or len(leakage.clean_rows(study)) < MIN_SENTENCES:
        return None
    is_slight = leakage.leak_share(study) < _MANY_LEAKS and effect_of_leaks(study) < GAP / 2
    if is_slight and verdict(study).verdict == "matched":
        return None
    found = verdict(leakage.without_leaks(study))
    return None if found.verdict == verdict(study).verdict else found


def _judge(table: pd.DataFrame) -> Verdict:
    leading = leading_gaps(table)
    by_side = table[table["side"].isin(SIDES)]
    questions = DEV_CONTROL, TEST_CONTROL, own_half("test", "train").question
    to_dev, drift, halves = (by_side[by_side["control"] == question] for question in questions)
    if (leading["answer"] == "yes").any():
        side, cause = _cause(table)
        return Verdict("mismatched", side, f"{_compared(leading)} {cause}")
    if ((to_dev["gap"] <= -GAP) & (to_dev["high"] < 0)).any():
        lead = f"The test set is closer to an equal-sized sample of train than to dev ({_points(to_dev)})."
        return Verdict("mismatched", "both", f"{lead} Dev is the odd one out, so tuning on it may mislead.")
    if (drift["answer"] == "yes").any():
        lead = f"The test set is further from train than dev is ({_points(drift)})."
        reading = "Test is the odd one out, so expect lower scores on it than on dev."
        return Verdict("mismatched", "both", f"{lead} {reading}")
    if (halves["answer"] == "yes").any():
        reading = "Dev is no closer than train, so neither is like the test set."
        return Verdict("mismatched", "both", f"{_compared(halves)} {reading}")
    if (leading["answer"] == "no").all() and (to_dev["low"] > -MATCHED_WITHIN).all():
        return Verdict("matched", None, _compared(leading))
    return Verdict("cannot tell", None, f"The gap is too uncertain to judge ({_points(leading)}).")


def _compared(gaps: pd.DataFrame) -> str:
    """Say whether a split is closer to dev, or to itself, than to an equal-sized sample of the memory."""
    sentences = []
    for question, rows in gaps.groupby("control", sort=False):
        asked = CONTROLS[question]
        near = "its own other half" if asked.near == asked.split else asked.near
        far = f"an equal-sized sample of {asked.far}"
        if (rows["answer"] == "yes").any():
            relation = f"closer to {near} than to {far}"
        elif (rows["answer"] == "no").all() and (rows["gap"].abs() < GAP).all():
            relation = f"as close to {near} as to {far}"
        else:
            relation = f"not clearly closer to {near} than to {far}"
        sentences.append(f"{_NAMES[asked.split]} is {relation} ({_points(rows)}).")
    return " ".join(sentences)


def _points(gaps: pd.DataFrame) -> str:
    first, *others = zip(gaps["gap"], gaps["side"], strict=True)
    parts = [f"{first[0]:+z.1f} chrF on the {first[1]} side"]
    return ", ".join(parts + [f"{gap:+z.1f} on the {side} side" for gap, side in others])


def _cause(table: pd.DataFrame) -> tuple[str, str]:
    """The side on which the mismatch lies, and what that suggests."""
    lean = table[table["side"] == SIDE_DIFFERENCE]  # target's gap minus source's
    both_sides = table[table["control"].isin(lean["control"]) & table["side"].isin(SIDES)]
    if not (both_sides["answer"] == "yes").any():
        side = leading_gaps(table).query("answer == 'yes'")["side"].iloc[0]
        return side, f"Only the {side} side of the test set could be compared."
    smaller, larger = sorted(both_sides["gap"])
    question, gap, low, high = lean[["control", "gap", "low", "high"]].iloc[0]
    if low * high <= 0 or larger < LOPSIDED * smaller or larger - smaller < GAP:
        return "both", "A gap on both sides points to a difference in domain."
    side, writing = "target" if gap > 0 else "source", "dialect, spelling or tokenisation"
    if smaller < CONTROLS[question].limit:
        return side, f"A gap mainly on the {side} side points to {writing}."
    return side, f"A gap on both sides points to domain, and the larger one on the {side} side to {writing}."
