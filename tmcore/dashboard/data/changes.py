"""Carries out what the user asks of the shown study, and reports a refusal on the page."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from tmcore.corpus.sources import DataFile, in_memory
from tmcore.dashboard.widgets import text
from tmcore.errors import TMLensError
from tmcore.workspace.editing import Editor
from tmcore.workspace.recipe import Recipe
from tmcore.workspace.stored_study import StoredStudy

_REFUSAL, _UPLOADS = "data refusal", "data uploads"


@contextmanager
def reporting() -> Iterator[None]:
    """Keep an error for `show_refusal`, since a callback has no place on the page."""
    try:
        yield
    except (TMLensError, OSError) as error:
        st.session_state[_REFUSAL] = str(error)


def show_refusal() -> None:
    with st.container():
        if refusal := st.session_state.pop(_REFUSAL, None):
            st.error(text(refusal))


def edit(study: StoredStudy, change: Callable[..., Recipe], *arguments: Any) -> None:
    """A callback that applies a method of `Editor` to the study."""

    def changed(editor: Editor) -> Recipe:
        return change(editor, *arguments)

    with reporting():
        study.edit(changed)


def uploader(label: str, take: Callable[[list[DataFile]], None]) -> None:
    """A place to drop files. It hands them to `take` once, and is empty again afterwards."""
    number = st.session_state.setdefault(_UPLOADS, 0)
    uploads = st.file_uploader(
        label,
        accept_multiple_files=True,
        key=f"{label} {number}",
        help="Text, CSV, TSV, Excel, JSON Lines, Parquet, TMX, XLIFF, PO or WMT XML, compressed or not, "
        "or a zip of a folder. Roles are suggested from the names, and you can correct them.",
    )
    if uploads:
        with st.spinner("Reading the files…"), reporting():
            st.session_state[_UPLOADS] += 1
            take([in_memory(file.name, file.getvalue()) for file in uploads])
        st.rerun()
