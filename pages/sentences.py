import streamlit as st

from tmcore import plots
from tmcore.analysis import findings
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.jobs import run
from tmcore.dashboard.sentence_card import show_matches
from tmcore.dashboard.workbench import browse_lines

SCATTER, ARROWS, LOOK_UP = "MT minus TM", "From one system to another", "Look up a sentence"

ui.page_header(
    "Sentences", "On which sentences would you rather have the memory's match than the system's output?"
)
study = ui.searched_study()
ui.require(study.tms, "This page needs a memory: a train or a dev split.")
view, tab = ui.open_tab([SCATTER, ARROWS, LOOK_UP], "view")

with tab:
    if view == LOOK_UP:
        query = st.text_input(f"A sentence in {ui.text(study.corpus.source_lang)}", max_chars=10_000).strip()
        if query:
            show_matches(query, run(study.lookup, query))
        st.stop()

    lead = st.container()
    with st.container(horizontal=True):
        systems = [ui.choose_system(study)] if study.systems else []
        if view == ARROWS and len(study.systems) > 1:
            systems.append(
                ui.choose("Arrows start at", study.systems, "from", study.ranked(study.systems)[-1])
            )
        tm, metric = ui.choose_tm(study), ui.choose_metric(study)
    ui.require_scores(study, metric)

    lines: list[int] = []
    if view == SCATTER and systems:
        with lead:
            ui.answer(findings.share(study, systems[0], tm, metric))
        lines = ui.select_in_figure(plots.gains(study, systems[0], tm, metric), "gains")
    elif len(systems) == 2:
        with lead:
            ui.answer(findings.movement(study, systems[0], systems[1], metric))
        lines = ui.select_in_figure(plots.arrows(study, systems[0], systems[1], tm, metric), "arrows")
    else:
        st.info(f"Add {'an output' if view == SCATTER else 'two outputs'} on the Data page for this figure.")
    browse_lines(study, lines, systems, tm, metric)
