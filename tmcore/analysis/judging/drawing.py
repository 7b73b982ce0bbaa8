"""Draws the sentences of a blind comparison."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tmcore.analysis.faults.inspection import misaligned
from tmcore.analysis.judging.codes import Codes
from tmcore.analysis.view import View
from tmcore.analysis.wording import with_verb
from tmcore.corpus.model import counted
from tmcore.errors import InputError, check_choice

_BAND = 10  # of match scores


@dataclass(frozen=True)
class Comparison:
    """All that a rater is given. The candidates are in random order."""

    code: str
    source: str
    candidates: tuple[str, str]


def compared_names(view: View, names: Sequence[str] = ()) -> tuple[str, str]:
    """Return the two outputs to compare. The best system and the best TM stand in for those not named."""
    study = view.study
    for name in names:
        check_choice("system", name, [*study.tms, *study.systems])
    if len(names) > 2 or len(set(names)) < len(names):
        raise InputError("A blind comparison is between two different outputs.")
    if len(names) == 2:
        return names[0], names[1]
    if names and names[0] in study.tms:
        return view.system, names[0]
    chosen = View.resolve(study, view.metric, names[0] if names else None)
    return chosen.system, chosen.rival


def draw_comparisons(view: View, count: int, names: Sequence[str] = ()) -> list[Comparison]:
    """Draw `count` sentences on which two outputs differ, or all of them if there are fewer.

    Each band of ten match scores gives a sentence in turn, so that the rare close matches are judged too.
    The seed is the study's, and a larger draw begins with the smaller one.
    """
    if count < 1:
        raise InputError("The number of blind comparisons must be at least 1.")
    study, pair = view.study, compared_names(view, names)
    sources, outputs = study.corpus.test.source, [study.output(name) for name in pair]
    tm = next((name for name in pair if name in study.tms), view.tm if study.tms else None)
    match = study.match_scores(tm) if tm else np.zeros(len(sources))

    random = np.random.default_rng(study.settings.seed)
    table = pd.DataFrame({"source": sources, "first": outputs[0], "second": outputs[1]})
    table["band"] = np.minimum(match, 99) // _BAND
    table["is_turned"] = random.random(len(table)) < 0.5
    table = table.iloc[random.permutation(len(table))]
    texts = table[["source", "first", "second"]].map(str.split)
    table = table[texts.map(bool).all(axis=1) & (texts["first"] != texts["second"])]
    table = table.drop_duplicates(["source", "first", "second"])
    if table.empty:
        raise InputError(f"No test sentence with a source is translated differently by {' and '.join(pair)}.")
    turns = table.groupby("band").cumcount().sort_values(kind="stable")

    codes, drawn = Codes(study), []
    for row in turns.index[:count]:
        first, second = pair[::-1] if table["is_turned"][row] else pair
        code = codes.comparison(int(study.lines[row]), [first, second])
        drawn.append(Comparison(code, sources[row], (study.output(first)[row], study.output(second)[row])))
    return drawn


def describe_draw(view: View, count: int, names: Sequence[str] = ()) -> str:
    """Tell the study's author what the raters will compare."""
    pair, drawn = compared_names(view, names), len(draw_comparisons(view, count, names))
    said = f"It asks for {counted(drawn, 'blind comparison')} of {pair[0]} with {pair[1]}."
    if drawn < count:
        said += " On the other sentences they are the same, or one is empty."
    if slipped := [name for name in pair if name in misaligned(view.study)]:
        said += f" Take care: {with_verb(slipped, 'is', 'are')} misaligned."
    return said
