"""The ways to start a new study."""

import os
from collections.abc import Sequence
from pathlib import Path

import streamlit as st

from tmcore.corpus import datasets
from tmcore.corpus.returned import split_returned
from tmcore.corpus.sources import DataFile
from tmcore.dashboard import state
from tmcore.dashboard.data import changes
from tmcore.dashboard.jobs import run
from tmcore.dashboard.judging import take_returned
from tmcore.dashboard.server import data_sets_folder
from tmcore.dashboard.visitors import current_visit
from tmcore.dashboard.widgets import text
from tmcore.errors import InputError
from tmcore.locations import SAMPLES
from tmcore.workspace import private
from tmcore.workspace.stored_study import StoredStudy

_STARTING, _FETCHING = "starting a study", "fetching"
_LISTED_NAMES = 8


def is_starting() -> bool:
    return st.session_state.get(_STARTING) == state.shown_name()


def start() -> None:
    st.session_state[_STARTING] = state.shown_name()


def cancel() -> None:
    for key in _STARTING, _FETCHING:
        st.session_state.pop(key, None)


def _show(study: StoredStudy) -> None:
    # A saved study's settings are a visitor's word too.
    model = study.opened().saved_settings.bertscore_model if study.record.recipe.uploads else None
    if not state.is_allowed_model(model, state.served_folder()):
        study.change_settings(bertscore_model=None)
    cancel()
    state.switch_to(study.id)


def from_uploads(files: Sequence[DataFile]) -> None:
    data_files, returned = split_returned(files)
    if not data_files:
        raise InputError("A collaborator's answers belong to their study. Go back to it, and add them there.")
    study = current_visit().workspace.add_uploads(data_files)
    take_returned(study, returned)
    _show(study)


def _from_disk(path: Path, root: Path) -> None:
    _show(current_visit().workspace.add_from_disk([path], root=root)[0])


def _from_sample(name: str) -> None:
    with changes.reporting():
        _show(current_visit().workspace.add_sample(name))


def _upload() -> None:
    changes.uploader(
        "A test set with its training data and outputs, a zip of a study or benchmark, or a saved study",
        from_uploads,
    )


def _folder() -> None:
    if not (root := state.served_folder()):
        st.info("This dashboard shares no folder with its guests. Upload your files instead.")
        return
    how_to_allow = (
        'To read another folder, start TM Lens with `--folder DIR`, or with `make run ARGS="--folder DIR"`.'
    )
    is_guest = current_visit().is_guest
    place = root.name if is_guest else str(root)
    inside = sorted(
        p.name for p in root.glob("[!._]*") if p.suffix in (".zip", ".tmlens", ".toml") or p.is_dir()
    )
    with st.form("folder", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input(
            f"A folder, zip, study.toml, benchmark.toml or saved study under {text(place)}",
            placeholder=", ".join(inside[:_LISTED_NAMES]),
            help="Leave it empty for that folder. The files stay where they are, and edits to them show.",
        )
        is_asked = st.form_submit_button("Open")
    if not is_guest:
        st.caption(how_to_allow)
    if is_asked:
        with st.spinner("Reading the files…"), changes.reporting():
            _from_disk(Path(os.path.expanduser(typed.strip())), root)  # noqa: PTH111 (Path's can raise)
        st.rerun()


def _fetched(name: str) -> Path:
    with private.lock(private.workspace_folder(), "fetching"):
        return datasets.fetch(name, data_sets_folder() / name, os.environ.get("TMLENS_MIRROR"))


def _papers_data() -> None:
    listed = datasets.data_sets()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Data set", listed, format_func=lambda name: f"{name}: {listed[name].title}")
        if st.button("Download and open"):
            st.session_state[_FETCHING] = name
    st.caption(text(f"Credit: {listed[name].credit}. Licence: {listed[name].licence}."))
    if st.session_state.get(_FETCHING) == name:  # kept over reruns, so that the download can be cancelled
        with changes.reporting():
            _from_disk(run(_fetched, name), data_sets_folder())
        st.session_state.pop(_FETCHING, None)
        st.rerun()


def _samples() -> None:
    with st.container(horizontal=True):
        for name in SAMPLES:
            st.button(f"Sample: {name}", on_click=_from_sample, args=[name])
    st.caption("English to German, with model-written text and real system outputs.")


def show_ways() -> None:
    ways = {"Upload": _upload, "Folder": _folder, "Papers' data": _papers_data, "Samples": _samples}
    changes.show_refusal()
    with st.container(border=True):
        for tab, show in zip(st.tabs(list(ways), key="way"), ways.values(), strict=True):
            with tab:
                show()
    st.button(f"Back to {text(state.shown().name)}", on_click=cancel)
