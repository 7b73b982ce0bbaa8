"""Which words the systems get right."""

from functools import partial

import pandas as pd

from tmcore import plots
from tmcore.analysis import vocabulary
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.needs import MEMORY, RIVAL, SYSTEM
from tmcore.analysis.view import View
from tmcore.catalogue.groups import column_per_group
from tmcore.catalogue.registry import Result, Section, analysis
from tmcore.corpus.model import counted
from tmcore.languages import is_unspaced
from tmcore.plots.rows import misaligned_note


def _what_a_word_is(study: Evaluation) -> str:
    """What a caption adds if the references are written without spaces."""
    return " Here each character counts as a word." if is_unspaced(study.corpus.test.target) else ""


def _rare_against_common(view: View, table: pd.DataFrame) -> str:
    name = view.system if view.study.systems else view.tm
    rows = table[table["name"] == name]
    if rows.empty:
        return "The references have no words."

    def share(row: pd.Series) -> str:
        if row["group"] == "unseen":
            return f"{row['score']:.0f}% of the words that training never saw"
        times = "once" if row["group"] == "1" else f"{row['group']} times"
        return f"{row['score']:.0f}% of the words seen {times} in training"

    ends = dict.fromkeys([share(rows.iloc[-1]), share(rows.iloc[0])])
    return f"{name} gets right {', and '.join(ends)}."


@analysis(Section.SIGNIFICANCE, needs={MEMORY}, quotes_text=False)
def word_accuracy(study: Evaluation, view: View) -> Result:
    """The share of reference words that each output holds, by how often train has the word."""
    table = vocabulary.word_accuracy(study, view.contenders)
    names = [view.tm, *(view.ranked_systems if study.systems else [])]
    caption = (
        "The share of the references' words that an output has too, by how often the training data has the "
        f"word. n counts words.{_what_a_word_is(study)} Blue is ahead of the TM, and orange is behind it."
        f"{misaligned_note(study)}"
    )
    draw = partial(plots.word_accuracy, study, names)
    return Result(
        table, _rare_against_common(view, table), caption, draw, column_per_group(table, "words", names)
    )


def _clearest_leads(view: View, table: pd.DataFrame) -> str:
    said = [
        f"{name} leads most clearly on “{ngram}”: right {counted(ours, 'time')}, against {theirs:,}."
        for ngram, name, ours, theirs in table.drop_duplicates("better in").to_numpy()
    ]
    return " ".join(said) or f"{view.system} and {view.rival} get the same words right."


@analysis(Section.SIGNIFICANCE, needs={SYSTEM, RIVAL}, quotes_text=True)
def ngram_differences(study: Evaluation, view: View) -> Result:
    """Runs of up to three words that one system gets right and the other misses."""
    table = vocabulary.ngram_differences(study, view.system, view.rival)
    caption = (
        "An n-gram is a run of up to three words. It is right where the reference of that line has it too."
        f"{_what_a_word_is(study)}"
    )
    return Result(table, _clearest_leads(view, table), caption)
