"""The ways to open a study on the Data page. A widget asks for work, and the page's next run does it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from tmcore.cache import Results
from tmcore.corpus import datasets
from tmcore.corpus.sources import DataFile, in_memory
from tmcore.dashboard import data_draft, state
from tmcore.dashboard.data_draft import Draft
from tmcore.dashboard.jobs import run
from tmcore.dashboard.widgets import text
from tmcore.errors import TMLensError
from tmcore.locations import SAMPLES
from tmcore.study import Study

# The session holds the draft, and with it the uploads: no other visitor can reach them.
_DRAFT, _WORK, _VERSION = "data draft", "data work", "data version"


def ask_for(work: Callable[..., Draft], *arguments: Any) -> None:
    st.session_state[_WORK] = work, arguments


def version() -> int:
    """Goes into the keys of the widgets that show the draft, so that they follow it."""
    return st.session_state.get(_VERSION, 0)


def _keep(draft: Draft) -> None:
    st.session_state[_DRAFT], st.session_state[_VERSION] = draft, version() + 1


def current_draft() -> Draft:
    draft, corpus = st.session_state.get(_DRAFT), state.current_study().corpus
    if draft is None or not (draft.problem or draft.corpus is corpus):
        _keep(data_draft.around(corpus))
    return st.session_state[_DRAFT]


def do_asked_work() -> None:
    if _WORK not in st.session_state:
        return
    work, arguments = st.session_state[_WORK]
    try:
        draft = run(work, *arguments)
    except (TMLensError, OSError) as error:
        del st.session_state[_WORK]
        st.error(text(str(error)))
        return
    del st.session_state[_WORK]
    before, study = current_draft(), state.current_study()
    _keep(draft)
    if draft.saved and draft.inputs is not before.inputs:
        state.open_saved(draft.saved)
    elif draft.corpus:
        # Corrected or added files keep the settings and the searches. Other files start afresh.
        same = draft.inputs is before.inputs and draft.corpus.target_lang == study.corpus.target_lang
        kept = (
            (study.settings, study.results, study.annotations)
            if same
            else (None, Results(state.launch.cache), None)
        )
        state.open_study(Study(draft.corpus, *kept), replace=draft.inputs is before.inputs)
    st.rerun()


def _uploaded(key: str) -> list[DataFile]:
    return [in_memory(file.name, file.getvalue()) for file in st.session_state.get(key, [])]


def _open_sample(name: str) -> None:
    st.session_state.pop(_DRAFT, None)
    st.session_state.pop(_WORK, None)
    state.switch_to(name)


def _upload() -> None:
    def changed() -> None:
        if files := _uploaded("study files"):
            ask_for(data_draft.from_uploads, files)

    st.file_uploader(
        "A test set, with training data, a dev set or system outputs",
        accept_multiple_files=True,
        key="study files",
        on_change=changed,
        help="Text, CSV, TSV, Excel, JSON Lines, Parquet, TMX, XLIFF or WMT XML, compressed or not, or a zip "
        "of a folder, or a saved study. Roles are guessed from the names, and you can correct them.",
    )


def _add() -> None:
    key = f"added files {version()}"
    st.file_uploader(
        "System outputs, references, labels or your own scores, with one line a test sentence",
        accept_multiple_files=True,
        key=key,
        on_change=lambda: ask_for(data_draft.with_additions, current_draft(), _uploaded(key)),
    )


def _folder() -> None:
    root = state.served_folder()
    inside = sorted(
        path.name for path in root.glob("[!._]*") if path.suffix in (".zip", ".tmlens") or path.is_dir()
    )
    with st.form("folder", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input(
            f"A folder, zip, study.toml or saved study under {text(root.name)}",
            placeholder=", ".join(inside[:8]),
            help="Leave it empty for the folder that the dashboard was started on.",
        )
        if st.form_submit_button("Open"):
            ask_for(data_draft.from_files, [Path(typed.strip())], root)


def _fetch() -> None:
    listed = datasets.data_sets()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Data set", listed, format_func=lambda name: f"{name}: {listed[name].title}")
        st.button("Download and open", on_click=ask_for, args=[data_draft.from_data_set, name])
    st.caption(text(f"Credit: {listed[name].credit}. Licence: {listed[name].licence}."))


def _samples() -> None:
    with st.container(horizontal=True):
        for name in SAMPLES:
            st.button(f"Sample: {name}", on_click=_open_sample, args=[name])
    st.caption("English to German, with model-written text and real system outputs.")


def show_sources() -> None:
    ways = {"Upload": _upload, "Folder": _folder, "Papers' data": _fetch, "Samples": _samples}
    *tabs, adding = st.tabs([*ways, "Add to this study"], key="way", on_change="rerun")
    for tab, show in zip(tabs, ways.values(), strict=True):
        with tab:  # open or not, so that the uploads stay
            show()
    if adding.open:
        with adding:
            _add()
