"""Which differences in corpus score are real."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from tmcore import plots
from tmcore.analysis import comparison
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.needs import RIVAL, SYSTEM
from tmcore.analysis.view import View
from tmcore.analysis.wording import with_verb
from tmcore.catalogue.registry import Result, Section, analysis


def significance(view: View, test: str = "randomisation") -> str:
    """Say which systems are better or worse than the view's rival, and which are within noise of it."""
    table = comparison.comparisons(view.study, view.metric, view.against, test)
    if table.empty:
        return "There is no other system to compare."
    by_verdict = {verdict: rows["system"].tolist() for verdict, rows in table.groupby("verdict")}
    against = view.against
    if list(by_verdict) == ["better"] and len(table) > 1:
        return f"{'Both' if len(table) == 2 else f'All {len(table)}'} systems beat {against}."
    phrases = {
        "better": (f"beats {against}", f"beat {against}"),
        "within noise": (f"is within noise of {against}", f"are within noise of {against}"),
        "worse": (f"is worse than {against}", f"are worse than {against}"),
        "no score": ("cannot be compared by this metric", "cannot be compared by this metric"),
    }
    return " ".join(f"{with_verb(by_verdict[v], *phrases[v])}." for v in phrases if v in by_verdict)


@analysis(Section.SIGNIFICANCE, needs={SYSTEM, RIVAL}, quotes_text=False, in_report=True)
def comparisons(
    study: Evaluation, view: View, test: str = "randomisation", metrics: Sequence[str] | None = None
) -> Result:
    """Each system minus the best TM, with its interval and p-value."""
    against = view.chosen_against or view.chosen_tm  # otherwise each metric has its own best TM
    tables = [comparison.comparisons(study, metric, against, test) for metric in metrics or [view.metric]]
    table = pd.concat(tables, ignore_index=True)
    overview = table.drop(columns="p uncorrected").rename(columns={"delta": "difference"})
    return Result(
        table,
        significance(view, test),
        "Differences with paired 95% intervals. p is how often chance alone would give so large a one, by "
        f"{comparison.TESTS[test]} with Holm's correction.",
        partial(plots.comparisons, study, view.metric, view.against, test),
        overview,
    )
