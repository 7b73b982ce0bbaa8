"""Whether the TM, or a system, is no better than what needs no translating."""

from collections.abc import Sequence

from tmcore.analysis import comparison
from tmcore.analysis.floor_outputs import COPY, FLOORS
from tmcore.analysis.headline.facts import Facts
from tmcore.analysis.verdicts import FEW, having, how_many_beat, named, sentence

_SLIGHT = 0.05  # a lead under this share of the score is little to show


def what_it_scores(facts: Facts) -> str:
    return f"{FLOORS[facts.floor]} scores {facts.with_unit(facts.floor)}"


def _baseline(facts: Facts) -> str:
    return "a copy" if facts.floor == COPY else "ignoring the source"


def _leads_slightly(facts: Facts, name: str) -> bool:
    return facts.lead(name, facts.floor) < _SLIGHT * abs(facts.score(name))


def _no_better(facts: Facts, names: Sequence[str]) -> str:
    """On a short test set even a wide lead is within noise, and "no better" would be untrue of it."""
    return "no better" if all(_leads_slightly(facts, name) for name in names) else "not clearly better"


def is_above_tm(facts: Facts) -> bool:
    return bool(facts.floor and facts.whole.tm) and facts.lead(facts.whole.tm, facts.floor) <= 0


def above_tm(facts: Facts) -> str:
    """For a floor above the TM, which makes it the baseline to beat."""
    scores = f"{what_it_scores(facts)}, against the TM's {facts.number(facts.whole.tm)}"
    said = f"The TM is no better than {_baseline(facts)}: {scores}."
    if not facts.against_floor:
        return said
    return f"{said} {sentence(how_many_beat(facts.against_floor, 'that', facts.systems))}"


def above_unleaked_tm(facts: Facts) -> str:
    """For a TM that is above the floors only thanks to the leaked lines."""
    tm, _, rows, _ = facts.unleaked
    if not facts.floor or is_above_tm(facts):
        return ""
    best = facts.study.ranked([*facts.study.floor_names, tm], facts.view.metric, rows)[0]
    if best == tm:
        return ""
    return f"There the TM is no better than {FLOORS[best]}, which scores {facts.number(best, rows)}."


def systems_that_fail(facts: Facts) -> str:
    """After `above_tm`: the systems that beating the TM flatters."""
    failing = having(facts.against_floor, "within noise", "worse")
    flattered = [name for name in failing if facts.whole.verdicts.get(name) == "better"]
    if not flattered:
        return ""
    who = named(flattered, "beats the TM, but is", "beat the TM, but are")
    return f"{who} {_no_better(facts, flattered)} than {FLOORS[facts.floor]}."


def _how_the_tm_fails(facts: Facts) -> str:
    """How the TM stands to a floor below it, in words that go before "than". "" if it is well above."""
    tm = facts.whole.tm
    if not tm:
        return ""
    gap = comparison.difference(facts.study, facts.view.metric, tm, facts.floor).iloc[0]
    if gap["low"] * gap["high"] <= 0:
        return _no_better(facts, [tm])
    return "barely better" if _leads_slightly(facts, tm) else ""


def _failure(facts: Facts, failing: list[str]) -> str:
    """A clause that goes before "than". Many systems that were just named as failing are only counted."""
    how = _no_better(facts, failing)
    if len(failing) == len(facts.against_floor) > 1:
        return f"none of the {facts.systems} is {'better' if how == 'no better' else 'clearly better'}"
    if len(failing) > FEW and {*failing} <= {*having(facts.whole.verdicts, "within noise", "worse")}:
        return f"{len(failing)} of the {facts.systems} are {how}"
    return f"{named(failing, 'is', 'are')} {how}"


def what_fails(facts: Facts) -> str:
    """For a floor that is below the TM, or a study without a TM."""
    if not facts.floor:
        return ""
    failing, how = having(facts.against_floor, "within noise", "worse"), _how_the_tm_fails(facts)
    reason = f"than {_baseline(facts)}: {what_it_scores(facts)}"
    said = [f"the TM is {how} {reason}"] if how else []
    if failing:
        said.append(f"{_failure(facts, failing)} {'than that' if how else reason}")
    return " ".join(map(sentence, said))
