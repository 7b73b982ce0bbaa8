"""The tabs about the test set's matches: how close they are, where they mislead, and which are leaks."""

import html

import pandas as pd
import streamlit as st

from tmcore.analysis.leakage import NEAR
from tmcore.analysis.memories import SIDES
from tmcore.analysis.view import View
from tmcore.catalogue import leaks, mismatch
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.mismatch.lists import MOST_LISTED, show_texts
from tmcore.dashboard.workbench import browse
from tmcore.study import Study

_MEND = "You can drop the leaking pairs, or split the data anew, under “Mend the data” on the Data page."


def show_matches(study: Study) -> None:
    for column, side in zip(st.columns(2), SIDES, strict=True):
        with column:
            result = ui.result_of(mismatch.match_distribution, study, side=side)
            ui.show_figure(result.figure(), caption=result.caption, name=f"match-distribution-{side}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.subheader("Would a larger memory help?", anchor=False)
        with st.container(width=200):
            metric = ui.choose_view(study).metric
    ui.show_result(ui.result_of(mismatch.size_curve, study, metric=metric), "size-curve")
    st.subheader("What does a threshold on the match score leave?", anchor=False)
    for column, measure in zip(st.columns(2), ("percent", "score"), strict=True):
        with column:
            result = ui.result_of(mismatch.coverage, study, metric=metric, column=measure)
            ui.show_figure(result.figure(), caption=result.caption, name=f"coverage-{measure}")


def show_misleading(study: Study) -> None:
    result = ui.result_of(mismatch.false_friends, study)
    ui.remarks(f"{result.answer} {result.caption}")
    if len(result.table):
        browse(View.resolve(study), "misleading", ["TM (dev)", "TM (train)"], result.table["line"].tolist())


def show_leakage(study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        answers = st.container(width="stretch")
        label = "Near duplicate from a chrF of"
        near = st.slider(label, 50, 100, int(NEAR), key="near", bind="query-params", width=240)
    for analysis in leaks.leaks, mismatch.dev_leaks:
        if not analysis.applies_to(study):
            continue
        result = ui.result_of(analysis, study, near=near)
        if result.table.empty:
            answers.markdown(ui.text(result.answer))
        elif study.corpus.has_references:
            answers.markdown(f"{ui.text(result.answer)} {_MEND}")
            _show_leaked_lines(study, result.table, near)
        else:
            st.markdown(f"{ui.text(result.answer)} {_MEND}")
            _show_leaked_sources(result.table, analysis.name)


def _show_leaked_lines(study: Study, table: pd.DataFrame, near: float) -> None:
    if fold := ui.unfolded("Scores with and without them", "without leaks"):
        with fold:
            with st.container(width=200):
                metric = ui.choose_view(study).metric
            result = ui.result_of(leaks.scores_without_leaks, study, metric=metric, near=near)
            ui.show_result(result, "without-leaks")
            ui.download_table(table, "leaks")
    largest_memory = list(study.tms)[-1]
    view = View.resolve(study, tm=largest_memory)
    closest_first = table.sort_values("similarity", ascending=False, kind="stable")["line"].tolist()
    places = table["split"] + " line " + table["found at line"].astype(str)
    browse(view, "leaks", [largest_memory], closest_first, table[["line", "kind"]].assign(found=places))


def _show_leaked_sources(table: pd.DataFrame, name: str) -> None:
    """Without references there is nothing to score, so each source stands beside the one that it repeats."""
    shown = table.head(MOST_LISTED)
    places = zip(shown["found source"], shown["file"], shown["found at line"], strict=True)
    found = [
        html.escape(text) + f"<br><small>{html.escape(file)}, line {at:,}</small>"
        for text, file, at in places
    ]
    show_texts(shown["line"].tolist(), shown["source"].map(html.escape).tolist(), found)
    ui.download_table(table, name)
