import streamlit as st

from tmcore import plots
from tmcore.analysis import findings
from tmcore.analysis.comparison import TESTS
from tmcore.analysis.slices import groupings
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.buckets import show_buckets
from tmcore.dashboard.jobs import run
from tmcore.dashboard.workbench import browse_lines

ui.page_header("Systems", "Which differences between systems are real, and where do they come from?")
study = ui.searched_study()
ui.require(study.systems, "This page needs at least one system's output.")
ui.require(len(study.names) > 1, "This page needs a second system, or a train or dev split.")
default_rival = study.best_tm() if study.tms else study.ranked(study.systems)[-1]


def choose_rival() -> str:
    return ui.choose("Against", [*study.tms, *study.systems], "against", default_rival)


def significance() -> None:
    with controls:
        against = choose_rival()
        help = "How often would chance alone give so large a difference? p has Holm's correction."
        test = ui.choose("Test", list(TESTS), "test", format_func=TESTS.__getitem__, help=help)
    table = run(study.comparisons, metric, against, test)
    lead(findings.significance(study, metric, against, test))
    ui.show_figure(plots.comparisons(study, metric, against, test))
    ui.show_table(table.drop(columns="metric"), "significance", places)
    st.subheader("Scores with 95% intervals", anchor=False)
    with_ter = st.toggle("Add TER", key="ter", bind="query-params")
    metrics = list(dict.fromkeys([metric, "chrf", "chrf++", "bleu", *["ter"] * with_ter]))
    ui.show_table(run(study.scores, metrics, with_intervals=True), "scores", places)


def head_to_head() -> None:
    with controls:
        system, against = ui.choose_system(study), choose_rival()
    lead(findings.movement(study, system, against, metric))
    left, right = st.columns(2)
    with left:
        lines = ui.select_in_figure(plots.paired_scores(study, system, against, metric), "pairs")
    with right:
        ui.show_figure(plots.head_to_head(study, system, metric))
    browse_lines(study, lines, [system, against], against if against in study.tms else None, metric)
    with st.expander("Wins, ties and losses of every pair"):
        ui.show_table(study.head_to_head(metric), "head-to-head")


def words() -> None:
    with controls:
        system, against = ui.choose_system(study), choose_rival()
    table = run(study.ngram_differences, system, against)
    lead(f"What {system} gets right and {against} misses, and the other way round.")
    for column, name in zip(st.columns(2), dict.fromkeys([system, against]), strict=False):
        with column:
            st.markdown(f"**Better in {ui.text(name)}**")
            ui.show_table(
                table[table["better in"] == name].drop(columns="better in"), f"n-grams-{1 + (name != system)}"
            )
    if study.tms:
        st.subheader("Word accuracy by training frequency", anchor=False)
        ui.show_figure(run(plots.word_accuracy, study))
        ui.download_table(study.word_accuracy(), "word-accuracy")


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
    ui.require(study.tms, "This needs a memory: a train or a dev split.")
    with controls:
        system, tm = ui.choose_system(study), ui.choose_tm(study)
    table = run(study.hybrid, tm, metric)
    lead(findings.hybrid(study, system, tm, metric))
    ui.show_figure(plots.hybrid(study, system, tm, metric))
    st.caption(
        "The curve's peak flatters. In the table, each sentence is routed by a threshold chosen without it."
    )
    ui.show_table(table, "tm-then-mt", places)


def lead(sentence: str) -> None:
    with top:
        ui.answer(sentence)


views = {"Significance": significance, "Head to head": head_to_head, "Words": words, "By group": by_group}
views["TM first, then MT"] = combined
view, tab = ui.open_tab(list(views), "comparison")
with tab:
    top, controls = st.container(), st.container(horizontal=True)
    with controls:
        metric = "chrf" if view == "Words" else ui.choose_metric(study)
    ui.require_scores(study, metric)
    places = ui.table_places(study, metric)
    views[view]()
