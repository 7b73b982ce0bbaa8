"""Long work runs beside the page: it shows progress, survives a click or a reload, and can be cancelled."""

import secrets
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, wait
from dataclasses import dataclass
from typing import Any

import streamlit as st

from tmcore import progress
from tmcore.dashboard.visitors import visitor_id
from tmcore.report.tables import escape_markdown

_QUIET_SECONDS = 0.5  # quicker work shows no bar
_POLL_SECONDS = 0.1


class _Job:
    def __init__(self, work: Callable[[], Any]) -> None:
        self.future: Future[Any] = Future()
        self.task, self.share, self.is_cancelled = "Working", 0.0, False
        self.button_key = f"cancel {secrets.token_hex(8)}"
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    def _run(self, work: Callable[[], Any]) -> None:
        try:
            with progress.listening(self._listen):
                self.future.set_result(work())
        except BaseException as error:
            self.future.set_exception(error)

    def _listen(self, task: str, done: int, total: int) -> None:
        if self.is_cancelled:
            raise CancelledError
        self.task, self.share = task, min(1.0, done / max(total, 1))

    def cancel(self) -> None:
        self.is_cancelled = True


@dataclass(frozen=True)
class _Call:
    """Who asked for what. It holds the arguments themselves, which compare by value or by identity."""

    visitor: str
    function: tuple[str, str, object]  # a page defines its functions anew on each run, so they go by name
    arguments: tuple[object, ...]


_jobs: dict[_Call, _Job] = {}


def _forget(key: _Call) -> None:
    _jobs.pop(key, None)


class _Itself:
    """Lets any object, such as a DataFrame, be part of a key."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Itself) and other.value is self.value

    def __hash__(self) -> int:
        return hash(type(self.value))


def _hashable(value: object) -> object:
    if isinstance(value, list | tuple):
        return tuple(map(_hashable, value))
    try:
        hash(value)
    except TypeError:
        return _Itself(value)
    return value


def run[**P, T](function: Callable[P, T], *arguments: P.args, **keywords: P.kwargs) -> T:
    """`function(...)`, off the page's thread, so it must not call streamlit.

    A rerun with the same function, plain values and objects joins the job that is under way.
    """
    name = function.__module__, function.__qualname__, _hashable(getattr(function, "__self__", None))
    key = _Call(visitor_id(), name, (_hashable(arguments), _hashable(sorted(keywords.items()))))
    if key not in _jobs:
        for other, job in list(_jobs.items()):
            if other.visitor == key.visitor and job.future.done() and not job.is_cancelled:
                _forget(other)
    job = _jobs.get(key) or _jobs.setdefault(key, _Job(lambda: function(*arguments, **keywords)))
    place = st.empty()  # always there, so that what follows keeps its place and its selection
    if not job.is_cancelled and not wait([job.future], _QUIET_SECONDS).done:
        with place.container():
            bar = st.progress(0.0)
            st.button("Cancel", key=job.button_key, on_click=job.cancel)
        while not wait([job.future], _POLL_SECONDS).done and not job.is_cancelled:
            bar.progress(job.share, f"{escape_markdown(job.task)}…")
        place.empty()
    if job.is_cancelled:
        with place.container():
            st.info("Cancelled. What had finished is kept.")
            st.button("Start again", on_click=_forget, args=[key])
        st.stop()
    _forget(key)
    return job.future.result()
