"""Dropping files on the shown study, and those that did not fit it."""

import streamlit as st

from tmcore.corpus.archive import SUFFIX
from tmcore.corpus.model import listed
from tmcore.corpus.sources import DataFile
from tmcore.dashboard.data import changes, new_study
from tmcore.dashboard.data.changes import edit
from tmcore.dashboard.data.roles import described
from tmcore.dashboard.judging import show_returned, take_returned
from tmcore.dashboard.widgets import text
from tmcore.workspace.editing import Editor
from tmcore.workspace.recipe import Loaded, Recipe
from tmcore.workspace.stored_study import StoredStudy

_NAMED_FILES = 6
_TAKEN = "roles of the dropped files"


def _roles_of_new_files(study: StoredStudy, before: Recipe) -> list[str]:
    """Say what each file that was just added is taken for."""
    after = study.record.recipe
    changed = (after.uploads | after.added).items() - (before.uploads | before.added).items()
    roles = [role for role in study.opened().loaded.plan.roles if role.file in dict(changed)]
    return [f"**{text(role.shown)}**: {text(described(role))}" for role in roles if role.kind]


def show_uploader(study: StoredStudy) -> None:
    def take(files: list[DataFile]) -> None:
        if data_files := take_returned(study, files):
            before = study.record.recipe
            edit(study, Editor.add_files, data_files)
            st.session_state[_TAKEN] = _roles_of_new_files(study, before)

    changes.uploader("Add files to this study. One with the name of a listed file replaces it.", take)
    with st.container():
        if taken := st.session_state.pop(_TAKEN, None):
            more = [f"And {len(taken) - _NAMED_FILES:,} more."] if len(taken) > _NAMED_FILES else []
            st.success("  \n".join(taken[:_NAMED_FILES] + more))
    show_returned(study)


def _start_new_study(study: StoredStudy, names: list[str]) -> None:
    with changes.reporting():
        waiting = study.record.recipe.waiting
        new_study.from_uploads(
            [study.uploads.open(name, waiting[name].digest) for name in names if name in waiting]
        )
        edit(study, Editor.discard, names)


def _show_other_study(study: StoredStudy, names: list[str]) -> None:
    st.warning(text(f"{listed(names, _NAMED_FILES)} would make another study, so this one was not changed."))
    with st.container(horizontal=True):
        st.button("Open as a new study", on_click=_start_new_study, args=[study, names], type="primary")
        if not any(name.lower().endswith(SUFFIX) for name in names):
            st.button("Add to this study anyway", on_click=edit, args=[study, Editor.insist])
        st.button("Discard", on_click=edit, args=[study, Editor.discard, names])


def _accept_button(study: StoredStudy, about: str) -> None:
    arguments = [study, Editor.set_roles, []]
    st.button("Accept the best guess", f"accept {about}", on_click=edit, args=arguments, type="primary")


def show_waiting(study: StoredStudy, recipe: Recipe) -> None:
    if others := [name for name, file in recipe.waiting.items() if file.is_other_study]:
        _show_other_study(study, others)
    for name, file in recipe.waiting.items():
        if file.is_other_study:
            continue
        if file.is_asked:
            st.info(f"**{text(name)}** waits for its role. {text(file.cause)}")
        else:
            st.error(f"**{text(name)}** was not added. {text(file.cause)}")
        with st.container(horizontal=True):
            st.button(f"Discard {text(name)}", on_click=edit, args=[study, Editor.discard, [name]])
            if file.is_asked:
                _accept_button(study, name)
            else:
                st.button(
                    "Choose its role", f"ask {name}", on_click=edit, args=[study, Editor.ask_role, name]
                )


def show_problem(study: StoredStudy, recipe: Recipe, loaded: Loaded) -> None:
    """Say why the files make no study, and offer to discard those that the reason names."""
    if loaded.open_questions:
        for question in loaded.plan.questions:
            if question.about != "scores":
                st.info(f"{text(question.text)} **Best guess:** {text(question.guess)}")
        _accept_button(study, "questions")
        return
    st.error(text(loaded.problem))
    names = loaded.inputs.files if loaded.has_files else recipe.uploads
    blamed = [name for name in names if name in loaded.problem]
    if not blamed and not loaded.has_files:  # there is no list of files to remove one from
        blamed = list(names)
    with st.container(horizontal=True):
        for name in blamed[:_NAMED_FILES] if len(names) > 1 else []:
            st.button(
                f"Discard {text(name)}",
                f"bad {name}",
                on_click=edit,
                args=[study, Editor.remove_files, [name]],
            )
