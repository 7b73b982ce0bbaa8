from collections.abc import Sequence
from functools import partial

import streamlit as st

from tmcore.corpus.archive import SUFFIX
from tmcore.dashboard import notes, state
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.jobs import run
from tmcore.dashboard.judging import show_sending
from tmcore.dashboard.report_exports import file_name, show_exports, show_side_by_side
from tmcore.report.explorer import text_statement
from tmcore.report.page import report_bytes
from tmcore.report.sections import chosen_metrics
from tmcore.study import Study

ui.page_header("Report", "How do I hand these results to a collaborator, or put them in a paper?")
study = ui.searched_study()


def choose_metric() -> Sequence[str]:
    with st.columns(3)[0]:
        metric = ui.choose_metric(study)
    ui.require_scores(study, metric)
    return [metric]


def report() -> None:
    ui.answer(
        "One HTML file with the findings, figures and method. It needs only a browser, and works offline. "
        "Its reader can comment on any sentence, and send a small file back."
    )
    notes.title_box()
    notes.summary_box()
    added = choose_metric()
    kinds = {"With sentences": (False, "-report.html"), "Figures only": (True, "-figures.html")}
    for column, (kind, (figures_only, ending)) in zip(st.columns(2, border=True), kinds.items(), strict=True):
        column.markdown(f"**{kind}**")
        column.markdown(ui.text(text_statement(study, chosen_metrics(study, added)[0], figures_only)))
        column.download_button(
            "Download figures only" if figures_only else "Download the report",
            state.at_download(partial(report_bytes, metrics=added, figures_only=figures_only)),
            file_name(study, ending),
            "text/html",
            on_click="ignore",
            type="secondary" if figures_only else "primary",
        )


def exports() -> None:
    ui.answer("Tables and figures at a paper's column width, so that no number is retyped.")
    show_exports(study, choose_metric())


def save() -> None:
    ui.answer("One file with the inputs, settings, results, stars and notes. It reopens without a search.")
    st.markdown(
        "It holds **all of the text, train and dev included**. Open it on the Data page, or give it to any "
        "`tmlens` command."
    )
    if st.button("Save this study"):
        run(study.to_bytes)  # the long part, with progress; the download then takes the notes as they are
        name = file_name(study, SUFFIX)
        content = state.at_download(Study.to_bytes)
        st.download_button(ui.text(f"Download {name}"), content, name, on_click="ignore", type="primary")


def side_by_side() -> None:
    ui.answer("A column for each study, as in Table 4 of Knowles and Littell, with its verdicts.")
    show_side_by_side()


ui.show_open_tab(
    {
        "Report": report,
        "Blind comparisons": partial(show_sending, study),
        "Exports": exports,
        "Save": save,
        "Side by side": side_by_side,
    },
    "share",
)
