"""How many systems beat the TM, and where chrF and BLEU disagree on that."""

import numpy as np

from tmcore.analysis import baselines, comparison
from tmcore.analysis.headline.facts import Contest, Facts
from tmcore.analysis.verdicts import having, how_many_beat, named, quoted, relations, sentence, who_fails

_OTHER_METRIC = {"chrf": "bleu", "bleu": "chrf"}


def outcome(facts: Facts, contest: Contest, opening: str = "") -> str:
    """What the TM scores, how many systems beat it, the best one, and those that fail."""
    tm, verdicts, rows, _ = contest
    score = facts.with_unit(tm, rows)
    if not verdicts:
        return sentence(f"{opening}looking up the closest sentence scores {score}, with {tm}")
    count, best = how_many_beat(verdicts, tm, facts.systems), next(iter(verdicts))
    subject = f"The best is {quoted([best])}, at" if len(verdicts) > 1 else "The system scores"
    first = sentence(f"{opening}{count}, which scores {score} by looking up the closest sentence")
    second = f"{subject} {facts.number(best, rows)}"
    if verdicts[best] == "within noise" and len(having(verdicts, "worse")) == len(verdicts) - 1 > 0:
        return f"{first} {second}, which is within noise of the TM."
    return " ".join([first, f"{second}.", *who_fails(verdicts, "the TM")])


def against_tm(facts: Facts) -> str:
    study, label, tm = facts.study, facts.view.label, facts.whole.tm
    scored = list(filter(facts.if_scored, facts.aligned))
    if not tm:
        return f"{_best_without_tm(facts, scored)} {_why_no_tm(facts)}".strip()
    said = [outcome(facts, facts.whole)]
    if threshold := study.memories.matcher("source").threshold:
        unmatched = np.mean(study.match_scores(tm) == 0)
        said.append(f"The threshold of {threshold:g} leaves {unmatched:.0%} of the TM's lines empty.")
    if unscored := [name for name in facts.aligned if name not in scored]:
        said.append(f"{named(unscored, 'has', 'have')} no {label} scores.")
    return " ".join(said)


def _best_without_tm(facts: Facts, scored: list[str]) -> str:
    if not scored:
        return ""
    best, score = quoted(scored[:1]), facts.with_unit(scored[0])
    if len(scored) == 1:
        return f"{best} scores {score}."
    return f"The best of the {len(scored)} {facts.systems} is {best}, at {score}."


def _why_no_tm(facts: Facts) -> str:
    if facts.study.tms:
        return f"No TM has {facts.view.label} scores, so the systems cannot be set against one."
    return "To compare with a translation memory (TM), add a train or dev split."


def disagreement(facts: Facts, contest: Contest) -> str:
    """The systems that beat the TM by only one of chrF and BLEU."""
    study, other = facts.study, _OTHER_METRIC.get(facts.view.metric)
    if not other or not contest.verdicts:
        return ""
    tm = study.ranked(list(study.tms), other, contest.rows)[0]
    table = comparison.compared(study, other, tm, facts.test, contest.without_leaks)
    by_other = dict(zip(table["system"], table["verdict"], strict=True))
    differing = {
        name: by_other[name]
        for name, verdict in contest.verdicts.items()
        if (verdict == "better") != (by_other[name] == "better")
    }
    if not differing:
        return ""
    where = "Without the leaked lines, " if contest.without_leaks else ""
    said = f"{where}chrF and BLEU disagree: by {study.label(other)}, {relations(differing, 'the TM')}."
    wins_by_bleu = [(verdict == "better") == (other == "bleu") for verdict in differing.values()]
    return f"{said} {_lengths(facts, contest, list(differing), wins_by_bleu)}"


def _lengths(facts: Facts, contest: Contest, systems: list[str], wins_by_bleu: list[bool]) -> str:
    """Length is given as the reason only where the shorter output is the one that BLEU prefers."""
    of_tm, *ratios = baselines.length_ratios(facts.study, [contest.tm, *systems], contest.rows)
    span = " to ".join(dict.fromkeys([f"{min(ratios):.2f}", f"{max(ratios):.2f}"]))
    theirs = "this system's" if len(systems) == 1 else "theirs"
    lengths = f"the TM's output is {of_tm:.2f} times as long as the references, and {theirs} {span}"
    if [ratio < of_tm for ratio in ratios] == wins_by_bleu:
        return f"Length is the likely reason, as chrF favours long outputs: {lengths}."
    return sentence(lengths)
