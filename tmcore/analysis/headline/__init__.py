"""A study's main answer in plain sentences. Whatever changes the picture comes first."""

from tmcore.analysis.headline import faults, floors, leaks
from tmcore.analysis.headline.against_tm import against_tm, disagreement
from tmcore.analysis.headline.facts import Facts
from tmcore.analysis.view import View

__all__ = ["floor_answer", "headline", "headline_parts"]


def headline(view: View, test: str = "randomisation") -> str:
    """Which systems beat the TM, and what a reader must know before trusting that."""
    return " ".join(headline_parts(view, test))


def headline_parts(view: View, test: str = "randomisation") -> list[str]:
    """The headline as a few short paragraphs. The count of systems that beat the TM is in the first two."""
    study = view.study
    if not study.corpus.has_references:
        missing = "the test set's references" if study.corpus.has_test else "a test set with references"
        return [f"There is nothing to score yet. Add {missing}."]
    if not study.names:
        return ["There is nothing to score yet. Add a system's output, or a train or dev split."]
    study.statistics(view.metric, [*study.tms, *study.systems])  # a metric is withheld only once it is tried
    if view.metric in study.withheld:
        return [f"{view.label} is withheld. {study.withheld[view.metric]}"]
    return list(filter(None, _paragraphs(Facts(view, test))))


def _as_one(warnings: list[str]) -> str:
    return " ".join(filter(None, warnings))


def _paragraphs(facts: Facts) -> list[str]:
    before = [faults.slipped_references(facts), faults.slipped_outputs(facts)]
    after = [faults.conventions(facts)]
    if floors.is_above_tm(facts):
        before.append(floors.above_tm(facts))
        on_floors = floors.systems_that_fail(facts)
    else:
        on_floors = floors.what_fails(facts)
    if leaks.changes_the_answer(facts):
        on_leaks = [leaks.without_leaks(facts), leaks.with_leaks(facts)]
        return [_as_one(before), *on_leaks, on_floors, disagreement(facts, facts.unleaked), *after]
    (before if leaks.is_large(facts) else after).append(leaks.remark(facts))
    main = f"{leaks.left_out(facts)} {against_tm(facts)}".strip()
    return [_as_one(before), main, on_floors, disagreement(facts, facts.whole), *after]


def floor_answer(view: View) -> str:
    """What the best floor scores, and whether the TM or any system is no better."""
    facts = Facts(view, "randomisation")
    if not facts.floor:
        return f"The floors have no {view.label} scores."
    if floors.is_above_tm(facts):
        return f"{floors.above_tm(facts)} {floors.systems_that_fail(facts)}".strip()
    return floors.what_fails(facts) or f"Without translating, {floors.what_it_scores(facts)}."
