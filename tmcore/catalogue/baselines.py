"""How the TMs, oracles and systems score on the whole test set."""

from collections.abc import Sequence
from functools import partial

from tmcore import plots
from tmcore.analysis import baselines
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.faults.inspection import marked_names
from tmcore.analysis.floor_outputs import FLOORS
from tmcore.analysis.headline import floor_answer, headline
from tmcore.analysis.needs import MEMORY, Need
from tmcore.analysis.view import View
from tmcore.analysis.wording import listed
from tmcore.catalogue.registry import Result, Section, analysis
from tmcore.metrics.options import NGRAM_METRICS

_TM_CAPTION = (
    "A translation memory (TM) returns the translation of the most similar source sentence in dev, train or "
    "both. Its oracle picks by the reference instead: the best that any look-up could do. "
    "The dashed line is the best TM."
)
FLOOR_CAPTION = (
    "A floor needs no translating: it copies the source, repeats one typical sentence on every line, or "
    "gives a random sentence of about the right length. Only what a score has above them counts."
)
SOURCE = Need("the test set's source text", lambda study: study.corpus.has_source)


def zero_bleu(study: Evaluation) -> str | None:
    """Say why corpus BLEU is 0 for outputs that do share words with the references."""
    order = study.settings.bleu_order
    totals = (statistics.sum(axis=0) for statistics in study.statistics("bleu", study.names))
    short = [
        name for name, total in zip(study.names, totals, strict=True) if total[0] and not total[order - 1]
    ]
    if not short:
        return None
    return f"Corpus BLEU is 0 for {listed(short)} because every segment is under {order} tokens. Use chrF."


@analysis(Section.BASELINES, quotes_text=False, before_test=True, for_paper=True)
def sizes(study: Evaluation, view: View) -> Result:
    """The number of pairs in each split."""
    return Result(baselines.sizes(study))


@analysis(Section.BASELINES, quotes_text=False, in_report=True, in_findings=True, for_paper=True)
def scores(study: Evaluation, view: View, metrics: Sequence[str] | None = None) -> Result:
    """Corpus scores of every TM, oracle and system."""
    table = baselines.scores(study, metrics or list(dict.fromkeys([*NGRAM_METRICS, view.metric])))
    overview = table.drop(columns="kind").assign(name=marked_names(study, table["name"]))
    bounds = baselines.intervals(study, view.metric)
    for position, end in enumerate(["low", "high"], start=list(overview).index(view.metric) + 1):
        overview.insert(position, f"{view.metric} {end}", bounds[end])
    caption = _TM_CAPTION if study.tms else "Low and high bound the 95% interval."
    if view.floor:
        caption += f" The grey band reaches to the best floor: what {FLOORS[view.floor]} scores."
    return Result(table, headline(view), caption, partial(plots.baselines, study, view.metric), overview)


@analysis(Section.BASELINES, needs={SOURCE}, quotes_text=False, in_report=True)
def floors(study: Evaluation, view: View, metrics: Sequence[str] | None = None) -> Result:
    """Corpus scores that need no translating."""
    table = baselines.floors(study, metrics or list(dict.fromkeys([*NGRAM_METRICS, view.metric])))
    return Result(table, floor_answer(view), FLOOR_CAPTION)


@analysis(Section.BASELINES, quotes_text=False)
def intervals(study: Evaluation, view: View) -> Result:
    """Every corpus score under one metric, with its 95% interval."""
    return Result(baselines.intervals(study, view.metric))


@analysis(Section.BASELINES, needs={MEMORY}, quotes_text=False, prefetch=False)
def matchers(study: Evaluation, view: View, memory: str | None = None) -> Result:
    """Each way of finding the closest sentence, under each metric."""
    caption = "A TM usually scores best on the metric that it matched with."
    return Result(baselines.matchers(study, memory), caption=caption)
