"""The Report page's blind comparisons, in the three forms in which they can be sent."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from tmcore.analysis.judging.drawing import compared_names, describe_draw
from tmcore.analysis.needs import RIVAL, SYSTEM, require
from tmcore.analysis.view import View
from tmcore.dashboard import state
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.jobs import run
from tmcore.dashboard.report_exports import file_name
from tmcore.report.judging import comparisons_page, comparisons_sheet
from tmcore.report.judging.words import ENGLISH, KEPT, kept_words, words_for
from tmcore.report.page import report_bytes
from tmcore.study import Study

_USUAL_COUNT = 50


def _keep_word(name: str, key: str) -> None:
    words = kept_words(state.current_study()) | {name: st.session_state[key].strip()}
    state.keep(KEPT, {name: word for name, word in words.items() if word})


def _show_words(study: Study) -> None:
    kept = kept_words(study)
    with st.expander("Ask in another language"):
        st.caption("Type the words that your collaborator should see. They are kept with the study.")
        columns = st.columns(2)
        for at, (name, english) in enumerate(ENGLISH.items()):
            key = f"word {name} {state.shown_name()}"
            label = "The language's code, such as fr" if name == "language" else english
            columns[at % 2].text_input(
                label, kept.get(name, ""), key=key, on_change=_keep_word, args=[name, key]
            )


def _choose_pair(view: View) -> list[str]:
    study, (system, rival) = view.study, compared_names(view)
    first = ui.choose("System", view.ranked_systems, "system", system)
    others = [name for name in [*study.tms, *view.ranked_systems] if name != first]
    return [first, ui.choose("Against", others, "against", rival)]


def _offer(heading: str, holds: str, label: str, name: str, make: Callable[[Study], bytes]) -> None:
    st.markdown(f"**{heading}**")
    st.download_button(label, state.at_download(make), name, on_click="ignore")
    st.caption(holds)


def show_sending(study: Study) -> None:
    ui.answer(
        "Ask someone who knows the language which of two unnamed translations they would rather start from. "
        "Drop the file that they send back on the Data page."
    )
    require(study, SYSTEM, RIVAL)
    with st.container(horizontal=True):
        count = st.number_input("Sentences", 1, None, _USUAL_COUNT, 10, key="judge", bind="query-params")
        between = _choose_pair(View.resolve(study))
    offers = st.container()
    _show_words(study)
    with offers, ui.showing_errors():
        words_for(study)  # a download could not show why it fails
        drawn = run(describe_draw, View.resolve(study), count, between)
        st.markdown(ui.text(f"{drawn} The sentences are drawn evenly across match scores."))
        page, sheet, report = st.columns(3, border=True)
        with page:
            holds = "A small file for a laptop or a phone, with no scores, references or names of systems."
            make = partial(comparisons_page, count=count, between=between)
            _offer("A page of its own", holds, "Download the page", file_name(study, "-judge.html"), make)
        with sheet:
            holds = "The same sentences, with a column for the answers and a cell for the name."
            make = partial(comparisons_sheet, count=count, between=between)
            _offer("A spreadsheet", holds, "Download the spreadsheet", file_name(study, "-judge.xlsx"), make)
        with report:
            holds = "With all test sentences and scores, so a curious reader can find out which is which."
            make = partial(report_bytes, judge=count, between=between)
            _offer("In the report", holds, "Download the report", file_name(study, "-report.html"), make)
