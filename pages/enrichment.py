import unicodedata
from functools import partial

import streamlit as st

from tmcore.dashboard import state
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.enrichment.choice import choose_scheme
from tmcore.dashboard.enrichment.matches import example, example_line, show_cover, show_matches, statistics
from tmcore.dashboard.enrichment.model_input import show_model_input
from tmcore.dashboard.enrichment.retrieval import retrieval_settings_box, study_enricher
from tmcore.dashboard.jobs import run
from tmcore.enrichment.export import zip_schemes
from tmcore.enrichment.references import lines_with_their_reference, reference_warning

ui.page_header("Enrichment", "Which matches would an NMT model be given with a sentence, and why those?")
corpus = state.shown().corpus
ui.require(corpus.train, "Enrichment retrieves its matches from a train split.")

lead = st.container()
with st.container(horizontal=True, vertical_alignment="bottom"):
    line_box = st.container(width=130)
    typed = st.text_input(f"Or type a sentence in {ui.text(corpus.source_lang)}", max_chars=2000).strip()
    retrieval_settings_box()
if corpus.nfc:
    typed = unicodedata.normalize("NFC", typed)
scheme = choose_scheme()

enricher = study_enricher()
first = run(example_line, enricher) + 1
line = line_box.number_input(
    "Test line", 1, len(corpus.test), first, key="line", bind="query-params", disabled=bool(typed)
)
shown = run(example, enricher, scheme.number, line, typed)
with lead:
    ui.answer(shown.summary)
    if leaked := run(lines_with_their_reference, enricher, [scheme]):
        st.warning(reference_warning(leaked))
with st.container(border=True):
    show_cover(shown)
    show_matches(shown)

st.subheader(f"What the model reads under scheme {scheme.number}", anchor=False)
show_model_input(shown.line)
with st.expander("The same as one line of the file, with its tags"):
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
    "Mean, median and mode count a sentence's matches. Wang and Lepage, who proposed this, retrieve about 5 "
    "formal and 2 to 3 semantic ones on Multi30k. Words and characters give the length of a sentence's "
    "matches together. Covered is the share of the test set's words that some match covers."
)
