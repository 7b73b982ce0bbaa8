"""Which words the systems get right."""

from functools import partial

from tmcore import plots
from tmcore.analysis import vocabulary
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.needs import MEMORY, RIVAL, SYSTEM
from tmcore.analysis.view import View
from tmcore.catalogue.registry import Result, Section, analysis


@analysis(Section.SIGNIFICANCE, needs={MEMORY}, quotes_text=False)
def word_accuracy(study: Evaluation, view: View) -> Result:
    """The share of reference words that each output holds, by how often train has the word."""
    return Result(
        vocabulary.word_accuracy(study, view.contenders),
        caption="Rare words are the hardest to produce, and a TM cannot produce unseen ones.",
        draw=partial(plots.word_accuracy, study, view.contenders),
    )


@analysis(Section.SIGNIFICANCE, needs={SYSTEM, RIVAL}, quotes_text=True)
def ngram_differences(study: Evaluation, view: View) -> Result:
    """Runs of up to three words that one system gets right and the other misses."""
    answer = f"What {view.system} gets right and {view.rival} misses, and the other way round."
    return Result(vocabulary.ngram_differences(study, view.system, view.rival), answer)
