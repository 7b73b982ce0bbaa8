"""The studies of the workspace: start, rename and delete them, and see the space that they take."""

import streamlit as st

from tmcore.corpus.model import counted
from tmcore.dashboard import state
from tmcore.dashboard.data import changes, new_study
from tmcore.dashboard.visitors import current_visit
from tmcore.dashboard.widgets import text
from tmcore.workspace.stored_study import StoredStudy


def _space(studies: list[StoredStudy]) -> str:
    size = current_visit().workspace.size(studies)
    return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{size / 1e3:,.0f} kB"


@st.dialog("Rename this study")
def _rename(study: StoredStudy) -> None:
    with st.form("rename", border=False):
        name = st.text_input("Name", study.name, max_chars=200)
        if st.form_submit_button("Rename", type="primary"):
            with changes.reporting():
                study.rename(name)
            st.rerun()


@st.dialog("Delete for good?")
def _delete(name: str, studies: list[StoredStudy]) -> None:
    st.markdown(
        f"**{text(name)}** will be deleted with its uploaded files, settings, stars and notes. "
        "Files that you opened from a folder stay where they are."
    )
    if st.button("Delete for good", type="primary"):
        with changes.reporting():
            state.delete(studies)
        st.rerun()


def show_bar(study: StoredStudy) -> None:
    record = study.readable_record
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(text(study.name), anchor=False, width="stretch")
        is_sample = bool(record and record.recipe.sample)
        st.button("New study", on_click=new_study.start, type="primary" if is_sample else "secondary")
        if st.button("Rename", disabled=not record):
            _rename(study)
        if st.button("Delete"):
            _delete(study.name, [study])


def _row(name: str, studies: list[StoredStudy]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(text(name), width="stretch")
        st.caption(_space(studies), width=80)
        key = f"{len(studies)} {studies[0].id}"
        is_shown = state.shown() in studies
        st.button(
            "Open", key=f"open {key}", on_click=state.switch_to, args=[studies[0].id], disabled=is_shown
        )
        if st.button("Delete", key=f"delete {key}"):
            _delete(name, studies)


def show_workspace() -> None:
    studies = state.studies()
    section = st.expander("Your workspace", key="workspace", on_change="rerun")
    if not section.open:
        return
    with section:
        total = _space(studies)
        held = "1 study takes" if len(studies) == 1 else f"{len(studies):,} studies take"
        st.caption(f"{held} {total}. They stay until you delete them.")
        benchmarks: dict[str, list[StoredStudy]] = {}
        for study in studies:
            if study.benchmark:
                benchmarks.setdefault(study.benchmark, []).append(study)
            else:
                _row(study.name, [study])
        for name, directions in benchmarks.items():
            _row(f"{name} ({counted(len(directions), 'direction')})", directions)
