"""Collaborators' returned files on the Data page."""

import streamlit as st

from tmcore.analysis.judging import bring_back
from tmcore.analysis.judging.keeping import contributions, remove_person
from tmcore.corpus.model import counted
from tmcore.corpus.returned import split_returned
from tmcore.corpus.sources import DataFile
from tmcore.dashboard.widgets import text
from tmcore.errors import InputError
from tmcore.workspace.stored_study import StoredStudy

_TAKEN, _REFUSED = "returned files taken", "returned files refused"


def take_returned(stored: StoredStudy, files: list[DataFile]) -> list[DataFile]:
    """Store the answers in those of `files` that collaborators sent back. Return the other files."""
    others, returned = split_returned(files)
    for file in returned:
        try:
            study = stored.open()
            with stored.editing_notes() as annotations:
                message = bring_back(study, file, annotations)
            st.session_state.setdefault(_TAKEN, []).append(message)
        except InputError as error:
            st.session_state.setdefault(_REFUSED, []).append(str(error))
    return others


def _remove(stored: StoredStudy, person: str) -> None:
    with stored.editing_notes() as annotations:
        remove_person(annotations, person)


def show_returned(stored: StoredStudy) -> None:
    """Say what became of the files that were just dropped, and list everyone who has answered."""
    with st.container():
        for message in st.session_state.pop(_TAKEN, []):
            st.success(text(message))
        for message in st.session_state.pop(_REFUSED, []):
            st.error(text(message))
        if not stored.opened().loaded.corpus:
            return
        people = contributions(stored.open().annotations)
        if people.empty:
            return
        with st.expander(f"Answers from {counted(len(people), 'collaborator')}"):
            st.caption("Their comments are in the notes. Their choices are summed up on the Sentences page.")
            for person, comments, comparisons in people.itertuples(index=False):
                with st.container(horizontal=True, vertical_alignment="center"):
                    counts = f"{counted(comments, 'comment')}, {counted(comparisons, 'comparison')}"
                    st.markdown(text(f"{person}: {counts}"))
                    with st.popover("Remove", key=f"remove answers {person}"):
                        st.button(
                            text(f"Remove all answers from {person}"), on_click=_remove, args=[stored, person]
                        )
