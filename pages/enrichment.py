import unicodedata
from functools import partial

import streamlit as st

from tmcore.dashboard import state
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.enrichment.controls import choose_coverage, choose_scheme, configured_enricher
from tmcore.dashboard.enrichment.view import example, show_cover, show_matches, statistics
from tmcore.dashboard.jobs import run
from tmcore.enrichment.export import zip_schemes

ui.page_header("Enrichment", "Which matches would an NMT model be given with a sentence, and why those?")
study = state.current_study()
corpus = study.corpus
ui.require(corpus.train, "Enrichment retrieves its matches from a train split.")

lead = st.container()
with st.container(horizontal=True, vertical_alignment="bottom"):
    line = st.number_input("Test line", 1, len(corpus.test), key="line", bind="query-params", width=130)
    typed = st.text_input(f"Or type a sentence in {ui.text(corpus.source_lang)}", max_chars=2000).strip()
    coverage = choose_coverage()
    enricher = configured_enricher(study)
figure = st.container()
heading = st.container()
scheme = choose_scheme(coverage)
heading.subheader(f"Model input under scheme {scheme.number}", anchor=False)

with figure:
    shown = run(
        example, enricher, scheme.number, line, unicodedata.normalize("NFC", typed) if corpus.nfc else typed
    )
    with st.container(border=True):
        show_cover(shown)
        show_matches(shown)
with lead:
    ui.answer(shown.summary)

st.code(shown.line, language=None, wrap_lines=True)
with st.container(horizontal=True, vertical_alignment="center"):
    st.download_button(
        f"Download {', '.join(corpus.splits)}",
        partial(zip_schemes, enricher, [scheme]),
        f"{scheme.name}.zip",
        "application/zip",
        on_click="ignore",
    )
    st.caption(
        "Line-aligned files for any NMT toolkit. `tmlens enrich STUDY --scheme all --out DIR` writes all 54."
    )

st.subheader("Matches for each test sentence", anchor=False)
ui.show_table(run(statistics, enricher, scheme.covers), "covers")
st.caption(
    "Wang and Lepage, who proposed this, retrieve about 5 formal and 2 to 3 semantic matches on Multi30k. "
    "Words and characters are the length of a sentence's matches together. Covered is the share of the test "
    "set's words that lie in a span."
)
