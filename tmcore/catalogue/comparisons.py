"""Which differences in corpus score are real."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from tmcore import plots
from tmcore.analysis import comparison, leakage
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.needs import RIVAL, SYSTEM
from tmcore.analysis.standing import standing as standing_table
from tmcore.analysis.verdicts import how_many_beat, quoted, sentence, who_fails
from tmcore.analysis.view import View
from tmcore.catalogue.registry import Result, Section, analysis


def significance(view: View, test: str = "randomisation") -> str:
    """Say which systems are better or worse than the view's rival, and which are within noise of it."""
    table = comparison.comparisons(view.study, view.metric, view.against, test)
    if table.empty:
        return "There is no other system to compare."
    by_system = table.set_index("system")["verdict"]
    verdicts = {name: by_system[name] for name in view.ranked_systems if name in by_system}
    tested = {name: verdict for name, verdict in verdicts.items() if verdict in comparison.VERDICTS}
    said = [sentence(how_many_beat(tested, view.against)), *who_fails(tested, "it")] if tested else []
    for verdict, reason in ("misaligned", "a misaligned output"), ("no score", "a missing score"):
        if names := [name for name in verdicts if verdicts[name] == verdict]:
            said.append(f"Because of {reason} there is no verdict on {quoted(names, 3)}.")
    return " ".join(said)


@analysis(Section.BASELINES, needs={SYSTEM}, quotes_text=False, in_report=True)
def standing(study: Evaluation, view: View, test: str = "randomisation") -> Result:
    """Each system's verdict against the best TM, the same without leaks, and against the best floor."""
    table = standing_table(study, view.metric, test)
    overview = pd.DataFrame(
        {
            "system": table["system"],
            view.metric: study.corpus_scores(view.metric, table["system"].tolist()),
            "against the TM": table["against_tm"],
            "without leaks": table["without_leaks"],
            "against the floor": table["against_floor"],
        }
    )
    if not leakage.leak_share(study):
        del overview["without leaks"]
    overview = overview.dropna(axis="columns", how="all")
    if table["misaligned"].any():
        overview["output"] = table["misaligned"].map({True: "misaligned", False: ""})
    caption = (
        "A system is better or worse only if chance would rarely give so large a difference. "
        "Otherwise it is within noise."
    )
    return Result(table, caption=caption, overview=overview)


@analysis(Section.SIGNIFICANCE, needs={SYSTEM, RIVAL}, quotes_text=False, in_report=True, for_paper=True)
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
