"""Widgets whose value is kept with the study, so that it outlasts page switches, reloads and restarts."""

from collections.abc import Callable
from typing import Any, TypeVar

import streamlit as st

from tmcore.dashboard import state

T = TypeVar("T")


def kept_value(name: str, default: T, is_valid: Callable[[Any], bool]) -> T:
    """The value kept under `name`. It may come from a file, so one that is not valid gives `default`."""
    value = state.kept(name, default)
    return value if is_valid(value) else default


def keeping(name: str, value: object) -> dict[str, Any]:
    """Keywords for a widget that shows `value`, and keeps any change under `name`."""
    key = f"kept {name}"
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: state.keep(name, st.session_state[key])}
