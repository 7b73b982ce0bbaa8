"""The frame around every page: the list of pages, the open study and its settings."""

import streamlit as st

from tmcore.dashboard import state
from tmcore.dashboard.settings import settings_form
from tmcore.dashboard.widgets import showing_errors, text
from tmcore.locations import APP_FOLDER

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
</style>"""


def show_page() -> None:
    st.set_page_config(page_title="TM Lens", layout="wide")
    pages = [
        st.Page(APP_FOLDER / "pages" / f"{name}.py", title=name.capitalize(), default=name == HOME)
        for name in PAGES
    ]
    page = st.navigation(pages, expanded=True)
    st.html(_STYLE)
    with showing_errors():
        with st.container():
            study = state.current_study()
        state.keep_in_address()
        corpus = study.corpus
        with st.sidebar:
            st.subheader(text(corpus.name), anchor=False)
            sizes = " · ".join(f"{name} {len(pairs):,}" for name, pairs in corpus.splits.items())
            st.caption(f"{text(corpus.source_lang)} to {text(corpus.target_lang)}  \n{sizes}")
            st.caption(text(corpus.description))
            settings_form(study)
        page.run()
