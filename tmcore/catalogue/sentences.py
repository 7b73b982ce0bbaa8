"""Systems and TMs compared sentence by sentence."""

from functools import partial

from tmcore import plots
from tmcore.analysis import comparison
from tmcore.analysis import sentences as by_sentence
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.needs import MEMORY, RIVAL, SYSTEM, TWO_SYSTEMS
from tmcore.analysis.view import View
from tmcore.catalogue.registry import Result, Section, Variants, analysis

# The report's script fills this in too, for the systems that its reader chooses.
MOVEMENT = "{system} is better than {against} on {better} sentences, worse on {worse} and level on {same}."
SAME_SYSTEM = "Choose two different systems."


def share(view: View) -> str:
    """Say on how many sentences the view's system is at least as good as its TM."""
    study, system, tm = view.study, view.system, view.tm
    good = by_sentence.gains(study, system, tm, view.metric).dropna()["MT at least as good"]
    if good.empty:
        return study.withheld.get(view.metric, f"{system} and {tm} do not both have {view.label} scores.")
    count = f"{good.sum():,} of {len(good):,} sentences ({good.mean():.1%})"
    return f"{system} is at least as good as {tm} on {count}."


def movement(view: View, against: str) -> str:
    """Say on how many sentences the view's system is better and worse than `against`."""
    if view.system == against:
        return SAME_SYSTEM
    row = comparison.head_to_head(view.study, view.metric, [view.system, against]).iloc[0]
    counts = {"better": f"{row['wins']:,}", "worse": f"{row['losses']:,}", "same": f"{row['ties']:,}"}
    return MOVEMENT.format(system=view.system, against=against, **counts)


def _each_system(view: View) -> Variants:
    return {system: {"system": system} for system in view.study.systems}


@analysis(Section.SENTENCES, needs={MEMORY, SYSTEM}, quotes_text=False, in_findings=True)
def shares(study: Evaluation, view: View) -> Result:
    """How often each system is at least as good as the TM."""
    return Result(by_sentence.shares(study, view.tm, view.metric), share(view))


@analysis(
    Section.SENTENCES, needs={MEMORY, SYSTEM}, quotes_text=False, per_sentence=True, variants=_each_system
)
def gains(study: Evaluation, view: View) -> Result:
    """Each sentence's match score, and the system's score minus the TM's."""
    return Result(
        by_sentence.gains(study, view.system, view.tm, view.metric),
        share(view),
        "A dot is a test sentence. Above the line, the system scores higher than the TM.",
        partial(plots.gains, study, view.system, view.tm, view.metric, view.with_text),
    )


@analysis(Section.SENTENCES, needs={MEMORY, TWO_SYSTEMS}, quotes_text=False, per_sentence=True)
def arrows(study: Evaluation, view: View) -> Result:
    """How each sentence's MT minus TM moves from one system to another."""
    return Result(
        by_sentence.arrows(study, view.system, view.start, view.tm, view.metric),
        movement(view, view.start),
        "An arrow is a test sentence, from one system's score to the other's.",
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
    return Result(
        comparison.head_to_head(study, view.metric, view.contenders),
        movement(view, view.rival),
        draw=partial(plots.head_to_head, study, view.system, view.metric),
    )


@analysis(Section.SENTENCES, quotes_text=True, per_sentence=True)
def sentences(study: Evaluation, view: View) -> Result:
    """Each test sentence with its match, and every output and score."""
    return Result(by_sentence.sentences(study, view.tm if study.tms else None, view.metric))


@analysis(
    Section.SENTENCES,
    needs={MEMORY},
    quotes_text=True,
    per_sentence=True,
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
