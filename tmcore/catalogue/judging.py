"""What people prefer, and how well the metrics and the raters agree."""

from functools import partial

import numpy as np
import pandas as pd

from tmcore.analysis import judging
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.judging import opinions
from tmcore.analysis.judging.opinions import FEWEST, OPINIONS, JudgedPair
from tmcore.analysis.judging.preferences import (
    ALL,
    PREFERENCES,
    by_match_score,
    compared_pairs,
    crossing_of,
    preference_ratings,
    rates_a_tm,
)
from tmcore.analysis.view import DEFAULT_METRIC, View
from tmcore.catalogue.registry import Result, Section, Variants, analysis
from tmcore.corpus.model import counted
from tmcore.plots.judging import preferences as preferences_figure
from tmcore.plots.names import short_name

_TOO_FEW = f"too few to tell. It takes at least {FEWEST}"


def _blind(view: View) -> Variants:
    """An own score that leads the report must not take the place of the blind comparisons."""
    metric = DEFAULT_METRIC if view.metric in view.study.own_scores else view.metric
    return {"": {"metric": metric}} if len(opinions.votes(view.study)) else {}


def _and_own(view: View, metrics: list[str]) -> Variants:
    return {**_blind(view), **{metric: {"metric": metric} for metric in metrics}}


def each_opinion(view: View) -> Variants:
    return _and_own(view, opinions.rated_metrics(view.study))


def _each_with_a_tm(view: View) -> Variants:
    study = view.study
    return _and_own(view, [each for each in opinions.rated_metrics(study) if rates_a_tm(study, each)])


def _each_with_raters(view: View) -> Variants:
    study = view.study
    return _and_own(view, [each for each in opinions.rated_metrics(study) if opinions.by_rater(study, each)])


def _judges(ratings: str | None) -> str:
    """Own scores may be a model's, so they go by their name."""
    return f"the {ratings} scores" if ratings else "people"


def _share(percent: float, low: float, high: float) -> str:
    return f"{percent:.0f}%, with a 95% interval of {low:.0f}% to {high:.0f}%"


def _preference(study: Evaluation, pair: JudgedPair, bands: pd.DataFrame, ratings: str | None) -> str:
    total, judges = bands.iloc[-1], _judges(ratings)
    wins, decided = total["prefer system"], total["prefer system"] + total["prefer against"]
    said = (
        f"{judges[0].upper()}{judges[1:]} preferred {pair.system} to {pair.against} on {wins:,} of the "
        f"{counted(decided, 'sentence')} with a winner"
    )
    if decided < FEWEST:
        return f"{said}. That is {_TOO_FEW}."
    said += f": {_share(*total[['percent', 'low', 'high']])}."
    if total["low"] < 50 < total["high"]:
        said += " Neither is clearly ahead overall."
    if pair.against not in study.tms:
        return said
    if found := crossing_of(study, pair):
        return (
            f"{said} They prefer the TM above a match score of about {found.score} "
            f"(95% interval {found.low} to {found.high})."
        )
    if total["high"] < 50:
        return f"{said} The TM is ahead, and no match score is found below which that clearly turns."
    return f"{said} No match score is found above which they clearly turn to the TM."


def outdated_note(study: Evaluation) -> str:
    if outdated := opinions.outdated_votes(study):
        return f"Left out: {counted(outdated, 'answer')} on outputs that have since changed or been removed."
    return ""


@analysis(
    Section.JUDGEMENTS,
    needs={PREFERENCES},
    quotes_text=False,
    in_report=True,
    in_findings=True,
    prefetch=False,
    variants=_each_with_a_tm,
)
def preferences(study: Evaluation, view: View) -> Result:
    """How often people preferred a system to the TM, by match score."""
    ratings = preference_ratings(study, view.metric)
    pairs = compared_pairs(study, ratings)
    chosen = {view.chosen_system, view.chosen_against, view.chosen_tm}
    pair = max(pairs, key=lambda pair: len(chosen & {pair.system, pair.against}))
    bands, table = by_match_score(study, pair), judging.preferences(study, view.metric)
    shown = bands[bands["match score"] != ALL]
    caption = f"Percent is how often {pair.system} wins where one of the two does, with its 95% interval."
    if not ratings:
        caption += (
            " A sentence goes to the output that more of its raters chose, and is split if they tie. "
            "Sentences were drawn evenly across match scores, so the total does not stand for the whole "
            f"test set. {outdated_note(study)}"
        )
    names = short_name(study, pair.system), short_name(study, pair.against)
    return Result(
        table,
        _preference(study, pair, bands, ratings),
        caption.strip(),
        partial(preferences_figure, shown, *names) if shown["percent"].notna().any() else None,
        table if len(pairs) > 1 else table.drop(columns=["system", "against"]).rename(columns=_named(pair)),
    )


def _named(pair: JudgedPair) -> dict[str, str]:
    return {"prefer system": f"prefer {pair.system}", "prefer against": f"prefer {pair.against}"}


def _metric_agreement(study: Evaluation, table: pd.DataFrame, ratings: str | None) -> str:
    judges, compared = _judges(ratings), table[table["pairs"] >= FEWEST]
    if len(compared):
        best, *others = compared.sort_values("same winner", ascending=False, kind="stable").to_dict("records")
        rest = ", ".join(f"{study.label(row['metric'])} {row['same winner']:.0f}%" for row in others)
        return (
            f"{study.label(best['metric'])} picks the same winner as {judges} most often: "
            f"{_share(best['same winner'], best['low'], best['high'])}. "
            f"Then come {rest}. A coin would get 50%."
        )
    correlated = table[table["judged"] >= FEWEST].dropna(subset="kendall")
    if ratings and len(correlated):
        best = correlated.sort_values("kendall", ascending=False, kind="stable").to_dict("records")[0]
        return (
            f"{study.label(best['metric'])} follows {judges} most closely: Kendall's tau is "
            f"{best['kendall']:z.2f} over {counted(best['judged'], 'output')}."
        )
    if not ratings:
        count = counted(max(table["pairs"], default=0), "sentence")
        return f"Do the metrics agree with people? They preferred one output on {count}. That is {_TOO_FEW}."
    if (judged := max(table["judged"], default=0)) >= FEWEST:
        return f"The {ratings} scores, or the metrics', are all the same, so agreement cannot be measured."
    return f"Do the metrics agree with {judges}? They cover {counted(judged, 'output')}. That is {_TOO_FEW}."


@analysis(
    Section.JUDGEMENTS,
    needs={OPINIONS},
    quotes_text=False,
    in_report=True,
    prefetch=False,
    variants=each_opinion,
)
def agreement(study: Evaluation, view: View) -> Result:
    """How well each metric agrees with people, or with the own scores that --metric names."""
    table, ratings = judging.agreement(study, view.metric), opinions.ratings_for(study, view.metric)
    caption = (
        "Kendall is Kendall's tau between the metric and the judgements, and p is how often chance alone "
        "would give one so far from 0. Same winner is a percentage of the pairs of outputs in which "
        f"{_judges(ratings)} prefer one, with its 95% interval. A metric's tie counts as a miss. "
        "Tau runs from -1 (the opposite order) through 0 (no relation) to 1 (the same order)."
    )
    return Result(table, _metric_agreement(study, table, ratings), caption)


def _rater_agreement(table: pd.DataFrame, ratings: str | None) -> str:
    if table.empty:
        return "No two raters judged the same sentence, so their agreement is unknown."
    if (shared := table["shared"].sum()) < FEWEST:
        return f"Do the raters agree? They share {counted(shared, 'judgement')}. That is {_TOO_FEW}."

    def mean(column: str, form: str) -> str:
        known = table.dropna(subset=column)
        return format(np.average(known[column], weights=known["shared"]), form) if len(known) else "undefined"

    if ratings:
        return f"Between two raters of {ratings}, Kendall's tau is {mean('kendall', 'z.2f')} on average."
    return (
        f"Two raters give the same answer {mean('same answer', '.0f')}% of the time. "
        f"Cohen's kappa, which is 0 for chance and 1 for full agreement, is {mean('kappa', 'z.2f')}."
    )


@analysis(
    Section.JUDGEMENTS,
    needs={OPINIONS},
    quotes_text=False,
    in_report=True,
    prefetch=False,
    variants=_each_with_raters,
)
def raters(study: Evaluation, view: View) -> Result:
    """How well each two raters agree with each other."""
    table, ratings = judging.raters(study, view.metric), opinions.ratings_for(study, view.metric)
    return Result(table, _rater_agreement(table, ratings), "Each two raters, on the items that both judged.")
