"""Puts the figure, the list and the open sentence together, and keeps them in step."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from tmcore.analysis.sentence_list import Filters, SentenceList
from tmcore.analysis.slices import length_unit
from tmcore.analysis.view import View
from tmcore.corpus.model import counted
from tmcore.dashboard import picks
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.notes import star_box
from tmcore.dashboard.workbench import controls
from tmcore.dashboard.workbench.card import show_sentence
from tmcore.dashboard.workbench.rows import LINE, ROW_PICK, open_line, show_rows, step_button
from tmcore.dashboard.workbench.scatter import Scatter
from tmcore.dashboard.workbench.selection import Selection, clear_selection, select, selected

_LAST_LIST = "last list"


def _take_picks(key: str, scatter: Scatter | None) -> int | None:
    """Make an outline the selection. Return the line that was clicked, in the figure or in the list."""
    pick = picks.take(ROW_PICK) or (picks.take(key) if scatter else None)
    if pick and pick.outline and scatter:
        select(key, Selection("the area that you outlined", scatter.lines_inside(pick.outline)))
    return pick.value if pick else None


def _follow_list(lines: np.ndarray, made_by: tuple[object, ...]) -> None:
    """A new selection, filter or order opens its first sentence. Otherwise one that was chosen stays open."""
    first = int(lines[0]) if len(lines) else None
    last_made_by, last_first = st.session_state.get(_LAST_LIST, (made_by, None))
    st.session_state[_LAST_LIST] = made_by, first
    line = st.session_state.get(LINE)
    is_chosen = line != last_first if line else LINE in st.query_params
    if first and (made_by != last_made_by or not is_chosen):
        open_line(first)


def _show_narrowing(view: View, key: str, selection: Selection | None, filters: Filters, count: int) -> None:
    said = controls.described(filters, length_unit(view.study))
    if selection:
        said.insert(0, selection.description)
    if not said:
        return

    def clear() -> None:
        clear_selection(key)
        controls.clear_filters()

    with st.container(horizontal=True, vertical_alignment="center", key="narrowing"):
        st.markdown(f"**{counted(count, 'sentence')}:** {ui.text('; '.join(said))}", width="stretch")
        st.button("Clear", on_click=clear, type="tertiary", icon=":material/close:")


def _step(view: View, lines: np.ndarray) -> tuple[int, int | None]:
    """Show the ways to another sentence. Return the open line, and its position in the list if it has one."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        buttons = st.container(horizontal=True, width="content", gap="xsmall")
        last = len(view.study.whole.lines)
        options: dict[str, Any] = {"label_visibility": "collapsed", "width": 80, "placeholder": "Line"}
        st.caption("Line", width="content")
        typed = st.number_input("Test line", 1, last, None, key=LINE, bind="query-params", **options)
        line = typed or int(lines[0])
        position = next(iter(np.flatnonzero(lines == line).tolist()), None)
        with buttons:
            step_button("Previous", lines, -1 if position is None else position - 1)
            step_button("Next", lines, 0 if position is None else position + 1)
        st.caption("not in the list" if position is None else f"{position + 1:,} of {len(lines):,}")
        star_box(line)
    return line, position


def browse(
    view: View,
    key: str,
    names: Sequence[str] = (),
    lines: Sequence[int] | None = None,
    extra: pd.DataFrame | None = None,
    scatter: Scatter | None = None,
) -> None:
    """List test sentences, with one of them open beside the list.

    Args:
        key: Tells this list's selection from those of other lists.
        names: The one or two systems or TMs to compare.
        lines: The sentences to list, the most telling first. By default, all.
        extra: Columns to show in the list, by `line`.
    """
    study, clicked = view.study, _take_picks(key, scatter)
    selection = selected(key)
    compared = selection.names if selection and selection.names else names
    sentences = SentenceList(view, tuple(dict.fromkeys(compared)))
    has_own_order = lines is not None
    if selection and selection.lines is not None:
        lines = selection.lines
    left, right = st.container(key="workbench").columns(2, gap="medium")
    figure_place = left.container() if scatter else left
    with left, st.container(horizontal=True, gap="xsmall"):
        filters = controls.choose_filters(sentences)
        order = controls.choose_order(sentences, has_own_order)
    rows = sentences.rows(order, filters, lines)
    listed = study.lines[rows]
    _follow_list(listed, (selection, filters, order, None if lines is None else tuple(lines)))
    if clicked:
        open_line(clicked)

    line = position = None
    with right, st.container(key="open-sentence"):
        with st.container():  # always there, so that what follows keeps its place
            _show_narrowing(view, key, selection, filters, len(rows))
        if len(rows):
            line, position = _step(view, listed)
            with ui.showing_errors():
                show_sentence(sentences, line)
        else:
            st.info("No sentence fits.")
    with left:
        show_rows(sentences, rows, position, extra)
    if scatter:
        with figure_place:
            scatter.show(key, listed, study.annotations.starred, line)


def browse_clicked(
    view: View, key: str, selection_of: Callable[[Any], Selection], names: Sequence[str] = ()
) -> None:
    """Once something is picked under `key`, list its sentences and scroll to them.

    `selection_of` gets the picked value. `names` are compared unless the selection has its own.
    """
    if (pick := picks.take(key)) and pick.value is not None:
        select(key, selection_of(pick.value))
    if selection := selected(key):
        browse(view, key, names)
        ui.scroll_to("workbench", selection, "center")
