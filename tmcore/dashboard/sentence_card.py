"""Everything about one sentence: its translations, its matches, and the visitor's star and note."""

import html
from collections.abc import Sequence

import numpy as np
import pandas as pd
import streamlit as st

from tmcore.analysis.highlights import SAME, highlights
from tmcore.analysis.view import View
from tmcore.dashboard import notes
from tmcore.metrics.specs import metric_decimals
from tmcore.study import Study


def _row(title: str, detail: str, content: str, score: str = "") -> str:
    heading = f"{html.escape(title)}<small>{html.escape(detail)}</small>"
    return f'<tr><th>{heading}</th><td dir="auto">{content}</td><td class="score">{score}</td></tr>'


def _marked(segment: str, against: str) -> str:
    pieces = ((html.escape(piece), kind) for piece, kind in highlights(segment, against))
    return (
        "".join(p if kind == SAME else f'<mark class="{kind}">{p}</mark>' for p, kind in pieces)
        or "<i>(empty)</i>"
    )


def _show_rows(rows: Sequence[str]) -> None:
    st.html(f'<table class="segments">{"".join(rows)}</table>')


def show_matches(query: str, matches: pd.DataFrame) -> None:
    """Matched pairs, with the words that the query lacks marked."""
    rows = []
    for match in matches.to_dict("records"):
        pair = f'<div dir="auto">{_marked(match["source"], query)}</div>'
        pair += f'<div dir="auto" style="opacity:.75">{html.escape(match["target"])}</div>'
        where = f"{match['file']}, line {match['line']:,}"
        rows.append(_row(f"Match {match['rank']} in {match['split']}", where, pair, f"{match['score']:.1f}"))
    _show_rows(rows or [_row("No match", "", "Nothing in the memory reaches the threshold.")])


def show_sentence(study: Study, tm: str | None, metric: str) -> None:
    with st.container(border=True):
        _sentence_card(study, tm, metric)


def _sentence_card(study: Study, tm: str | None, metric: str) -> None:
    test = study.corpus.test
    with st.container(horizontal=True, vertical_alignment="bottom"):
        line = st.number_input("Test line", 1, len(test), key="line", bind="query-params", width=160)
        notes.note_box(line)
        notes.star_box(line)
    source, reference = test.source[line - 1], test.target[line - 1]
    labels = ", ".join(values[line - 1] for values in study.corpus.labels.values())
    rows = [
        _row("Source", labels, html.escape(source)),
        _row("Reference", "", html.escape(reference), html.escape(study.label(metric))),
    ]
    rows += [
        _row("Further reference", "", html.escape(e))
        for extra in study.corpus.extra_references
        if (e := extra[line - 1])
    ]
    hidden = [
        name
        for name, memory in (study.tms | study.oracles).items()
        if memory != View.resolve(study, metric, tm=tm).memory
    ]
    for name, _, output, score in study.outputs(line, metric).itertuples(index=False):
        if name not in hidden:
            shown = "–" if np.isnan(score) else f"{score:.{metric_decimals(metric)}f}"
            rows.append(_row(name, "", _marked(output, reference), shown))
    _show_rows(rows)
    st.html(
        '<small>Marked: <mark class="word">words</mark> and <mark class="character">characters</mark> '
        'that the reference lacks, and gaps <mark class="gap"></mark> where it has more. '
        "Matches are set against the source.</small>"
    )
    if study.tms:
        show_matches(source, study.matches(line, tm))
