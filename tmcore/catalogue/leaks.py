"""Test sentences that train or dev already hold."""

from tmcore.analysis import leakage
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.faults.inspection import marked_names
from tmcore.analysis.needs import MEMORY, Need
from tmcore.analysis.view import View
from tmcore.catalogue.registry import Result, Section, analysis

_TEST_TEXT = Need("a test set, with or without references", lambda study: study.corpus.has_test)


def leak_count(study: Evaluation, near: float = leakage.NEAR) -> str:
    """Say how many test sentences leak, and in which way."""
    kinds, memory = leakage.leaks(study, near)["kind"], " or ".join(study.memories.splits)
    if kinds.empty and (left_out := len(study.whole.lines) - len(study.lines)):
        return f"The {left_out:,} test sentences that also occur in {memory} are left out."
    if kinds.empty:
        return f"No test sentence has a duplicate or near duplicate in {memory}."
    counts = ", ".join(f"{count:,} {kind}" for kind, count in kinds.value_counts().items())
    return f"{len(kinds):,} of {len(study.corpus.test):,} test sentences also occur in {memory} ({counts})."


@analysis(Section.MISMATCH, needs={MEMORY, _TEST_TEXT}, quotes_text=True, before_test=True, per_sentence=True)
def leaks(study: Evaluation, view: View, near: float = leakage.NEAR) -> Result:
    """The test sentences that a memory holds, exactly or nearly."""
    return Result(leakage.leaks(study, near), leak_count(study, near))


@analysis(Section.MISMATCH, needs={MEMORY}, quotes_text=False, in_report=True, in_findings=True)
def scores_without_leaks(study: Evaluation, view: View, near: float = leakage.NEAR) -> Result:
    """Each corpus score with and without the leaked sentences."""
    table = leakage.scores_without_leaks(study, view.metric, near)
    if leakage.leaks(study, near).empty:
        return Result(table, leak_count(study, near), overview=table.iloc[:0])
    overview = table.assign(name=marked_names(study, table["name"]))
    caption = f"{view.label} with and without those sentences."
    return Result(table, leak_count(study, near), caption, overview=overview)
