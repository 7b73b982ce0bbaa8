"""The TM Lens dashboard. Start it with `tmlens` or `streamlit run app.py`."""

import sys

import streamlit as st

from tmcore.dashboard.navigation import show_page
from tmcore.dashboard.server import Launch, Server

server = Server(Launch.from_arguments(sys.argv))


def main() -> None:
    show_page(server.visit(st.context.cookies))


# Unlike a plain script, st.App also runs `main` when a visit starts at a deep link.
app = st.App(main, middleware=server.middleware, lifespan=server.lifespan)
