"""From any selection of sentences to a table, and from a row to everything about that sentence."""

import html
import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd
import streamlit as st

from tmcore.analysis.findings import decimals
from tmcore.analysis.highlights import SAME, highlights
from tmcore.dashboard.widgets import download_table, number_formats, table_places, text
from tmcore.study import Study

_TEXT_COLUMNS = ("source", "target", "reference", "output")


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


def _annotate(study: Study, line: int) -> None:
    annotations, key = study.annotations, f"{id(study.annotations)} {line}"

    def save_star() -> None:
        (annotations.starred.add if st.session_state[f"star {key}"] else annotations.starred.discard)(line)

    def save_note() -> None:
        annotations.notes.pop(line, None)
        if note := st.session_state[f"note {key}"].strip():
            annotations.notes[line] = note

    st.text_input("Note", annotations.notes.get(line, ""), key=f"note {key}", on_change=save_note)
    st.checkbox("Star", line in annotations.starred, key=f"star {key}", on_change=save_star)


def show_sentence(study: Study, tm: str | None, metric: str) -> None:
    with st.container(border=True):
        _sentence_card(study, tm, metric)


def _sentence_card(study: Study, tm: str | None, metric: str) -> None:
    test = study.corpus.test
    with st.container(horizontal=True, vertical_alignment="bottom"):
        line = st.number_input("Test line", 1, len(test), key="line", bind="query-params", width=160)
        _annotate(study, line)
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
        if memory != study.tms[tm or study.best_tm()]
    ]
    for name, _, output, score in study.outputs(line, metric).itertuples(index=False):
        if name not in hidden:
            shown = "–" if np.isnan(score) else f"{score:.{decimals(study, metric)}f}"
            rows.append(_row(name, "", _marked(output, reference), shown))
    _show_rows(rows)
    st.html(
        '<small>Marked: <mark class="word">words</mark> and <mark class="character">characters</mark> '
        "that the reference lacks or, in a match, that the source lacks.</small>"
    )
    if study.tms:
        show_matches(source, study.matches(line, tm))


def _filtered(study: Study, table: pd.DataFrame) -> pd.DataFrame:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        query = st.text_input("Search", placeholder="in any text column").strip()
        for name, values in study.corpus.labels.items():
            if chosen := st.multiselect(text(name), sorted(set(values)), key=f"filter {name}", width=220):
                table = table[table["line"].map(lambda line, values=values: values[line - 1]).isin(chosen)]
        if st.toggle("Starred or noted"):
            table = table[table["line"].isin([*study.annotations.starred, *study.annotations.notes])]
    if query:
        query = unicodedata.normalize("NFC", query) if study.corpus.nfc else query
        found = [
            table[name].str.contains(query, case=False, regex=False) for name in table.select_dtypes("str")
        ]
        table = table[np.any(found, axis=0)]
    return table


def browse(
    study: Study, table: pd.DataFrame, tm: str | None, metric: str, columns: Sequence[str] | None = None
) -> None:
    """A table with a `line` column, and below it the chosen row's sentence."""
    table = _filtered(study, table)
    shown = table if columns is None else table[list(dict.fromkeys(columns))]
    identity = hash(tuple(table["line"]))
    chosen = st.dataframe(
        shown,
        hide_index=True,
        height=min(290, 38 + 35 * max(1, len(shown))),
        column_config=number_formats(shown, table_places(study, metric))
        | {name: st.column_config.TextColumn(width=280) for name in shown if name.endswith(_TEXT_COLUMNS)},
        key=f"rows {identity}",
        on_select="rerun",
        selection_mode="single-cell",
        placeholder="–",
    ).selection.cells
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"{len(table):,} of {len(study.corpus.test):,} sentences. Click a row to open it.")
        download_table(table, "sentences")

    # A new selection opens its first sentence. The line in the address wins only on arrival.
    row = chosen[0][0] if chosen else None
    previous = st.session_state.get("browsed")
    st.session_state["browsed"] = identity, row
    arrives_at_line = previous is None and "line" in st.query_params
    keeps_line = arrives_at_line or (row is None and st.session_state.get("line") in table["line"].to_numpy())
    if previous != (identity, row) and len(table) and not keeps_line:
        st.session_state["line"] = int(table["line"].iloc[row or 0])
    show_sentence(study, tm, metric)


def browse_lines(
    study: Study, lines: Sequence[int], names: Sequence[str], tm: str | None, metric: str
) -> None:
    """The sentences at `lines`, or all of them, with the outputs of `names`."""
    if len(lines) == 1:
        if st.session_state.get("browsed") != lines:
            st.session_state["browsed"], st.session_state["line"] = lines, lines[0]
        return show_sentence(study, tm, metric)
    table = study.sentences(tm, metric)
    names = [name for name in dict.fromkeys([*names, tm]) if name and f"{name}: output" in table]
    columns = [
        "line",
        *(["match score"] if study.tms else []),
        *(f"{name}: {study.label(metric)}" for name in names),
    ]
    if len(names) > 1:
        table.insert(1, "difference", table[columns[-len(names)]] - table[columns[1 - len(names)]])
        columns.insert(1, "difference")
    columns += ["source", "reference", *(f"{name}: output" for name in names)]
    browse(study, table.iloc[np.array(lines) - 1] if len(lines) else table, tm, metric, columns)
