"""The widgets for stars, notes and the report's texts. Each change goes straight to the workspace."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import streamlit as st

from tmcore.annotations import Annotations, joined
from tmcore.cache import text_digest
from tmcore.corpus import Pairs
from tmcore.dashboard import state
from tmcore.errors import InputError
from tmcore.report.tables import escape_markdown
from tmcore.workspace.stored_study import StoredStudy


@contextmanager
def editing() -> Iterator[Annotations]:
    """Give the shown study's latest annotations to change, and store them when the block ends."""
    with state.shown().editing_notes() as annotations:
        yield annotations


def _store(study: StoredStudy, test: Pairs, change: Callable[[Annotations], None]) -> None:
    """`study` and `test` are those that the user saw, whatever has happened to them since."""
    try:
        with study.editing_notes(test) as annotations:
            change(annotations)
    except (InputError, OSError) as error:
        st.toast(escape_markdown(f"This could not be stored: {error}"), duration="infinite")


def _text_box(
    widget: Callable[..., Any],
    label: str,
    name: str,
    read: Callable[[Annotations], str],
    write: Callable[[Annotations, str], None],
    **options: Any,
) -> None:
    stored, study = state.shown(), state.current_study()
    seen, test = read(study.annotations), stored.corpus.test
    # With the text in its key, the box is made anew when another tab changes that text.
    key = f"{name} {stored.id} {text_digest([seen])[:16]}"

    def on_change() -> None:
        typed, is_contested = st.session_state[key].strip(), False

        def change(annotations: Annotations) -> None:
            nonlocal is_contested
            latest = read(annotations)
            is_contested = latest not in (seen, typed, "")
            write(annotations, joined(latest, typed) if is_contested else typed)

        _store(stored, test, change)
        if is_contested:
            st.toast("Another tab changed this text meanwhile. Both versions are kept.", duration="infinite")

    widget(label, seen, key=key, on_change=on_change, **options)


def note_box(line: int) -> None:
    def write(annotations: Annotations, note: str) -> None:
        annotations.notes.pop(line, None)
        if note:
            annotations.notes[line] = note

    _text_box(
        st.text_input, "Note", f"note {line}", lambda annotations: annotations.notes.get(line, ""), write
    )


def star_box(line: int) -> None:
    stored, study = state.shown(), state.current_study()
    was_starred = line in study.annotations.starred

    def change(annotations: Annotations) -> None:
        if was_starred:
            annotations.starred.discard(line)
        else:
            annotations.starred.add(line)

    key = f"star {line} {stored.id} {was_starred}"
    st.checkbox("Star", was_starred, key=key, on_change=_store, args=[stored, stored.corpus.test, change])


def _field_box(widget: Callable[..., Any], label: str, field: str, **options: Any) -> None:
    def write(annotations: Annotations, text: str) -> None:
        setattr(annotations, field, text)

    _text_box(widget, label, field, lambda annotations: getattr(annotations, field), write, **options)


def title_box() -> None:
    _field_box(st.text_input, "Title", "title", placeholder=state.shown().name)


def summary_box() -> None:
    _field_box(
        st.text_area, "Your notes", "summary", help="Shown under the findings, in both kinds of report."
    )
