"""The data behind the report's scatter, arrows and sentence list.

Each score and text is given once. The figures come without their points, which the page fills in for the
systems that the reader chooses.
"""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from tmcore import plots
from tmcore.analysis import findings
from tmcore.analysis.comparison import TIE
from tmcore.corpus.model import counted
from tmcore.study import Study


def figure_data(figure: go.Figure) -> dict[str, Any]:
    return json.loads(figure.to_json())


def _without_points(figure: go.Figure) -> dict[str, Any]:
    figure.update_shapes(path="", selector={"type": "path"})
    return figure_data(figure.update_traces(x=None, y=None, customdata=None, text=None))


def _numbers(values: np.ndarray) -> list[float | None]:
    """Ten decimals keep apart whatever is no tie."""
    return np.where(np.isnan(values), np.array(None), values.round(10)).tolist()


def _best_matches(study: Study, metric: str) -> tuple[str, np.ndarray]:
    memory = study.tms[study.best_tm(metric)]
    return memory, study.memories.matches(memory, "source").best.index


def text_statement(study: Study, metric: str = "chrf", figures_only: bool = False) -> str:
    """Which corpus text a report holds."""
    if figures_only:
        return "This report holds no corpus text: no sentences, outputs, label values or notes on sentences."
    corpus, marks = study.corpus, study.annotations
    held = [f"the {counted(len(corpus.test), 'test sentence')} with their references"]
    held += [f"the outputs of {counted(len(study.systems), 'system')}"] * bool(study.systems)
    held += ["the labels"] * bool(corpus.labels) + ["the notes on sentences"] * bool(marks.notes)
    if not study.tms:
        return f"This report holds {findings.listed(held)}."
    index, total = _best_matches(study, metric)[1], sum(map(len, study.memories.splits.values()))
    return (
        f"This report holds {findings.listed(held)}. Of the {counted(total, 'pair')} in "
        f"{' and '.join(study.memories.splits)} it holds only the best matches: {len(set(index) - {-1}):,}."
    )


def _texts(study: Study, metric: str, names: Sequence[str]) -> dict[str, Any]:
    """A row a sentence, since one sentence's translations pack well side by side."""
    corpus = study.corpus
    columns: list[tuple[str, str, Sequence[str | None]]] = [
        ("source", "Source", corpus.test.source),
        *(("reference", "Reference", texts) for texts in study.references),
        *(("label", name, values) for name, values in corpus.labels.items()),
    ]
    if study.tms:
        memory, index = _best_matches(study, metric)
        columns.append(("match", "Closest source", study.memories.texts(memory, "source", index)))
    columns += [("output", name, study.output(name)) for name in names]
    return {
        "columns": [{"kind": kind, "name": name} for kind, name, _ in columns],
        "rows": list(zip(*(texts for _, _, texts in columns), strict=True)),
        "starred": sorted(study.annotations.starred),
        "notes": study.annotations.notes,
    }


def explorer_data(study: Study, metric: str, with_text: bool) -> dict[str, Any]:
    tm = study.best_tm(metric) if study.tms else None
    names = [*filter(None, [tm]), *study.systems]
    data: dict[str, Any] = {
        "tm": tm,
        "systems": study.systems,
        "direction": study.direction(metric),
        "tie": TIE,
        "decimals": findings.decimals(study, metric),
        "scores": [(name, _numbers(study.sentence_scores(name, metric))) for name in names],
        "match": _numbers(study.match_scores(tm)) if tm else None,
        "texts": _texts(study, metric, names) if with_text else None,
    }
    if tm and study.systems:
        data["shares"] = [findings.share(study, system, tm, metric) for system in study.systems]
        data["gains"] = [_without_points(plots.gains(study, s, tm, metric, with_text)) for s in study.systems]
    if tm and len(study.systems) > 1:
        data["arrows"] = _without_points(plots.arrows(study, None, None, tm, metric, with_text))
    return data
