import streamlit as st

from tmcore.analysis.comparison import TESTS
from tmcore.analysis.needs import RIVAL, SYSTEM, require
from tmcore.analysis.slices import groupings
from tmcore.catalogue import comparisons, hybrid, sentences, words
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.buckets import show_buckets
from tmcore.dashboard.jobs import run
from tmcore.dashboard.workbench import browse_lines

ui.page_header("Systems", "Which differences between systems are real, and where do they come from?")
study = ui.searched_study()
require(study, SYSTEM, RIVAL)


def choose_rival(default: str) -> str:
    return ui.choose("Against", [*study.tms, *study.systems], "against", default)


def significance() -> None:
    with controls:
        against = choose_rival(view.against)
        help = "How often would chance alone give so large a difference? p has Holm's correction."
        test = ui.choose("Test", list(TESTS), "test", format_func=TESTS.__getitem__, help=help)
    result = ui.result_of(comparisons.comparisons, study, metric=metric, against=against, test=test)
    lead(result.answer)
    ui.show_result(result, "significance")
    st.subheader("Scores with 95% intervals", anchor=False)
    metrics = [metric, "chrf", "chrf++", "bleu"]
    if st.toggle("Add TER", key="ter", bind="query-params"):
        metrics.append("ter")
    ui.show_table(run(study.scores, list(dict.fromkeys(metrics)), with_intervals=True), "scores")


def head_to_head() -> None:
    with controls:
        system, against = ui.choose_system(view), choose_rival(view.rival)
    paired = ui.result_of(sentences.paired_scores, study, metric=metric, system=system, against=against)
    counts = ui.result_of(sentences.head_to_head, study, metric=metric, system=system)
    lead(paired.answer)
    left, right = st.columns(2)
    with left:
        lines = ui.select_in_figure(paired.figure(), "pairs")
    with right:
        ui.show_figure(counts.figure())
    browse_lines(study, lines, [system, against], against if against in study.tms else None, metric)
    with st.expander("Wins, ties and losses of every pair"):
        ui.show_table(counts.table, "head-to-head")


def by_word() -> None:
    with controls:
        system, against = ui.choose_system(view), choose_rival(view.rival)
    result = ui.result_of(words.ngram_differences, study, system=system, against=against)
    lead(result.answer)
    for side, (column, name) in enumerate(zip(st.columns(2), (system, against), strict=True), start=1):
        with column:
            st.markdown(f"**Better in {ui.text(name)}**")
            better = result.table[result.table["better in"] == name]
            ui.show_table(better.drop(columns="better in"), f"n-grams-{side}")
    if words.word_accuracy.applies_to(study):
        st.subheader("Word accuracy by training frequency", anchor=False)
        ui.show_result(ui.result_of(words.word_accuracy, study, metric=metric), "word-accuracy")


def by_group() -> None:
    names = {"length": "source length", "match": "fuzzy-match band"}
    with controls:
        by = ui.choose(
            "Group by",
            groupings(study),
            "by",
            groupings(study)[-1],
            format_func=lambda by: names.get(by, by.replace("label:", "label: ")),
        )
    show_buckets(study, by, metric)


def combined() -> None:
    with controls:
        system, tm = ui.choose_system(view), ui.choose_tm(view)
    result = ui.result_of(hybrid.hybrid, study, metric=metric, system=system, tm=tm)
    lead(result.answer)
    ui.show_result(result, "tm-then-mt")


def lead(sentence: str) -> None:
    with top:
        ui.answer(sentence)


views = {"Significance": significance, "Head to head": head_to_head, "Words": by_word, "By group": by_group}
views["TM first, then MT"] = combined
shown, tab = ui.open_tab(list(views), "comparison")
with tab:
    top, controls = st.container(), st.container(horizontal=True)
    with controls:
        view = ui.choose_view(study)
    metric = view.metric
    views[shown]()
