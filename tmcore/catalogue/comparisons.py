"""Which differences in corpus score are real."""

from collections.abc import Sequence
from functools import partial

import pandas as pd

from tmcore import plots
from tmcore.analysis import comparison, leakage
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.needs import RIVAL, SYSTEM
from tmcore.analysis.ranking import ranking as ranking_table
from tmcore.analysis.standing import standing as standing_table
from tmcore.analysis.verdicts import having, how_many_beat, quoted, sentence, who_fails
from tmcore.analysis.view import View
from tmcore.catalogue.registry import Result, Section, analysis
from tmcore.plots.rows import misaligned_note


def _without_leaks(view: View, test: str, systems: str) -> list[str]:
    """Say how many systems beat the TM on the unleaked lines, if they are not the same as on all lines."""
    table = standing_table(view.study, view.metric, test).set_index("system")
    verdicts, tm = table["without_leaks"].dropna().to_dict(), leakage.best_unleaked_tm(view)
    if not tm or having(verdicts, "better") == having(table["against_tm"].to_dict(), "better"):
        return []
    return [sentence(f"without the leaked test lines, {how_many_beat(verdicts, tm, systems)}")]


def significance(view: View, test: str = "randomisation") -> str:
    """Say which systems are better or worse than the view's rival, and which are within noise of it."""
    table = comparison.comparisons(view.study, view.metric, view.against, test)
    if table.empty:
        return "There is no other system to compare."
    by_system = table.set_index("system")["verdict"]
    verdicts = {name: by_system[name] for name in view.ranked_systems if name in by_system}
    tested = {name: verdict for name, verdict in verdicts.items() if verdict in comparison.VERDICTS}
    systems = "aligned systems" if "misaligned" in verdicts.values() else "systems"
    said = []
    if tested:
        said += [sentence(how_many_beat(tested, view.against, systems)), *who_fails(tested, "it")]
        said += _without_leaks(view, test, systems) if view.against in view.study.tms else []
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


def _best_against_runner_up(view: View, table: pd.DataFrame) -> str:
    ranked = table.dropna(subset="rank").to_dict("records")
    if not ranked:
        return f"No system can be ranked: each is misaligned or has no {view.label} score."
    best, places = ranked[0], view.decimals
    name, score = quoted([best["system"]]), f"{best['score']:.{places}f} {view.label}"
    if len(ranked) == 1:
        return f"{name} is the only system that can be ranked, at {score}."
    runner_up = quoted([ranked[1]["system"]])
    p = "p < 0.001" if best["p"] < 0.001 else f"p = {best['p']:.3f}"
    lead = f"{best['lead']:.{places if best['lead'] >= 10**-places else places + 1}f}"
    if best["beats next"]:
        said = f"{name} is best, at {score}. It beats the runner-up, {runner_up}, by {lead} ({p})."
    else:
        said = f"{name} is first, at {score}, but its lead of {lead} over {runner_up} is within noise ({p})."
    on_top = sum(row["cluster"] == 1 for row in ranked)
    if on_top > (1 if best["beats next"] else 2):
        said += f" The top cluster holds {on_top} systems."
    return said


def _unranked(view: View, table: pd.DataFrame) -> list[str]:
    """Say how many systems have no rank, and why. One of them might be the best."""
    unscored = table["rank"].isna() & ~table["misaligned"]
    reasons = [
        (table["misaligned"].sum(), "is misaligned, so it is", "are misaligned, so they are"),
        (unscored.sum(), f"has no {view.label} score, so it is", f"have no {view.label} score, so they are"),
    ]
    return [
        f"{count} of the {len(table)} systems {one if count == 1 else several} not ranked."
        for count, one, several in reasons
        if 0 < count < len(table)
    ]


@analysis(Section.SIGNIFICANCE, needs={SYSTEM}, quotes_text=False, in_report=True)
def ranking(study: Evaluation, view: View) -> Result:
    """The systems in rank order, in clusters that differ by more than chance."""
    table = ranking_table(study, view.metric)
    overview = table.drop(columns=["beats next", "misaligned"]).rename(columns={"lead": "lead over the next"})
    if table["misaligned"].any():
        overview["output"] = table["misaligned"].map({True: "misaligned", False: ""})
    caption = (
        "Every system in a cluster beats every system in the clusters below by more than chance would give. "
        "Their intervals may still overlap, since the test compares them on the same sentences. p is how "
        f"often chance alone would give so large a lead over the next system.{misaligned_note(study)}"
    )
    answer = " ".join([*_unranked(view, table), _best_against_runner_up(view, table)])
    return Result(table, answer, caption, partial(plots.ranking, study, view.metric), overview)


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
        f"{comparison.TESTS[test]} with Holm's correction for testing several systems. Blue is better, "
        f"orange is worse, and grey is within noise.{misaligned_note(study)}",
        partial(plots.comparisons, study, view.metric, view.against, test),
        overview,
    )
