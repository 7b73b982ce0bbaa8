"""Whether train, dev and test belong together."""

from functools import partial

from tmcore import plots
from tmcore.analysis import mismatch, thresholds, vocabulary
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.memories import SIDES
from tmcore.analysis.needs import DEV, MEMORY, TRAIN
from tmcore.analysis.view import View
from tmcore.catalogue.registry import Result, Section, Variants, analysis


def data_match(study: Evaluation) -> str:
    """The verdict on the splits, with its reason."""
    found = mismatch.verdict(study)
    opening = {"matched": "The splits are well matched.", "mismatched": "The splits are mismatched."}
    return f"{opening.get(found.verdict, 'Cannot tell whether the splits match.')} {found.explanation}"


def _each_side(view: View) -> Variants:
    return {side: {"side": side} for side in SIDES}


@analysis(Section.MISMATCH, needs={TRAIN, DEV}, quotes_text=False, in_report=True, in_findings=True)
def control(study: Evaluation, view: View) -> Result:
    """How close the test set is to dev and to an equal-sized sample of train."""
    caption = (
        "If the splits came from one source, a test sentence would find as close a match in either. "
        "A gap is in mean chrF of the best match, and low and high bound its 95% interval."
    )
    return Result(mismatch.control(study), data_match(study), caption, partial(plots.control, study))


@analysis(Section.MISMATCH, needs={TRAIN, DEV}, quotes_text=False, in_report=True)
def signs(study: Evaluation, view: View) -> Result:
    """Two signs of mismatch in the TMs' scores."""
    caption = (
        "In matched data the larger memory wins, and adding train to dev does no harm. "
        f"Differences are in {view.label}."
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


@analysis(Section.MISMATCH, needs={MEMORY}, quotes_text=True, in_report=True)
def differences(
    study: Evaluation, view: View, side: str = "target", unit: str = "character", memory: str | None = None
) -> Result:
    """Letters or words that are frequent in one split and rare in another."""
    table = vocabulary.telling_items(study, side, unit, memory)
    if table.empty:
        return Result(table, f"No {unit} is clearly more frequent in one split than in the other.")
    caption = "Rates are per 10,000. G² grows with the evidence that two rates differ."
    draw = partial(plots.differences, study, side, unit, memory)
    return Result(table, caption=caption, draw=draw, overview=table.drop(columns="example"))


@analysis(Section.MISMATCH, needs={MEMORY}, quotes_text=True, in_report=True)
def unseen_words(study: Evaluation, view: View) -> Result:
    """The share of the test set's words that each memory lacks."""
    return Result(vocabulary.unseen_words(study), caption="Test words that a memory lacks.")


@analysis(Section.MISMATCH, needs={MEMORY}, quotes_text=False, in_report=True)
def size_curve(study: Evaluation, view: View) -> Result:
    """The TM's score as its memory grows."""
    caption = "TM quality against memory size."
    if TRAIN.is_met(study) and DEV.is_met(study):
        caption += (
            " A dev set like train lies on the curve. If it lies far above, more such train will not help."
        )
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
    return Result(thresholds.coverage(study, view.metric), draw=draw)


@analysis(Section.MISMATCH, needs={TRAIN, DEV}, quotes_text=True, per_sentence=True)
def false_friends(study: Evaluation, view: View) -> Result:
    """The sentences where train has the closer source, although dev had the better target."""
    table = mismatch.false_friends(study, view.metric)
    answer = f"On {len(table):,} sentences train has the closer source, although dev had the better target."
    return Result(table, answer)
