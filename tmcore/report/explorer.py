"""The data behind the report's scatter, arrows and sentence list.

Each score and text is given once. The figures come without their points, which the page fills in for the
systems that the reader chooses.
"""

import json
from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import plotly.graph_objects as go

from tmcore.analysis.comparison import TIE
from tmcore.analysis.view import View
from tmcore.analysis.wording import listed
from tmcore.catalogue import Result, sentences
from tmcore.corpus.model import counted
from tmcore.study import Study


def figure_data(figure: go.Figure) -> dict[str, Any]:
    return json.loads(figure.to_json())


def _without_points(result: Result) -> dict[str, Any]:
    figure = cast(go.Figure, result.figure())
    figure.update_shapes(path="", selector={"type": "path"})
    return figure_data(figure.update_traces(x=None, y=None, customdata=None, text=None))


def _numbers(values: np.ndarray) -> list[float | None]:
    """Ten decimals keep apart whatever is no tie."""
    return np.where(np.isnan(values), np.array(None), values.round(10)).tolist()


def _best_matches(study: Study, metric: str) -> tuple[str, np.ndarray]:
    memory = View.resolve(study, metric).memory
    return memory, study.memories.matches(memory, "source").best.index


def text_statement(study: Study, metric: str = "chrf", figures_only: bool = False) -> str:
    """Which corpus text a report holds."""
    if figures_only:
        return "This report holds no corpus text: no sentences, outputs, label values or notes on sentences."
    corpus, marks = study.corpus, study.annotations
    held = [f"the {counted(len(corpus.test), 'test sentence')} with their references"]
    if study.systems:
        held.append(f"the outputs of {counted(len(study.systems), 'system')}")
    if corpus.labels:
        held.append("the labels")
    if marks.notes:
        held.append("the notes on sentences")
    if not study.tms:
        return f"This report holds {listed(held)}."
    index, total = _best_matches(study, metric)[1], sum(map(len, study.memories.splits.values()))
    return (
        f"This report holds {listed(held)}. Of the {counted(total, 'pair')} in "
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


def explorer_data(study: Study, view: View) -> dict[str, Any]:
    metric, with_text = view.metric, view.with_text
    tm = view.tm if study.tms else None
    data: dict[str, Any] = {
        "tm": tm,
        "systems": study.systems,
        "direction": study.direction(metric),
        "tie": TIE,
        "decimals": view.decimals,
        "scores": [(name, _numbers(study.sentence_scores(name, metric))) for name in view.contenders],
        "match": _numbers(study.match_scores(tm)) if tm else None,
        "texts": _texts(study, metric, view.contenders) if with_text else None,
        "wording": {"movement": sentences.MOVEMENT, "sameSystem": sentences.SAME_SYSTEM},
        "captions": {},
    }
    run = {"metric": metric, "with_text": with_text}
    if sentences.gains.applies_to(study):
        results = [sentences.gains.result(study, system=system, **run) for system in study.systems]
        data["shares"] = [result.answer for result in results]
        data["gains"] = list(map(_without_points, results))
        data["captions"]["gains"] = results[0].caption
    if sentences.arrows.applies_to(study):
        result = sentences.arrows.result(study, **run)
        data["arrows"], data["captions"]["arrows"] = _without_points(result), result.caption
    return data
