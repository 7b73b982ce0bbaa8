import streamlit as st

from tmcore import plots
from tmcore.analysis import findings
from tmcore.analysis.leakage import NEAR
from tmcore.analysis.memories import SIDES
from tmcore.analysis.vocabulary import UNITS
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.jobs import run
from tmcore.dashboard.workbench import browse

ui.page_header("Mismatch", "Do train, dev and test belong together?")
study = ui.searched_study()
ui.require(study.tms, "This page needs a train or a dev split.")
ui.answer(run(findings.data_match, study))


def evidence() -> None:
    st.subheader("Dev against an equal-sized sample of train", anchor=False)
    ui.show_figure(run(plots.control, study))
    st.caption("If the splits came from one source, a test sentence would find as close a match in either.")
    ui.show_table(study.control(), "control")
    st.caption(
        "A gap is in mean chrF of the best match, and low and high bound its 95% interval. The last two rows "
        "ask whether test is further from train than dev is."
    )
    st.subheader("Two signs of mismatch in the TMs' scores", anchor=False)
    st.caption(
        "In matched data the larger memory wins, and adding train to dev does no harm. Differences in chrF."
    )
    ui.show_table(study.signs(), "signs")


def matches() -> None:
    for column, side in zip(st.columns(2), SIDES, strict=True):
        with column:
            ui.show_figure(plots.match_distribution(study, side))
    st.subheader("Quality against memory size", anchor=False)
    with st.columns(3)[0]:
        metric = ui.choose_metric(study)
    ui.require_scores(study, metric)
    ui.show_figure(run(plots.size_curve, study, metric))
    st.caption(
        "A dev set like train lies on train's curve. Far above it, more of the same train will not help."
    )
    st.subheader("Coverage and quality against the threshold", anchor=False)
    for column, measure in zip(st.columns(2), ("percent", "score"), strict=True):
        with column:
            ui.show_figure(run(plots.coverage, study, metric, measure))


def differences() -> None:
    with st.container(horizontal=True):
        side = ui.choose("Side", SIDES, "side", "target")
        unit = ui.choose("Compare", list(UNITS), "items")
        memory = ui.choose("Test against", list(study.memories.splits), "split")
    table = run(study.differences, side, unit, memory)
    if table.empty:
        st.info(f"No {unit} is clearly more frequent in one of test and {memory}.")
    else:
        ui.show_figure(plots.differences(study, side, unit, memory))
        st.caption("Rates are per 10,000. G² grows with the evidence that two rates differ.")
        ui.show_table(table, "differences", 1)
    st.subheader("Test words that a memory lacks", anchor=False)
    ui.show_table(run(study.unseen_words), "unseen-words", 1)


def misleading() -> None:
    table = run(study.false_friends)
    st.markdown(
        f"On **{len(table):,}** sentences train has the closer source, although dev had the better target."
    )
    browse(study, table, "TM (all)", "chrf")


def leakage() -> None:
    with st.container(horizontal=True):
        near = st.slider("Near duplicate from a chrF of", 50, 100, int(NEAR), key="near", bind="query-params")
        metric = ui.choose_metric(study)
    ui.require_scores(study, metric)
    table = run(study.leaks, near)
    st.markdown(ui.text(findings.leaks(study, near)))
    if len(table):
        ui.show_table(
            study.scores_without_leaks(metric, near), "without-leaks", ui.table_places(study, metric)
        )
        browse(study, table, list(study.tms)[-1], metric)


views = {
    "Evidence": evidence,
    "Matches": matches,
    "What differs": differences,
    "Where train misleads": misleading,
}
if "all" not in study.memories.names:
    del views["Evidence"], views["Where train misleads"]
views["Leakage"] = leakage
view, tab = ui.open_tab(list(views), "evidence")
with tab:
    views[view]()
