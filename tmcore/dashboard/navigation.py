"""The frame around every page: the list of pages, the shown study and its settings."""

from functools import partial
from pathlib import Path

import streamlit as st

from tmcore.dashboard import state, visitors
from tmcore.dashboard.server import Visit
from tmcore.dashboard.settings import settings_form
from tmcore.dashboard.widgets import showing_errors, text
from tmcore.errors import InputError
from tmcore.locations import APP_FOLDER
from tmcore.study import Settings, Study
from tmcore.workspace.stored_study import StoredStudy

SECTIONS = {
    "Study": ["overview", "data", "report"],
    "Against the memory": ["baselines", "mismatch", "sentences", "systems", "lengths"],
    "Training with matches": ["enrichment", "schemes"],
}
PAGES = [name for names in SECTIONS.values() for name in names if name != "overview"]  # always listed
_WITHOUT_A_STUDY = ("overview", "data")  # these pages say themselves what is wrong with the files
_WITHOUT_A_TEST_SET = ("overview", "data", "mismatch")

_STYLE = Path(__file__).with_name("style.css")


def _pages(shown: StoredStudy) -> dict[str, st.Page]:
    has_overview = len(state.overview_studies()) > 1
    names = ["overview", *PAGES] if has_overview else PAGES
    home = "overview" if shown.benchmark and has_overview else "baselines"
    return {
        name: st.Page(APP_FOLDER / "pages" / f"{name}.py", title=name.capitalize(), default=name == home)
        for name in names
    }


def _offer_other_studies(shown: StoredStudy) -> None:
    names = {study.id: study.name for study in state.studies() if study != shown}

    def switch() -> None:
        state.switch_to(st.session_state["other study"])
        st.session_state["other study"] = None

    if names:
        label = "Switch study"
        st.selectbox(
            label,
            names,
            None,
            names.__getitem__,
            key="other study",
            on_change=switch,
            placeholder=label,
            label_visibility="collapsed",
        )


def _describe(shown: StoredStudy, study: Study) -> None:
    corpus, opened = study.corpus, shown.opened()
    sizes = " · ".join(f"{name}&nbsp;{len(pairs):,}" for name, pairs in corpus.splits.items())
    lines = [f"{text(corpus.source_lang)} to {text(corpus.target_lang)}", sizes]
    if opened.loaded.saved and study.annotations != opened.saved_annotations:
        lines.append("**Its notes have changed here since its file was saved.**")
    st.caption("  \n".join(lines))


def _show_sidebar(shown: StoredStudy, study: Study | None) -> None:
    st.subheader(text(shown.name), anchor=False)
    if study:
        _describe(shown, study)
    with st.container():
        _offer_other_studies(shown)
    if study:
        settings_form(study)
        hint = " Start a study of your own on the Data page." if shown.record.recipe.sample else ""
        st.caption(text(study.corpus.description + hint))
    elif (record := shown.readable_record) and (record.settings or record.options):
        # The settings may be the cause, and their form needs a study.
        st.button("Reset the settings", on_click=partial(shown.change_settings, **vars(Settings())))
    if visitors.current_visit().is_guest:
        st.caption("You are a guest. Your studies and notes are kept on this server, for this browser.")


def _empty_state(title: str, reason: str, data_page: st.Page) -> None:
    st.title(title, anchor=False)
    st.info(text(reason))
    st.page_link(data_page, label="Go to the Data page", icon=":material/arrow_forward:")


def show_page(visit: Visit) -> None:
    st.set_page_config(page_title="TM Lens", layout="wide", initial_sidebar_state=250)
    visitors.begin_run(visit)
    shown = state.shown()
    pages = _pages(shown)
    sections = {title: [pages[name] for name in names if name in pages] for title, names in SECTIONS.items()}
    page = st.navigation(sections, expanded=True)
    name = page.title.lower()
    st.html(_STYLE)
    state.keep_in_address()

    study, problem = None, ""
    with st.container():
        try:
            with st.spinner("Reading the files…"):
                study = shown.open()
            for warning in shown.warnings():
                st.warning(text(warning))
        except (InputError, OSError) as error:
            problem = f"{shown.name} cannot be shown yet. {error}"
    with st.sidebar:
        _show_sidebar(shown, study)

    if not study and name not in _WITHOUT_A_STUDY:
        _empty_state(page.title, problem, pages["data"])
    elif study and not study.corpus.has_test and name not in _WITHOUT_A_TEST_SET:
        reason = "This study has no test set yet. Until it does, Mismatch compares dev with train."
        _empty_state(page.title, reason, pages["data"])
    else:
        with showing_errors():
            page.run()
