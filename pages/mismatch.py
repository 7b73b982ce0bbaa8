import streamlit as st

from tmcore.analysis.leakage import NEAR
from tmcore.analysis.memories import SIDES
from tmcore.analysis.needs import MEMORY, require
from tmcore.analysis.vocabulary import UNITS
from tmcore.catalogue import leaks, mismatch
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.jobs import run
from tmcore.dashboard.workbench import browse

ui.page_header("Mismatch", "Do train, dev and test belong together?")
study = ui.searched_study()
require(study, MEMORY)
ui.answer(run(mismatch.data_match, study))


def evidence() -> None:
    st.subheader("Dev against an equal-sized sample of train", anchor=False)
    ui.show_result(ui.result_of(mismatch.control, study), "control")
    st.subheader("Two signs of mismatch in the TMs' scores", anchor=False)
    ui.show_result(ui.result_of(mismatch.signs, study), "signs")


def matches() -> None:
    for column, side in zip(st.columns(2), SIDES, strict=True):
        with column:
            ui.show_figure(ui.result_of(mismatch.match_distribution, study, side=side).figure())
    st.subheader("Quality against memory size", anchor=False)
    with st.columns(3)[0]:
        metric = ui.choose_view(study).metric
    ui.show_result(ui.result_of(mismatch.size_curve, study, metric=metric), "size-curve")
    st.subheader("Coverage and quality against the threshold", anchor=False)
    for column, measure in zip(st.columns(2), ("percent", "score"), strict=True):
        with column:
            ui.show_figure(ui.result_of(mismatch.coverage, study, metric=metric, column=measure).figure())


def differences() -> None:
    with st.container(horizontal=True):
        side = ui.choose("Side", SIDES, "side", "target")
        unit = ui.choose("Compare", list(UNITS), "items")
        memory = ui.choose("Test against", list(study.memories.splits), "split")
    result = ui.result_of(mismatch.differences, study, side=side, unit=unit, memory=memory)
    st.markdown(ui.text(result.answer))
    ui.show_result(result, "differences")
    st.subheader("Test words that a memory lacks", anchor=False)
    ui.show_table(ui.result_of(mismatch.unseen_words, study).table, "unseen-words")


def misleading() -> None:
    result = ui.result_of(mismatch.false_friends, study)
    st.markdown(result.answer)
    browse(study, result.table, "TM (all)", "chrf")


def leakage() -> None:
    with st.container(horizontal=True):
        near = st.slider("Near duplicate from a chrF of", 50, 100, int(NEAR), key="near", bind="query-params")
        metric = ui.choose_view(study).metric
    result = ui.result_of(leaks.leaks, study, near=near)
    st.markdown(ui.text(result.answer))
    if len(result.table):
        ui.show_result(
            ui.result_of(leaks.scores_without_leaks, study, metric=metric, near=near), "without-leaks"
        )
        browse(study, result.table, list(study.tms)[-1], metric)


views = {
    "Evidence": evidence,
    "Matches": matches,
    "What differs": differences,
    "Where train misleads": misleading,
}
if not mismatch.control.applies_to(study):
    del views["Evidence"], views["Where train misleads"]
views["Leakage"] = leakage
view, tab = ui.open_tab(list(views), "evidence")
with tab:
    views[view]()
