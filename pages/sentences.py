from typing import Any

import streamlit as st

from tmcore.analysis.needs import MEMORY, TWO_SYSTEMS, require
from tmcore.analysis.view import View
from tmcore.catalogue import sentences
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.jobs import run
from tmcore.dashboard.judging import show_judgements
from tmcore.dashboard.workbench import Scatter, browse
from tmcore.dashboard.workbench.card import show_legend, show_matches
from tmcore.plots.sentences import arrow_points, gain_points

ui.page_header("Sentences", "Where would you rather have the memory’s match than the system’s output?")
study = ui.searched_study()
ui.show_leak_notice(study)


def against_the_tm() -> None:
    with st.container(horizontal=True):
        view = ui.choose_view(study)
        system = ui.choose_system(view) if study.systems else None
        tm = ui.choose_tm(view) if study.tms else None
    view = View.resolve(study, view.metric, system, tm)
    if system and tm:
        result = ui.result_of(sentences.gains, study, metric=view.metric, system=system, tm=tm)
        ui.answer(result.answer)
        browse(view, "sentences", [system, tm], scatter=Scatter(result, gain_points(view), "mt-minus-tm"))
        return
    with ui.showing_errors():
        require(study, *sentences.gains.needs)
    browse(view, "sentences", [name for name in (system, tm) if name])


def between_systems() -> None:
    require(study, TWO_SYSTEMS)
    with st.container(horizontal=True):
        view = ui.choose_view(study)
        view = View.resolve(study, view.metric, ui.choose_system(view))
        start = ui.choose_rival(view, "Arrows start at", "from", view.start, view.ranked_systems)
        tm = ui.choose_tm(view) if study.tms else None
    choices: dict[str, Any] = {"metric": view.metric, "system": view.system, "against": start, "tm": tm}
    result, view = ui.result_of(sentences.arrows, study, **choices), View.resolve(study, **choices)
    ui.answer(result.answer)
    browse(view, "sentences", [view.system, start], scatter=Scatter(result, arrow_points(view), "arrows"))


def look_up() -> None:
    require(study, MEMORY)
    st.caption(
        "Type or paste any sentence, to see the closest ones in train and dev with their translations."
    )
    label = f"A sentence in the source language ({ui.text(study.corpus.source_lang)})"
    if query := st.text_input(label, max_chars=10_000).strip():
        show_matches(study, query, run(study.lookup, query))
        show_legend("your sentence")


ui.show_open_tab(
    {
        "MT minus TM": against_the_tm,
        "From one system to another": between_systems,
        "Look up a sentence": look_up,
        "People’s judgement": lambda: show_judgements(study),
    },
    "view",
)
