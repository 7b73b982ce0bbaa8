"""Widgets whose value is kept with the study, so that it outlasts page switches, reloads and restarts."""

import base64
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import streamlit as st

from tmcore.dashboard import state
from tmcore.dashboard import widgets as ui


def kept_value[T](name: str, default: T, is_valid: Callable[[Any], bool]) -> T:
    """The value kept under `name`. It may come from a file, so one that is not valid gives `default`."""
    value = state.kept(name, default)
    return value if is_valid(value) else default


def keeping(name: str, value: object) -> dict[str, Any]:
    """Keywords for a widget that shows `value`, and keeps any change under `name`."""
    key = f"kept {name}"
    st.session_state[key] = value
    return {"key": key, "on_change": lambda: state.keep(name, st.session_state[key])}


def kept_file(name: str) -> tuple[str, bytes] | None:
    """The name and content of the file that `file_box` keeps under `name`."""
    with suppress(TypeError, ValueError):  # there is none, or a saved study held something else
        file_name, content = state.kept(name)
        return str(file_name), base64.b64decode(content)
    return None


def file_box(name: str, label: str, megabytes: int) -> tuple[str, bytes] | None:
    """Offer to upload a file that is then kept under `name`, or to remove it. Return `kept_file(name)`."""
    key = f"upload of {name}"

    def keep_upload() -> None:
        if upload := st.session_state[key]:
            state.keep(name, [upload.name, base64.b64encode(upload.getvalue()).decode()])

    if file := kept_file(name):
        st.button(ui.text(f"Remove {file[0]}"), key=f"remove {name}", on_click=state.keep, args=[name, None])
    else:
        st.file_uploader(label, key=key, on_change=keep_upload, max_upload_size=megabytes)
    return file
