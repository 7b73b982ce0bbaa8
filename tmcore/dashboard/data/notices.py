"""What the user should know about the shown study's notes and its benchmark."""

import html

import streamlit as st

from tmcore.annotations import Annotations
from tmcore.corpus.model import counted
from tmcore.dashboard import state
from tmcore.dashboard.widgets import text


def show_unplaced(annotations: Annotations) -> None:
    if not annotations.unplaced:
        return
    rows = [
        f"<tr><th>Was line {mark.line:,}<small>{'starred' if mark.starred else ''}</small></th>"
        + "".join(
            f'<td dir="auto">{html.escape(cell)}</td>' for cell in (mark.source, mark.reference, mark.note)
        )
        + "</tr>"
        for mark in annotations.unplaced
    ]
    with st.expander(f"Stars and notes on {counted(len(rows), 'sentence')} that the test set no longer has"):
        st.caption("They return to their line if the sentence does.")
        st.html(f'<table class="segments">{"".join(rows)}</table>')


def show_benchmark() -> None:
    if (benchmark := state.benchmark()) and (left_out := benchmark.failed | benchmark.stray):
        label = f"Files or directions that were left out of {benchmark.name} ({len(left_out):,})"
        with st.expander(text(label)):
            st.caption("  \n".join(text(f"{name}: {why}") for name, why in left_out.items()))
