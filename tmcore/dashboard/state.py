"""Which study a tab shows. Studies live on the server, under their visitor; the address names one."""

import copy
import secrets
import threading
from collections import OrderedDict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import streamlit as st

from tmcore.dashboard.notes import own_annotations
from tmcore.dashboard.visitors import visitor_id
from tmcore.errors import InputError
from tmcore.locations import SAMPLE_FOLDER, SAMPLES
from tmcore.study import Study

KEPT_PER_VISITOR, KEPT_IN_ALL = 8, 64
_START = "start"
_VIEW_KEYS = ("system", "against", "tm", "metric", "line", "by")  # these belong to one study


@dataclass
class Launch:
    """What the server was started on."""

    folder: Path
    study: Study | None = None
    cache: bool = True


launch = Launch(Path.cwd().resolve())

_studies: OrderedDict[tuple[str, str], Study] = OrderedDict()
_lock = threading.RLock()


def served_folder() -> Path:
    """No file outside it may be read on a visitor's word."""
    return launch.folder


def check_model(name: str | None) -> None:
    """A model is a name on the Hugging Face hub, or a folder under the served one."""
    path = Path(name or "").expanduser()
    if name and (path.is_absolute() or path.exists()) and not path.resolve().is_relative_to(served_folder()):
        raise InputError("A model folder must lie under the folder that the dashboard was started on.")


@cache
def _sample(name: str) -> Study:
    return Study.load(SAMPLE_FOLDER / name, cache=launch.cache)


def _keep(name: str, study: Study) -> Study:
    """The visitor's copy shares all results with `study`, and none of another visitor's notes."""
    visitor, own = visitor_id(), copy.copy(study)
    own.annotations = own_annotations(study)
    with _lock:
        _studies[visitor, name] = own
        _studies.move_to_end((visitor, name))
        for oldest in [each for each in _studies if each[0] == visitor][:-KEPT_PER_VISITOR]:
            del _studies[oldest]
        while len(_studies) > KEPT_IN_ALL:
            _studies.popitem(last=False)
    return own


def current_study() -> Study:
    name = st.session_state.setdefault("open study", st.query_params.get("study", _START))
    with _lock:
        if study := _studies.get((visitor_id(), name)):
            _studies.move_to_end((visitor_id(), name))
            return study
    if name not in (_START, *SAMPLES):
        st.warning("The study in this address is not open in this browser. Load it on the Data page.")
        st.session_state["open study"] = _START
        return current_study()
    return _keep(name, _sample(name) if name in SAMPLES else launch.study or _sample(SAMPLES[0]))


def shown_name() -> str:
    return st.session_state["open study"]


def keep_in_address() -> None:
    if (name := shown_name()) == _START:
        st.query_params.pop("study", None)
    elif st.query_params.get("study") != name:
        st.query_params["study"] = name


def switch_to(name: str) -> None:
    st.session_state["open study"] = name
    for key in _VIEW_KEYS:
        st.session_state.pop(key, None)


def open_study(study: Study, replace: bool = False) -> None:
    """Show `study` in this tab from the next run on. A corrected one replaces the study that is shown."""
    is_own = shown_name() not in (_START, *SAMPLES)
    name = shown_name() if replace and is_own else secrets.token_urlsafe(6)
    _keep(name, study)
    switch_to(name)


def open_saved(study: Study) -> None:
    """A saved study's settings are a visitor's word too, so a model that is out of bounds is dropped."""
    try:
        check_model(study.settings.bertscore_model)
    except InputError:
        study = study.with_settings(bertscore_model=None)
    open_study(study)


def open_studies() -> dict[str, Study]:
    """This visitor's, in a steady order."""
    with _lock:
        own = {name: study for (visitor, name), study in _studies.items() if visitor == visitor_id()}
    return dict(sorted(own.items(), key=lambda item: (item[1].corpus.name, item[0])))


def titles(studies: dict[str, Study]) -> dict[str, str]:
    """Their names, numbered only where two are alike."""
    names = [study.corpus.name for study in studies.values()]
    return {
        key: name if names.count(name) == 1 else f"{name} ({names[: at + 1].count(name)})"
        for at, (key, name) in enumerate(zip(studies, names, strict=True))
    }


def change_settings(**changes: object) -> None:
    _keep(shown_name(), current_study().with_settings(**changes))
