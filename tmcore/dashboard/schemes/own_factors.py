"""Factors that the user types in, such as model size. They are kept with the study."""

import pandas as pd
import streamlit as st

from tmcore.analysis.factors.experiment import KEPT_FACTORS, Experiment, Factors, checked_factors
from tmcore.analysis.factors.ranks import heading
from tmcore.dashboard import state
from tmcore.dashboard import widgets as ui


def _kept_name(source: str) -> str:
    return KEPT_FACTORS if source == "study" else f"{KEPT_FACTORS} of {source}"


def own_factors(source: str) -> Factors:
    return checked_factors(state.kept(_kept_name(source), {}))


def edit_factors(experiment: Experiment, source: str) -> None:
    """A table to type in, with a row for each system and a column for each factor."""
    factors = list(dict.fromkeys([*experiment.factors, *own_factors(source)]))
    names = [name for name in experiment.names if name != experiment.baseline]
    # Columns go by position, since a factor may have any name.
    cells = {
        str(at): [experiment.factors.get(factor, {}).get(name, "") for name in names]
        for at, factor in enumerate(factors)
    }
    table = pd.DataFrame({"system": names} | cells, dtype=str)
    # The editor remembers edits by row and column, so it starts afresh when those change.
    key = f"factor editor {hash((state.shown_name(), source, *names, *factors, bool(own_factors(source))))}"

    def add() -> None:
        if factor := " ".join(st.session_state["new factor"].split()):
            own = own_factors(source)
            own.setdefault(factor, {})
            state.keep(_kept_name(source), own)
        st.session_state["new factor"] = ""

    def save() -> None:
        own = own_factors(source)
        for row, edits in st.session_state[key]["edited_rows"].items():
            for column, value in edits.items():
                own.setdefault(factors[int(column)], {})[names[row]] = " ".join((value or "").split())
        state.keep(_kept_name(source), own)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = "such as model size, then Enter"
        st.text_input(
            "Add a factor", key="new factor", placeholder=hint, on_change=add, max_chars=40, width=320
        )
        st.button(
            "Discard my factors",
            on_click=state.keep,
            args=[_kept_name(source), {}],
            disabled=not own_factors(source),
        )
    headings = {str(at): heading(factor) for at, factor in enumerate(factors)}
    st.data_editor(
        table, key=key, on_change=save, hide_index=True, disabled=["system"], column_config=headings
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            "Type or paste each system's value. The download is a file for `tmlens schemes --factors`."
        )
        ui.download_table(table.rename(columns=headings), "factors")
