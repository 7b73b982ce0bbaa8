"""The frame around every page: the list of pages, the open study and its settings."""

from pathlib import Path

import streamlit as st

from tmcore.dashboard import state
from tmcore.dashboard.settings import settings_form
from tmcore.dashboard.widgets import showing_errors, text
from tmcore.locations import APP_FOLDER, SAMPLE_FOLDER
from tmcore.study import Study

PAGES = [
    "data",
    "baselines",
    "mismatch",
    "sentences",
    "systems",
    "lengths",
    "enrichment",
    "schemes",
    "report",
]
HOME = "baselines"

_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding-top: 3rem; max-width: 1250px; }
h1 { font-size: 2rem !important; padding: .5rem 0 0 !important; }
h3 { font-size: 1.3rem !important; }
.answer { font-size: 1.15rem; line-height: 1.5; margin: 0; }
.segments { width: 100%; border-collapse: collapse; }
.segments th, .segments td { padding: .4rem .6rem; border-top: 1px solid #8883; vertical-align: top; }
.segments th { width: 13rem; font-weight: 600; text-align: start; overflow-wrap: anywhere; }
.segments th small { display: block; font-weight: 400; opacity: .7; }
.segments td { white-space: pre-wrap; overflow-wrap: anywhere; }
.segments td.score { width: 4rem; text-align: end; white-space: nowrap; font-variant-numeric: tabular-nums; }
mark { color: inherit; border-radius: 3px; }
mark.word { background: #E69F0038; }
mark.character { background: #56B4E955; border-bottom: 2px solid #0072B2; border-radius: 0; }
mark.gap { background: none; margin: 0 1px; border-inline-start: 3px solid #56B4E9; border-radius: 0; }
</style>"""


def _show_study(study: Study) -> None:
    corpus = study.corpus
    st.subheader(text(corpus.name), anchor=False)
    sizes = " · ".join(f"{name} {len(pairs):,}" for name, pairs in corpus.splits.items())
    st.caption(f"{text(corpus.source_lang)} to {text(corpus.target_lang)}  \n{sizes}")
    is_sample = any(Path(path).is_relative_to(SAMPLE_FOLDER) for path in corpus.read_from)
    st.caption(text(corpus.description) + " Load your own on the Data page." * is_sample)


def _offer_other_studies() -> None:
    titles = state.titles(state.open_studies())
    others = [name for name in titles if name != state.shown_name()]

    def switch() -> None:
        state.switch_to(st.session_state["other study"])
        st.session_state["other study"] = None

    if others:
        label = "Switch study"
        st.selectbox(
            label,
            others,
            None,
            titles.__getitem__,
            key="other study",
            on_change=switch,
            placeholder=label,
            label_visibility="collapsed",
        )


def show_page() -> None:
    st.set_page_config(page_title="TM Lens", layout="wide")
    pages = [
        st.Page(APP_FOLDER / "pages" / f"{name}.py", title=name.capitalize(), default=name == HOME)
        for name in PAGES
    ]
    page = st.navigation({"TM Lens": pages}, expanded=True)
    st.html(_STYLE)
    with showing_errors():
        with st.container():
            study = state.current_study()
        state.keep_in_address()
        with st.sidebar:
            _show_study(study)
            with st.container():
                _offer_other_studies()
            settings_form(study)
        page.run()
