import streamlit as st

from tmcore.analysis.needs import MEMORY, require
from tmcore.catalogue import sentences
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.jobs import run
from tmcore.dashboard.sentence_card import show_matches
from tmcore.dashboard.workbench import browse_lines

SCATTER, ARROWS, LOOK_UP = "MT minus TM", "From one system to another", "Look up a sentence"

ui.page_header(
    "Sentences", "On which sentences would you rather have the memory's match than the system's output?"
)
study = ui.searched_study()
require(study, MEMORY)
shown, tab = ui.open_tab([SCATTER, ARROWS, LOOK_UP], "view")

with tab:
    if shown == LOOK_UP:
        query = st.text_input(f"A sentence in {ui.text(study.corpus.source_lang)}", max_chars=10_000).strip()
        if query:
            show_matches(query, run(study.lookup, query))
        st.stop()

    analysis = sentences.gains if shown == SCATTER else sentences.arrows
    lead = st.container()
    with st.container(horizontal=True):
        view = ui.choose_view(study)
        systems = [ui.choose_system(view)] if study.systems else []
        if shown == ARROWS and analysis.applies_to(study):
            systems.append(ui.choose("Arrows start at", study.systems, "from", view.start))
        tm = ui.choose_tm(view)

    lines: list[int] = []
    with ui.showing_errors():
        compared = dict(zip(["system", "against"], systems, strict=False))
        result = ui.result_of(analysis, study, metric=view.metric, tm=tm, **compared)
        with lead:
            ui.answer(result.answer)
        lines = ui.select_in_figure(result.figure(), analysis.name)
    browse_lines(study, lines, systems, tm, view.metric)
