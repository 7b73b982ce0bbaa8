"""From any selection of sentences to a table, and from a row to everything about that sentence."""

import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd
import streamlit as st

from tmcore.dashboard.sentence_card import show_sentence
from tmcore.dashboard.widgets import download_table, number_formats, text
from tmcore.report.tables import labelled
from tmcore.study import Study

_ROW_HEIGHT = 66  # from this height on, streamlit wraps text
_TEXT_COLUMNS = ("source", "target", "reference", "output")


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
        height=38 + _ROW_HEIGHT * min(5, max(1, len(shown))),
        row_height=_ROW_HEIGHT,
        column_config=number_formats(labelled(shown, metric))
        | {name: st.column_config.TextColumn(width=200) for name in shown if name.endswith(_TEXT_COLUMNS)},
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
    scores = [f"{name}: {study.label(metric)}" for name in names]
    columns = ["line", *["match score"] * bool(study.tms), "source", "reference"]
    columns += [*(f"{name}: output" for name in names), *scores]
    if len(names) > 1:
        table.insert(1, "difference", table[scores[0]] - table[scores[1]])
        columns.insert(1, "difference")
    browse(study, table.iloc[np.array(lines) - 1] if len(lines) else table, tm, metric, columns)
