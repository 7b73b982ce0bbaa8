"""Systems and TMs compared sentence by sentence."""

from functools import partial

import pandas as pd

from tmcore import plots
from tmcore.analysis import comparison
from tmcore.analysis import sentences as by_sentence
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.faults.inspection import misaligned
from tmcore.analysis.needs import MEMORY, RIVAL, SYSTEM, TWO_SYSTEMS
from tmcore.analysis.trend import crossing, trend
from tmcore.analysis.view import View
from tmcore.catalogue.registry import Result, Section, Variants, analysis
from tmcore.plots.crowd import MAX_MARKS
from tmcore.plots.rows import misaligned_note
from tmcore.plots.sentences import LARGEST_MOVES

# The report's script fills this in too, for the systems that its reader chooses.
MOVEMENT = "{system} is better than {against} on {better} sentences, worse on {worse} and level on {same}."
MISALIGNED = "{system} is misaligned, so there is no count of better sentences."
SAME_SYSTEM = "Choose two different systems."
_MATCH_SCORE = "The match score says how alike the source and the closest sentence in the memory are."


def _no_verdict(study: Evaluation, *names: str) -> str:
    if slipped := [name for name in names if name in misaligned(study)]:
        return MISALIGNED.format(system=slipped[0])
    return ""


def share(view: View) -> str:
    """Say on how many sentences the view's system is at least as good as its TM."""
    study, system, tm = view.study, view.system, view.tm
    if reason := _no_verdict(study, system):
        return reason
    good = by_sentence.gains(study, system, tm, view.metric).dropna()["MT at least as good"]
    if good.empty:
        return study.withheld.get(view.metric, f"{system} and {tm} do not both have {view.label} scores.")
    count = f"{good.sum():,} of {len(good):,} sentences ({good.mean():.1%})"
    return f"{system} is at least as good as {tm} on {count}."


def movement(view: View, against: str) -> str:
    """Say on how many sentences the view's system is better and worse than `against`."""
    if view.system == against:
        return SAME_SYSTEM
    if reason := _no_verdict(view.study, view.system, against):
        return reason
    row = comparison.head_to_head(view.study, view.metric, [view.system, against]).iloc[0]
    if not row[["wins", "ties", "losses"]].any():
        return f"{view.system} and {against} do not both have {view.label} scores."
    counts = {"better": f"{row['wins']:,}", "worse": f"{row['losses']:,}", "same": f"{row['ties']:,}"}
    return MOVEMENT.format(system=view.system, against=against, **counts)


def _turning_point(view: View) -> str:
    """Say at which match score the lead passes between the system and the TM."""
    study = view.study
    found = crossing(trend(study, view.system, view.tm, view.metric), study.direction(view.metric))
    if not found or _no_verdict(study, view.system):
        return ""
    below, above = ("The system", "the TM") if found.mt_leads_below else ("The TM", "the system")
    after = f"{above} leads" if found.is_clear_above else "neither clearly does"
    return f" {below} leads up to a match score of about {found.match_score:.0f}, and above that {after}."


def _record(view: View, table: pd.DataFrame) -> str:
    """Say against how many of the others the view's system wins more sentences than it loses."""
    own = table[(table["system"] == view.system) & ~table["against"].isin(misaligned(view.study))]
    own = own[own[["wins", "ties", "losses"]].any(axis="columns")]
    if len(own) < 2 or _no_verdict(view.study, view.system):
        return movement(view, view.rival)
    closest = own.loc[(own["wins"] - own["losses"]).abs().idxmin()]
    ahead = (own["wins"] > own["losses"]).sum()
    how_many = {0: "none", len(own): "each"}.get(ahead, ahead)
    return (
        f"{view.system} wins more sentences than it loses against {how_many} of the {len(own)} others. Its "
        f"closest rival is {closest['against']}, with {closest['wins']:,} won and {closest['losses']:,} lost."
    )


def _each_system(view: View) -> Variants:
    return {system: {"system": system} for system in view.study.systems}


@analysis(Section.SENTENCES, needs={MEMORY, SYSTEM}, quotes_text=False, in_findings=True)
def shares(study: Evaluation, view: View) -> Result:
    """How often each system is at least as good as the TM."""
    return Result(by_sentence.shares(study, view.tm, view.metric), share(view))


@analysis(
    Section.SENTENCES,
    needs={MEMORY, SYSTEM},
    quotes_text=False,
    per_sentence=True,
    for_paper=True,
    prefetch=False,
    variants=_each_system,
)
def gains(study: Evaluation, view: View) -> Result:
    """Each sentence's match score, and the system's score minus the TM's."""
    return Result(
        by_sentence.gains(study, view.system, view.tm, view.metric),
        share(view) + _turning_point(view),
        f"A dot is a test sentence. {'Above' if study.direction(view.metric) > 0 else 'Below'} zero, the "
        f"system (MT) is better than the translation memory (TM). {_MATCH_SCORE}",
        partial(plots.gains, study, view.system, view.tm, view.metric, view.with_text),
    )


@analysis(Section.SENTENCES, needs={MEMORY, TWO_SYSTEMS}, quotes_text=False, per_sentence=True)
def arrows(study: Evaluation, view: View) -> Result:
    """How each sentence's MT minus TM moves from one system to another."""
    return Result(
        by_sentence.arrows(study, view.system, view.start, view.tm, view.metric),
        movement(view, view.start),
        f"An arrow is a test sentence, from {view.start} to {view.system}. The {LARGEST_MOVES} largest "
        f"moves are bold. Beyond the {MAX_MARKS} largest, a dot marks the arrow's end. {_MATCH_SCORE}",
        partial(plots.arrows, study, view.system, view.start, view.tm, view.metric, view.with_text),
    )


@analysis(Section.SENTENCES, needs={SYSTEM, RIVAL}, quotes_text=False, per_sentence=True)
def paired_scores(study: Evaluation, view: View) -> Result:
    """Two systems' scores on each sentence."""
    return Result(
        comparison.paired_scores(study, view.system, view.rival, view.metric),
        movement(view, view.rival),
        "A dot is a test sentence. On the diagonal the two score alike.",
        partial(plots.paired_scores, study, view.system, view.rival, view.metric, view.with_text),
    )


@analysis(Section.SENTENCES, needs={SYSTEM, RIVAL}, quotes_text=False)
def head_to_head(study: Evaluation, view: View) -> Result:
    """On how many sentences each system beats, ties with and loses to each other one."""
    table = comparison.head_to_head(study, view.metric, view.contenders)
    return Result(
        table,
        _record(view, table),
        f"Beside each bar: the sentences won, tied and lost.{misaligned_note(study)}",
        partial(plots.head_to_head, study, view.system, view.metric),
    )


@analysis(Section.SENTENCES, quotes_text=True, per_sentence=True, prefetch=False)
def sentences(study: Evaluation, view: View) -> Result:
    """Each test sentence with its match, and every output and score."""
    return Result(by_sentence.sentences(study, view.tm if study.tms else None, view.metric))


@analysis(
    Section.SENTENCES,
    needs={MEMORY},
    quotes_text=True,
    per_sentence=True,
    prefetch=False,
    variants=lambda view: {"": {"line": None}},
)
def matches(study: Evaluation, view: View, line: int | None = 1) -> Result:
    """The best matches of one test sentence. An export has those of every sentence."""
    if line is None:
        return Result(by_sentence.all_matches(study, view.tm))
    return Result(by_sentence.matches(study, line, view.tm))


# It has no variant to export, since `sentences` holds the outputs of every line.
@analysis(Section.SENTENCES, quotes_text=True, variants=lambda view: {})
def outputs(study: Evaluation, view: View, line: int = 1) -> Result:
    """Every translation of one test sentence, with its score."""
    return Result(by_sentence.outputs(study, line, view.metric))
