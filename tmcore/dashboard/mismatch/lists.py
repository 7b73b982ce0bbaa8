"""Lists of sentences from any split, and the pick that led to them."""

import html
from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from tmcore.analysis.samples import line_numbers, texts
from tmcore.analysis.view import View
from tmcore.dashboard import picks, state
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.jobs import run
from tmcore.dashboard.workbench import browse
from tmcore.study import Study

MOST_LISTED = 100


def _place(key: str) -> str:
    """A pick belongs to one study, as long as its files and settings stay."""
    return f"pick {key} {id(state.current_study())}"


def last_pick(key: str) -> picks.Pick | None:
    """Return what was last clicked or outlined under `key`, until it is forgotten."""
    if pick := picks.take(key):
        st.session_state[_place(key)] = pick
    return st.session_state.get(_place(key))


def clear_button(key: str) -> None:
    """Offer to forget the pick under `key`."""
    forget = partial(st.session_state.pop, _place(key), None)
    st.button("Clear", f"clear {key}", on_click=forget, type="tertiary", icon=":material/close:")


def show_texts(lines: Sequence[int], *columns: Sequence[str]) -> None:
    """Show numbered rows in a box that scrolls. The cells are HTML."""
    rows = (
        f"<tr><th>{line:,}</th>" + "".join(f'<td dir="auto">{cell}</td>' for cell in cells) + "</tr>"
        for line, *cells in zip(lines, *columns, strict=True)
    )
    st.html(f'<div class="pairs" tabindex="0"><table class="segments">{"".join(rows)}</table></div>')


def _pairs(study: Study, split: str, rows: np.ndarray) -> pd.DataFrame:
    sides = {side: texts(study, split, side, rows) for side in ("source", "target")}
    return pd.DataFrame({"line": line_numbers(study, split, rows), **sides})


def show_sentences(study: Study, split: str, rows: np.ndarray, key: str, system: str | None = None) -> None:
    """List these rows of a split. Test sentences come with their matches and outputs."""
    if split == "test" and study.corpus.has_references:
        run(study.scores, ["chrf"])
        view = View.resolve(study, system=system)
        names = [view.system, view.tm] if study.systems else [view.tm]
        browse(view, f"{key} list", names, study.lines[rows].tolist())
        return
    shown = _pairs(study, split, rows[:MOST_LISTED])
    show_texts(
        shown["line"].tolist(), *(shown[side].map(html.escape).tolist() for side in ("source", "target"))
    )
    with st.container(horizontal=True):
        st.caption(f"{len(shown):,} of {len(rows):,} pairs, by their line in {split}.")
        ui.download_sentences(partial(_pairs, study, split, rows), f"{split}-sentences")
