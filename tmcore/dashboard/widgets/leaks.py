"""Tells a page's reader of a large leak, and offers to leave it out."""

import streamlit as st

from tmcore.analysis.headline.leaks import LARGE
from tmcore.analysis.leakage import leak_share
from tmcore.corpus.model import counted
from tmcore.dashboard import state
from tmcore.dashboard.jobs import run
from tmcore.dashboard.widgets.frame import showing_errors
from tmcore.dashboard.widgets.prose import remarks
from tmcore.study import Study


def show_leak_notice(study: Study) -> None:
    """Say if the page's scores include many leaked lines, or leave any out. A button changes that."""
    place = st.container()  # always there, so that what follows keeps its place
    if left_out := len(study.whole.lines) - len(study.lines):
        said, label = f"This page leaves out {counted(left_out, 'leaked test line')}.", "Put them back"
    elif (share := run(leak_share, study)) >= LARGE:
        said = f"This page’s scores include the {share:.0%} of test lines that leak, which flatters the TM."
        label = "Leave them out"
    else:
        return
    with place.container(horizontal=True, vertical_alignment="center", key="leak-notice"):
        remarks(said)
        if st.button(label, type="tertiary", help="This changes a setting, so it holds on every page."):
            with showing_errors():
                state.change_settings(without_leaks=not left_out)
                st.rerun()
