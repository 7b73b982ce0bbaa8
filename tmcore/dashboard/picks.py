"""Clicks and outlines, in figures and in our own HTML, as events that a page takes once.

Streamlit's own selections are state instead. They are lost when a figure changes, ignore a second click on
the same thing, and allow either clicks or boxes at a time.
"""

import html
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import streamlit as st

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
_WAITING = "waiting pick"


@dataclass(frozen=True)
class Pick:
    key: str
    value: Any  # a clicked mark's `customdata`, or the value given to `attribute`
    outline: list[list[float]] | None  # the xs and ys of a lasso, or of a box's opposite corners


def listen() -> None:
    """Pass picks on from the browser. A page does this once."""
    component = st.components.v2.component("tmlens_picks", js=_SCRIPT)
    if picked := component(key="picks", on_pick_change=lambda: None).pick:
        st.session_state[_WAITING] = Pick(**picked)


def take(key: str) -> Pick | None:
    """Return what was just picked under `key`. Later calls return None."""
    waiting = st.session_state.get(_WAITING)
    return st.session_state.pop(_WAITING) if waiting and waiting.key == key else None


def attribute(key: str, value: object) -> str:
    """Return the HTML attributes with which a click, or Enter, on an element picks `value`."""
    return f'tabindex="0" data-pick="{html.escape(json.dumps([key, value]))}"'
