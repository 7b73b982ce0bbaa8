"""The sentences that a click or an outline chose. They stay chosen until they are cleared."""

from collections.abc import Sequence
from dataclasses import dataclass

import streamlit as st

from tmcore.analysis.view import View
from tmcore.dashboard import state


@dataclass(frozen=True, eq=False)
class Selection:
    description: str  # follows "245 sentences: "
    lines: Sequence[int] | None = None  # None stands for all
    names: Sequence[str] = ()  # the one or two to compare, if not the page's


def outputs_of(
    view: View, name: str, against: str = "", lines: Sequence[int] | None = None, description: str = ""
) -> Selection:
    """Select `name`'s outputs. By default a system is set against the TM, and a TM against a system."""
    study = view.study
    if not against and name in study.systems:
        against = view.tm if study.tms else next((each for each in view.ranked_systems if each != name), "")
    elif not against and study.systems:
        against = view.system
    names = [name, against] if against else [name]
    return Selection(description or " against ".join(names), lines, names)


def _place(key: str) -> str:
    """A selection belongs to one list of one study, as long as its files and settings stay."""
    study = state.shown()
    return f"selection {key} {study.id} {study.revision}"


def select(key: str, selection: Selection) -> None:
    st.session_state[_place(key)] = selection


def selected(key: str) -> Selection | None:
    return st.session_state.get(_place(key))


def clear_selection(key: str) -> None:
    st.session_state.pop(_place(key), None)
