"""Which enrichment scheme is best, and which factor matters."""

from functools import partial

from tmcore import plots
from tmcore.analysis import factors
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.factors import findings
from tmcore.analysis.needs import Need
from tmcore.analysis.view import View
from tmcore.catalogue.registry import Result, Section, Variants, analysis

SCHEMES = Need("systems that are named by scheme", factors.has_schemes)


def _by_the_papers_metric(view: View) -> Variants:
    """Reports and exports rank schemes by BLEU, as Wang and Lepage do, whichever metric leads."""
    return {"": {"metric": "bleu"}}


@analysis(
    Section.SCHEMES,
    needs={SCHEMES},
    quotes_text=False,
    in_report=True,
    in_findings=True,
    variants=_by_the_papers_metric,
)
def schemes(study: Evaluation, view: View) -> Result:
    """The enrichment schemes, ranked against the baseline."""
    experiment, table = (
        factors.from_study(study),
        factors.schemes(study, view.chosen_metric or "bleu", view.chosen_against),
    )
    legend = "A point is a scheme, and a box holds the middle half of them."
    return Result(
        table,
        f"{findings.headline(experiment)} {findings.effects(experiment)}",
        " ".join([legend, *experiment.notes, findings.method(experiment)]),
        partial(plots.schemes, study),
        findings.labelled(experiment, table),
    )


@analysis(Section.SCHEMES, needs={SCHEMES}, quotes_text=False, variants=_by_the_papers_metric)
def scheme_boxes(study: Evaluation, view: View) -> Result:
    """The spread of the schemes' scores for each value of each factor."""
    return Result(factors.scheme_boxes(study, view.chosen_metric or "bleu"))
