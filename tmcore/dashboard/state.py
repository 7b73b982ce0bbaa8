"""Which study a tab shows, and what pages may do with it. The studies themselves live in the workspace."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import streamlit as st

from tmcore.corpus import Corpus
from tmcore.corpus.benchmarks import Benchmark, find_benchmark
from tmcore.dashboard.gate import KEY_PARAMETER
from tmcore.dashboard.visitors import current_visit
from tmcore.errors import InputError
from tmcore.locations import SAMPLES
from tmcore.study import Study
from tmcore.workspace.stored_study import StoredStudy

_SHOWN = "shown study"
_VIEW_KEYS = ("system", "against", "tm", "metric", "line", "by", "from")  # these belong to one study


def served_folder() -> Path | None:
    """Return the folder outside which nothing is read on a visitor's word. A guest may have none."""
    return current_visit().folder


def is_allowed_model(name: str | None, folder: Path | None) -> bool:
    """A model is a name on the Hugging Face hub, or a folder under the served one."""
    path = Path(name or "").expanduser()
    if not (name and (path.is_absolute() or path.exists())):
        return True
    return folder is not None and path.resolve().is_relative_to(folder)


def check_model(name: str | None) -> None:
    if not is_allowed_model(name, served_folder()):
        raise InputError("A model folder must lie under the folder that the dashboard was started on.")


def studies() -> list[StoredStudy]:
    """List the visitor's studies, without loading any."""
    visit = current_visit()
    return list(filter(visit.may_open, visit.workspace.studies()))


def overview_studies() -> list[StoredStudy]:
    """List the directions of the shown study's benchmark, or else all studies outside benchmarks."""
    wanted = _benchmark_paths(shown())
    return [study for study in studies() if _benchmark_paths(study) == wanted]


def _benchmark_paths(study: StoredStudy) -> list[str]:
    record = study.readable_record
    return record.recipe.paths if record and record.benchmark else []


def benchmark() -> Benchmark | None:
    """Return the benchmark that the shown study is a direction of."""
    if not (paths := _benchmark_paths(shown())):
        return None
    return find_benchmark(Path(paths[0]), shown().record.recipe.root_folder)


def _find(id: str) -> StoredStudy | None:
    visit = current_visit()
    study = visit.workspace.find(id)
    return study if study and visit.may_open(study) else None


def _first_study() -> StoredStudy:
    visit = current_visit()
    for study in *visit.launched, visit.workspace.last_shown(), *studies():
        if study and _find(study.id):
            return study
    return visit.workspace.add_sample(SAMPLES[0])


def shown() -> StoredStudy:
    """Return the study that this tab shows: the one in its address, until the user switches."""
    wanted = st.session_state.get(_SHOWN) or st.query_params.get("study", "")
    study = _find(wanted)
    if not study and wanted in SAMPLES and _SHOWN not in st.session_state:
        study = current_visit().workspace.add_sample(wanted)
    if not study:
        study = _first_study()
        if wanted:
            st.toast("That study is not in your workspace, so another is shown.", duration="long")
    if st.session_state.get(_SHOWN) != study.id:
        st.session_state[_SHOWN] = study.id
        study.workspace.set_last_shown(study)
    return study


def shown_name() -> str:
    """Return the shown study's id, which is stable and fit for the keys of widgets."""
    return shown().id


def current_study() -> Study:
    """Return the shown study. It is the same object until its files or settings change."""
    return shown().open()


def keep_in_address() -> None:
    """Name the study in the address, and take the key out, so that the address is safe to show."""
    if KEY_PARAMETER in st.query_params:
        del st.query_params[KEY_PARAMETER]
    if st.query_params.get("study") != shown_name():
        st.query_params["study"] = shown_name()


def switch_to(id: str, **choices: object) -> None:
    """Show another study from the next run on. Keywords preset the choices that pages share."""
    st.session_state[_SHOWN] = id
    if study := _find(id):
        study.workspace.set_last_shown(study)
    for key in _VIEW_KEYS:
        st.session_state.pop(key, None)
    st.session_state.update(choices)


def delete(chosen: list[StoredStudy]) -> None:
    was_shown = shown() in chosen
    for study in chosen:
        study.workspace.delete(study)
    if was_shown:
        switch_to(_first_study().id)


def add_study(corpus: Corpus, name: str) -> None:
    """Store a corpus as a new study, with the shown one's settings and notes, and switch to it."""
    study = current_study()
    annotations = study.annotations.moved(shown().corpus.test, corpus.test)
    switch_to(
        current_visit().workspace.add_corpus(replace(corpus, name=name), study.settings, annotations).id
    )


def change_settings(**changes: Any) -> None:
    """Store settings for the shown study. The directions of a benchmark all get them."""
    current_study().with_settings(**changes)  # refuses what this study cannot be scored with
    for study in overview_studies() if shown().benchmark else [shown()]:
        study.change_settings(**changes)


def kept(name: str, default: Any = None) -> Any:
    """Return what `keep` stored with the shown study. It may have come from someone's saved study."""
    return current_study().annotations.kept.get(name, default)


def keep(name: str, value: object) -> None:
    """Store a small JSON value with the shown study, in the workspace and in its saved file."""
    if kept(name) != value:
        with shown().editing_notes() as annotations:
            annotations.kept[name] = value


def at_download[T](make: Callable[[Study], T]) -> Callable[[], T]:
    """Wrap `make` for a download button, so that it gets the study as it is at the click."""
    study = shown()
    return lambda: make(study.open())
