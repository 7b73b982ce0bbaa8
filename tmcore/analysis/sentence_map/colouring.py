"""What the map's points can be coloured by."""

import numpy as np
import pandas as pd

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.sentence_map.points import points
from tmcore.analysis.view import View
from tmcore.errors import check_choice

BY_SPLIT, BY_FILE, BY_GAIN = "split", "file", "MT minus TM"
_BY_LABEL = "label:"


def colourings(study: Evaluation) -> list[str]:
    """Split and file; `label:NAME` for each set of labels; and MT minus TM where there is a system."""
    gain = [BY_GAIN] if study.systems and study.tms else []
    return [BY_SPLIT, BY_FILE, *(_BY_LABEL + name for name in study.corpus.labels), *gain]


def colour_values(view: View, side: str, by: str) -> pd.Series:
    """A name or a number for each point. Only test sentences have labels and scores, so the rest get none."""
    study = view.study
    check_choice("colouring", by, colourings(study))
    table = points(study, side)
    if by == BY_SPLIT:
        return table["split"]
    if by == BY_FILE:
        splits, places = study.corpus.splits, zip(table["split"].tolist(), table["row"].tolist(), strict=True)
        return pd.Series([splits[split].origin(row)[0] or split for split, row in places])
    if by == BY_GAIN:
        system, tm = (study.sentence_scores(name, view.metric) for name in (view.system, view.tm))
        by_row = system - tm
    else:
        by_row = np.array(
            [label or None for label in study.corpus.labels[by.removeprefix(_BY_LABEL)]], object
        )
    rows = table.loc[table["split"] == "test", "row"]
    return pd.Series(by_row[rows], rows.index).reindex(table.index)
