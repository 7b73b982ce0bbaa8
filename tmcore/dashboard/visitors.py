"""Who is looking at this tab."""

import streamlit as st

from tmcore.dashboard.server import Visit

_VISIT = "visit"


def begin_run(visit: Visit) -> None:
    st.session_state[_VISIT] = visit


def current_visit() -> Visit:
    return st.session_state[_VISIT]


def visitor_id() -> str:
    """The same for all tabs of one workspace."""
    return current_visit().visitor
