"""What holds a page together: its header, tabs, folds and empty states."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tmcore.dashboard import picks, state
from tmcore.dashboard.jobs import run
from tmcore.dashboard.prefetch import prefetch
from tmcore.errors import MissingExtraError, MissingInput, TMLensError
from tmcore.report.tables import escape_markdown as text
from tmcore.study import Study


@contextmanager
def showing_errors() -> Iterator[None]:
    try:
        yield
    except MissingExtraError as error:
        st.info(text(str(error)))
    except MissingInput as error:
        st.info(f"{text(str(error))} You can add files on the Data page.")
    except TMLensError as error:
        st.error(text(str(error)))


def page_header(title: str, question: str) -> None:
    picks.listen()
    with st.container(horizontal=True, key="page-header"):
        st.title(title, anchor=False, width="content")
        st.caption(question, width="content")


def searched_study() -> Study:
    """The open study, once its searches are done."""
    study = state.current_study()
    run(study.scores, ["chrf"])
    prefetch(study)
    return study


def require(condition: object, what_to_add: str) -> None:
    """The empty state of a page."""
    if not condition:
        st.info(f"{what_to_add} You can add files on the Data page.")
        st.stop()


def require_scores(study: Study, metric: str) -> None:
    """Score everything under `metric`, and stop with the reason where that cannot be trusted."""
    run(study.scores, [metric])
    if metric in study.withheld:
        st.warning(text(f"{study.label(metric)} is withheld. {study.withheld[metric]}"))
        st.stop()


def scroll_to(key: str, cause: object, block: str = "start") -> None:
    """Bring the container with this key into view, once for each new `cause`."""
    script = (
        f'/* {id(cause)} */ document.querySelector(".st-key-{key}").scrollIntoView({{block: "{block}"}});'
    )
    st.html(f'<script class="unseen">{script}</script>', unsafe_allow_javascript=True)


def unfolded(label: str, key: str) -> DeltaGenerator | None:
    """Show a fold, and return it only if it is open, so that what it hides costs nothing."""
    fold = st.expander(label, key=f"fold {key}", on_change="rerun")
    return fold if fold.open else None


def open_tab(names: Sequence[str], key: str = "tab") -> tuple[str, Any]:
    """The name and container of the open tab. The others are not computed."""
    tabs = st.tabs(names, key=key, on_change="rerun", bind="query-params")
    return next(((name, tab) for name, tab in zip(names, tabs, strict=True) if tab.open), (names[0], tabs[0]))


def show_open_tab(tabs: Mapping[str, Callable[[], None]], key: str) -> None:
    """Offer these tabs by name, and call the function of the open one."""
    name, tab = open_tab(list(tabs), key)
    with tab, showing_errors():
        tabs[name]()
