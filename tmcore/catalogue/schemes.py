"""Which enrichment scheme is best, and which factor matters."""

from functools import partial

from tmcore.analysis import factors
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.factors import findings, labels
from tmcore.analysis.factors.of_study import experiment_of
from tmcore.analysis.needs import Need
from tmcore.analysis.view import View
from tmcore.catalogue.registry import Result, Section, Variants, analysis
from tmcore.plots.factors import BOX_LEGEND, factor_boxes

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
    metric = view.chosen_metric or "bleu"
    experiment = experiment_of(study, metric, view.chosen_against)
    if metric not in experiment.metrics:  # withheld, as the notes say
        metric = experiment.metrics[0]
    table = factors.ranking(experiment)
    answer = [
        findings.headline(experiment),
        findings.failures(experiment),
        findings.effects(experiment, metric),
    ]
    return Result(
        table,
        " ".join(filter(None, answer)),
        " ".join([BOX_LEGEND, *experiment.notes, findings.method(experiment), findings.FACTOR_TEST]),
        partial(factor_boxes, experiment, metric),
        labels.labelled(experiment, table),
    )


@analysis(Section.SCHEMES, needs={SCHEMES}, quotes_text=False, variants=_by_the_papers_metric)
def scheme_boxes(study: Evaluation, view: View) -> Result:
    """The spread of the schemes' scores for each value of each factor."""
    return Result(factors.scheme_boxes(study, view.chosen_metric or "bleu"))
