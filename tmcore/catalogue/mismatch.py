"""Whether train, dev and test belong together."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from tmcore.analysis import before_test, controls, leakage, mismatch, thresholds, train_use, vocabulary
from tmcore.analysis.before_test import NO_REFERENCES, TWO_SPLITS
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.memories import SIDES
from tmcore.analysis.needs import DEV, MEMORY, TRAIN
from tmcore.analysis.sentence_map import points
from tmcore.analysis.verdict import Verdict, verdict, verdict_without_leaks
from tmcore.analysis.view import View
from tmcore.analysis.wording import listed
from tmcore.catalogue.registry import Result, Section, Variants, analysis
from tmcore.corpus.model import counted
from tmcore.plots import mismatch as plots
from tmcore.plots.sentence_map import mismatch_map

_OPENINGS = {
    "matched": "the splits are well matched",
    "mismatched": "the splits are mismatched",
    "cannot tell": "the data cannot tell whether the splits match",
}
_APART, _MIXED = 0.35, 0.8  # the share of a split's neighbours that the memory has, over its share of the map
_NAMED_ITEMS = 3


def worded_verdict(found: Verdict) -> str:
    return f"{_OPENINGS[found.verdict].capitalize()}. {found.explanation}"


def leak_caveat(study: Evaluation) -> str:
    """The verdict without the leaked test lines where it differs, or else nothing."""
    if not (found := verdict_without_leaks(study)):
        return ""
    leaked = len(study.lines) - len(leakage.clean_rows(study))
    return (
        f"But leaks change that: without the {leaked:,} test lines that also occur in "
        f"{' or '.join(study.memories.splits)}, {_OPENINGS[found.verdict]}. {found.explanation}"
    )


def data_match(study: Evaluation) -> str:
    """The verdict on the splits with its reason, and without the leaked lines too where that differs."""
    return f"{worded_verdict(verdict(study))} {leak_caveat(study)}".strip()


def _each_side(view: View) -> Variants:
    return {side: {"side": side} for side in SIDES}


def _letters_and_words(view: View) -> Variants:
    return {"": {}, "words": {"unit": vocabulary.word_unit(view.study, "target")}}


def _how_mixed(study: Evaluation, side: str) -> str:
    if not (found := points.mixing(study, side)):
        return ""
    if found.nearby < _APART * found.overall:
        return f"{found.split} lies apart from {found.memory}"
    if found.nearby < _MIXED * found.overall:
        return f"{found.split} only partly mixes with {found.memory}"
    return f"{found.split} mixes with {found.memory}"


def _what_the_map_shows(study: Evaluation, sides: Sequence[str]) -> str:
    clauses = [_how_mixed(study, side) for side in sides]
    if len(clauses) == 2 and clauses[0] == clauses[1] != "":
        return f"On both sides, {clauses[0]}."
    return " ".join(f"On the {side} side, {each}." for side, each in zip(sides, clauses, strict=True) if each)


@analysis(
    Section.MISMATCH,
    needs={MEMORY},
    quotes_text=False,
    before_test=True,
    per_sentence=True,
    in_report=True,
    for_paper=True,
)
def map(study: Evaluation, view: View, side: str | None = None) -> Result:
    """A sample of each split as points, placed so that sentences which are spelt alike lie together."""
    caption = (
        "Each point is a sentence from a random sample, and sentences that are spelt alike lie together. "
        "Splits that belong together mix. The picture is a guide, and the verdict does not rest on it."
    )
    table = points.sentence_map(study, side)
    answer = _what_the_map_shows(study, [side] if side else SIDES)
    quoted = ["test"] if view.with_text else []  # a report must not give away train and dev
    return Result(table, answer, caption, partial(mismatch_map, study, side, quoted=quoted))


@analysis(
    Section.MISMATCH,
    needs={TWO_SPLITS},
    quotes_text=False,
    before_test=True,
    in_report=True,
    in_findings=True,
    for_paper=True,
)
def control(study: Evaluation, view: View) -> Result:
    """The questions behind the verdict on the splits, each with its answer on each side."""
    caption = (
        "If the splits came from one source, a sentence would find as close a match in one as in an "
        "equal-sized sample of another. A gap is a difference in the mean chrF of the best match, and "
        "comes with its 95% interval."
    )
    table = controls.control(study)
    return Result(table, data_match(study), caption, partial(plots.control, study) if len(table) else None)


@analysis(Section.MISMATCH, needs={MEMORY}, quotes_text=True, before_test=True)
def typical_sentence(study: Evaluation, view: View, line: int | None = None) -> Result:
    """A typical test sentence beside its closest sentences in dev and in train, on each side."""
    caption = (
        "A match score runs from 0 to 100. All of train is searched here, so its size works in its favour."
    )
    return Result(mismatch.typical_sentence(study, line), caption=caption)


def _where_matches_lie(study: Evaluation) -> str:
    split = before_test.held_out(study)[0]
    if not (step := train_use.clearest_step(study)):
        return f"The {split} set’s matches come about as often from early in train as from late."
    more, fewer = f"among the first {step.line:,}", "a later one"
    if step.before < step.after:
        more, fewer = f"after the first {step.line:,}", "an earlier one"
    low, high = sorted([step.before, step.after])
    if not low:
        return f"All of the {split} set’s matches in train lie {more} lines."
    times = f"{high / low:.1f} times as often"
    return f"In train, a line {more} is a {split} sentence’s best match {times} as {fewer}."


@analysis(Section.MISMATCH, needs={TRAIN}, quotes_text=False, before_test=True, in_report=True)
def train_stretches(study: Evaluation, view: View) -> Result:
    """Where along train the test sentences' best matches lie."""
    caption = "How often the lines in each stretch of train are a best match. The dotted line is the average."
    table, files = train_use.train_stretches(study), train_use.train_files(study)
    draw = partial(plots.train_stretches, study)
    return Result(table, _where_matches_lie(study), caption, draw, files if len(files) > 1 else files[:0])


@analysis(Section.MISMATCH, needs={TRAIN}, quotes_text=False, before_test=True)
def train_files(study: Evaluation, view: View) -> Result:
    """Each file of train, with its share of the pairs and of the test sentences' best matches."""
    return Result(train_use.train_files(study), _where_matches_lie(study))


@analysis(
    Section.MISMATCH, needs={TRAIN, DEV, NO_REFERENCES}, quotes_text=True, before_test=True, per_sentence=True
)
def dev_leaks(study: Evaluation, view: View, near: float = leakage.NEAR) -> Result:
    """Before there are references: the dev sentences that train holds, exactly or nearly."""
    table = before_test.dev_leaks(study, near)
    if table.empty:
        return Result(table, "No dev sentence has a duplicate or near duplicate in train.")
    total = len(study.corpus.splits["dev"])
    return Result(table, f"{len(table):,} of {total:,} dev sentences also occur in train, exactly or nearly.")


@analysis(Section.MISMATCH, needs={TRAIN, DEV}, quotes_text=False, in_report=True)
def signs(study: Evaluation, view: View) -> Result:
    """Two signs of mismatch in the TMs' scores."""
    caption = (
        "In matched data, looking sentences up in train beats looking them up in the smaller dev, and adding "
        f"train to dev does no harm. Either sign points to a mismatch. Differences are in {view.label}."
    )
    return Result(mismatch.signs(study, view.metric), caption=caption)


@analysis(
    Section.MISMATCH,
    needs={MEMORY},
    quotes_text=False,
    per_sentence=True,
    in_report=True,
    variants=_each_side,
)
def match_distribution(study: Evaluation, view: View, side: str = "source") -> Result:
    """The best match score of each test sentence, in each memory and on each side."""
    return Result(
        mismatch.match_distribution(study),
        caption=f"How close each test sentence's best match is, on the {side} side.",
        draw=partial(plots.match_distribution, study, side),
    )


def _what_stands_out(table: pd.DataFrame, side: str, unit: str, splits: tuple[str, str]) -> str:
    clauses = []
    for here, there in splits[::-1], splits:
        items = table.loc[table["frequent in"] == here, "item"].head(_NAMED_ITEMS)
        if len(items):
            clauses.append(f"{here} has far more {listed(f'“{item}”' for item in items)} than {there}")
    if not clauses:
        return f"No {unit} is clearly more frequent in one split than in the other."
    return f"On the {side} side, {', and '.join(clauses)}."


@analysis(
    Section.MISMATCH,
    needs={MEMORY},
    quotes_text=True,
    before_test=True,
    in_report=True,
    variants=_letters_and_words,
)
def differences(
    study: Evaluation, view: View, side: str = "target", unit: str = "character", memory: str | None = None
) -> Result:
    """Letters or words that are frequent in one split and rare in another."""
    table = vocabulary.telling_items(study, side, unit, memory)
    answer = _what_stands_out(table, side, unit, vocabulary.compared_splits(study, side, memory))
    if table.empty:
        return Result(table, answer)
    caption = "Rates are per 10,000. G² grows with the evidence that two rates differ."
    draw = partial(plots.differences, study, side, unit, memory)
    return Result(table, answer, caption, draw, table.drop(columns="example"))


@analysis(Section.MISMATCH, needs={MEMORY}, quotes_text=True, in_report=True)
def unseen_words(study: Evaluation, view: View) -> Result:
    """The share of the test set's words that each memory lacks."""
    return Result(vocabulary.unseen_words(study), caption="Test words that a memory lacks.")


@analysis(Section.MISMATCH, needs={MEMORY}, quotes_text=False, in_report=True)
def size_curve(study: Evaluation, view: View) -> Result:
    """The TM's score as its memory grows."""
    caption = "How the TM's score grows with the size of its memory."
    if TRAIN.is_met(study) and DEV.is_met(study):
        caption += " A dev set that is like train lies on the curve."
        caption += " If its star is far better, more data like train will help little."
    draw = partial(plots.size_curve, study, view.metric)
    return Result(mismatch.size_curve(study, view.metric), caption=caption, draw=draw)


@analysis(
    Section.MISMATCH,
    needs={MEMORY},
    quotes_text=False,
    variants=lambda view: {column: {"column": column} for column in ("percent", "score")},
)
def coverage(study: Evaluation, view: View, column: str = "percent") -> Result:
    """At each threshold, how many sentences each TM matches, and its score on those."""
    draw = partial(plots.coverage, study, view.metric, column)
    caption = "How many test sentences have a match at least this close."
    if column == "score":
        caption = "How good the TM is on the sentences that have such a match."
    return Result(thresholds.coverage(study, view.metric), caption=caption, draw=draw)


@analysis(Section.MISMATCH, needs={TRAIN, DEV}, quotes_text=True, per_sentence=True)
def false_friends(study: Evaluation, view: View) -> Result:
    """The sentences for which train has the closer source, although dev has the better translation."""
    table = mismatch.false_friends(study, view.metric)
    misled = counted(len(table), "test sentence")
    answer = f"For {misled} train has the closer source, but dev has the better translation."
    return Result(table, answer, "A memory of both then gives train’s. The largest losses come first.")
