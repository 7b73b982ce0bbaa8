"""The data behind the report's scatter, arrows and sentence list.

Each score and text is given once. The figures come without their points, which the page fills in for the
systems that the reader chooses.
"""

from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import plotly.graph_objects as go

from tmcore.analysis import text_search
from tmcore.analysis.comparison import TIE
from tmcore.analysis.faults.inspection import misaligned
from tmcore.analysis.highlights import highlights
from tmcore.analysis.view import View
from tmcore.analysis.wording import listed
from tmcore.catalogue import Result, sentences
from tmcore.corpus.model import counted
from tmcore.plots.crowd import CROWD, MAX_MARKS
from tmcore.plots.names import short_name
from tmcore.plots.sentences import ARROW_LEGEND, CLASS_COLOURS, LARGEST_MOVES, opening
from tmcore.plots.theme import plain
from tmcore.report.document import figure_data
from tmcore.study import Study

Column = tuple[str, str, Sequence[str | None]]  # its kind, its name, and a text for each sentence


def _without_points(result: Result) -> dict[str, Any]:
    data = figure_data(cast(go.Figure, result.figure()))
    for trace in data["data"]:
        if colour := CLASS_COLOURS.get(trace.get("meta")):
            trace |= dict.fromkeys(["x", "y", "customdata", "text"])
            trace["marker"]["color"] = colour  # in place of one for each point
    shapes = [shape for shape in data["layout"]["shapes"] if shape.get("name") != CROWD]
    data["layout"]["shapes"] = [shape | {"path": ""} if "path" in shape else shape for shape in shapes]
    return data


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
        f"{' and '.join(study.memories.splits)}, apart from some frequent words, it holds only the best "
        f"matches: {len(set(index) - {-1}):,}."
    )


def outputs_shown(view: View) -> list[str]:
    """The TM, if there is one, and the systems in rank order."""
    study = view.study
    return [*([view.tm] if study.tms else []), *(view.ranked_systems if study.systems else [])]


def _columns(study: Study, view: View) -> list[Column]:
    corpus = study.corpus
    columns: list[Column] = [("source", "Source", corpus.test.source)] if corpus.has_source else []
    columns += [("reference", "Reference", texts) for texts in study.references]
    columns += [("label", name, values) for name, values in corpus.labels.items()]
    if study.tms:
        memory, index = _best_matches(study, view.metric)
        columns.append(("match", "Closest source", study.memories.texts(memory, "source", index)))
    return columns + [("output", name, study.output(name)) for name in outputs_shown(view)]


def _marked(study: Study, columns: Sequence[Column]) -> list[dict[str, Any]]:
    """The starred and then the noted sentences, with the highlights of each text that has them."""
    marks, test = study.annotations, study.corpus.test
    rows = [
        row for row, line in enumerate(study.lines.tolist()) if line in marks.starred or line in marks.notes
    ]
    against = {"match": test.source, "output": test.target}

    def pieces(row: int) -> dict[int, object]:
        return {
            at: highlights(texts[row] or "", against[kind][row])
            for at, (kind, _, texts) in enumerate(columns)
            if kind in against
        }

    rows.sort(key=lambda row: study.lines[row] not in marks.starred)
    return [{"row": row, "pieces": pieces(row)} for row in rows]


def _texts(study: Study, view: View) -> dict[str, Any]:
    """A row a sentence, since one sentence's translations pack well side by side."""
    columns, marks, lines = _columns(study, view), study.annotations, set(study.lines.tolist())
    slipped = {name: f"{short_name(study, name)} (misaligned)" for name in misaligned(study)}
    labels = {name: short_name(study, name) for name in study.systems} | slipped
    return {
        "columns": [
            {"kind": kind, "name": name, "label": labels.get(name, name)} for kind, name, _ in columns
        ],
        "rows": list(zip(*(texts for _, _, texts in columns), strict=True)),
        "starred": sorted(marks.starred & lines),
        "notes": {line: note for line, note in marks.notes.items() if line in lines},
        "marked": _marked(study, columns),
        "search": {"apostrophe": text_search.APOSTROPHE.pattern, "ignored": text_search.IGNORED.pattern},
    }


def _figures(study: Study, view: View) -> dict[str, Any]:
    """The scatter of each system and the arrows, with their wording."""
    run, systems = {"metric": view.metric, "with_text": view.with_text}, view.ranked_systems
    results = [sentences.gains.result(study, system=system, **run) for system in systems]
    data: dict[str, Any] = {
        "shares": [result.answer for result in results],
        "gains": list(map(_without_points, results)),
        "captions": {"gains": results[0].caption},
        "openings": list(map(opening, study.corpus.test.source)) if view.with_text else None,
    }
    if not sentences.arrows.applies_to(study):
        return data
    result, slipped = sentences.arrows.result(study, **run), misaligned(study)
    data["captions"]["arrows"] = result.caption
    return data | {
        "arrows": _without_points(result) | {"large": LARGEST_MOVES, "drawn": MAX_MARKS},
        "wording": {
            "movement": sentences.MOVEMENT,
            "sameSystem": sentences.SAME_SYSTEM,
            "legend": ARROW_LEGEND,
        },
        "legendNames": [plain(short_name(study, system)) for system in systems],
        "misaligned": [
            sentences.MISALIGNED.format(system=name) if name in slipped else "" for name in systems
        ],
    }


def explorer_data(study: Study, view: View) -> dict[str, Any]:
    metric, tm = view.metric, view.tm if study.tms else None
    data: dict[str, Any] = {
        "tm": tm,
        "systems": view.ranked_systems if study.systems else [],
        "lines": study.lines.tolist(),
        "direction": study.direction(metric),
        "tie": TIE,
        "decimals": view.decimals,
        "scores": [(name, _numbers(study.sentence_scores(name, metric))) for name in view.contenders],
        "match": _numbers(study.match_scores(tm)) if tm else None,
        "texts": _texts(study, view) if view.with_text else None,
    }
    return data | _figures(study, view) if sentences.gains.applies_to(study) else data
