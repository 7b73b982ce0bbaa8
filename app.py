"""The TM Lens dashboard. Start it with `tmlens` or `streamlit run app.py`."""

import streamlit as st

from tmcore.dashboard.navigation import show_page
from tmcore.dashboard.visitors import MIDDLEWARE


def main() -> None:
    show_page()


# Unlike a plain script, st.App also runs `main` when a visit starts at a deep link.
app = st.App(main, middleware=MIDDLEWARE)
