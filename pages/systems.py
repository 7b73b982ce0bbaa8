import streamlit as st

from tmcore.analysis import word_sentences
from tmcore.analysis.comparison import TESTS, TIE
from tmcore.analysis.faults.inspection import REFERENCES, line_flags
from tmcore.analysis.needs import RIVAL, SYSTEM, require
from tmcore.analysis.view import View
from tmcore.catalogue import comparisons, faults, hybrid, sentences, words
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.jobs import run
from tmcore.dashboard.workbench import Scatter, Selection, browse, browse_clicked, outputs_of
from tmcore.plots.names import short_name
from tmcore.plots.sentences import paired_points

ui.page_header("Systems", "Which differences between systems are real, and where do they come from?")
study = ui.searched_study()
require(study, SYSTEM)
ui.show_leak_notice(study)


def choose_pair() -> View:
    require(study, RIVAL)
    with st.container(horizontal=True):
        view = ui.choose_view(study)
        view = View.resolve(study, view.metric, ui.choose_system(view))
        rival = ui.choose_rival(view, "Against", "against", view.rival, [*study.tms, *view.ranked_systems])
    return View.resolve(study, view.metric, view.system, against=rival)


def ranking() -> None:
    view, lead = ui.view_beside_answer(study)
    result = ui.result_of(comparisons.ranking, study, metric=view.metric)
    with lead:
        ui.answer(result.answer)
    ui.show_clickable(result, "ranking", "a dot")

    def beside_its_neighbour(name: str) -> Selection:
        ranked = view.ranked_systems
        if len(ranked) == 1:
            return outputs_of(view, name)
        position = ranked.index(name)
        return outputs_of(view, name, ranked[position - 1 if position else 1])

    browse_clicked(view, "ranking", beside_its_neighbour)
    ui.show_table(result.table_to_read, "ranking", view.metric)
    if fold := ui.unfolded("Every metric, with 95% intervals", "metrics"):
        with fold:
            metrics = [view.metric, "chrf", "chrf++", "bleu"]
            if st.toggle("Add TER", key="ter", bind="query-params"):
                metrics.append("ter")
            ui.show_table(run(study.scores, list(dict.fromkeys(metrics)), with_intervals=True), "scores")


def significance() -> None:
    require(study, RIVAL)
    with st.container(horizontal=True):
        view = ui.choose_view(study)
        against = ui.choose("Against", [*study.tms, *view.ranked_systems], "against", view.against)
        help = "Two usual ways to ask how often chance alone would give so large a difference."
        test = ui.choose("Test", list(TESTS), "test", format_func=TESTS.__getitem__, help=help)
    result = ui.result_of(comparisons.comparisons, study, metric=view.metric, against=against, test=test)
    ui.answer(result.answer)
    ui.show_clickable(result, "significance", "a dot")
    browse_clicked(view, "significance", lambda name: outputs_of(view, name, against))
    ui.show_table(result.table_to_read, "significance", view.metric)


def outcome(view: View, rival: str, kind: str) -> Selection:
    """The sentences on which the view's system wins, ties or loses."""
    scores = study.paired_scores(view.system, rival, view.metric)
    lead = study.direction(view.metric) * (scores["system score"] - scores["against score"])
    chosen, verb = {
        "wins": (lead > TIE, "beats"),
        "ties": (lead.abs() <= TIE, "ties with"),
        "losses": (lead < -TIE, "loses to"),
    }[kind]
    description = f"where {view.system} {verb} {rival} by {view.label}"
    return Selection(description, scores["line"][chosen].tolist(), [view.system, rival])


def head_to_head() -> None:
    view = choose_pair()
    choices = {"metric": view.metric, "system": view.system, "against": view.rival}
    paired = ui.result_of(sentences.paired_scores, study, **choices)
    ui.answer(paired.answer)
    scatter = Scatter(paired, paired_points(view), "sentence-scores")
    browse(view, "pair", [view.system, view.rival], scatter=scatter)


def wins_and_losses() -> None:
    require(study, RIVAL)
    with st.container(horizontal=True):
        view = ui.choose_view(study)
        view = View.resolve(study, view.metric, ui.choose_system(view))
    result = ui.result_of(sentences.head_to_head, study, metric=view.metric, system=view.system)
    ui.answer(result.answer)
    ui.show_clickable(result, "wins-and-losses", "a bar")
    browse_clicked(view, "wins-and-losses", lambda bar: outcome(view, *bar))
    if fold := ui.unfolded("Wins, ties and losses of every pair", "pairs"):
        with fold:
            ui.show_table(result.table, "head-to-head")


def by_word() -> None:
    view = choose_pair()
    pair = [view.system, view.rival]
    result = ui.result_of(words.ngram_differences, study, system=view.system, against=view.rival)
    ui.answer(result.answer)
    with st.container(horizontal=True, vertical_alignment="center"):
        ui.show_caption(f"{result.caption} Click a row for its sentences.")
        ui.download_table(result.table, "n-grams")
    for column, name in zip(st.columns(2, gap="medium"), pair, strict=True):
        with column:
            st.markdown(f"**Better in {ui.text(short_name(study, name))}**")
            better = result.table[result.table["better in"] == name]
            ui.show_links(better.drop(columns="better in"), "n-gram", "n-gram")

    def holding(ngram: str) -> Selection:
        return Selection(f"“{ngram}” in the reference", word_sentences.holding(study, ngram))

    browse_clicked(view, "n-gram", holding, pair)


def word_accuracy() -> None:
    result = ui.result_of(words.word_accuracy, study)
    ui.answer(result.answer)
    ui.show_clickable(result, "word-accuracy", "a cell")
    view = View.resolve(study)

    def missing(cell: list[str]) -> Selection:
        name, band = cell
        lines = word_sentences.missing_a_word(study, name, band)
        return outputs_of(view, name, lines=lines, description=f"{name} misses a word of the group “{band}”")

    browse_clicked(view, "word-accuracy", missing)
    ui.show_table(result.table_to_read, "word-accuracy")


def flags() -> None:
    view = View.resolve(study)
    result = ui.result_of(faults.flags, study)
    ui.answer(result.answer)
    ui.show_clickable(result, "flags", "a cell")

    def flagged(cell: list[str]) -> Selection:
        name, flag = cell
        lines, description = study.lines[line_flags(study)[name][flag]].tolist(), f"flag “{flag}” in {name}"
        return Selection(description, lines, [view.system if name == REFERENCES else name])

    browse_clicked(view, "flags", flagged)
    ui.show_table(result.table_to_read, "flags")


def combined() -> None:
    require(study, *hybrid.hybrid.needs)
    with st.container(horizontal=True):
        view = ui.choose_view(study)
        system, tm = ui.choose_system(view), ui.choose_tm(view)
    result = ui.result_of(hybrid.hybrid, study, metric=view.metric, system=system, tm=tm)
    ui.answer(result.answer)
    ui.show_clickable(result, "tm-then-mt", "the curve")

    def taken_from_the_tm(threshold: float) -> Selection:
        lines = study.lines[study.match_scores(tm).round(9) >= threshold].tolist()
        return Selection(f"a match score of {threshold:g} or more", lines)

    browse_clicked(view, "tm-then-mt", taken_from_the_tm, [system, tm])
    ui.show_table(result.table_to_read, "tm-then-mt", view.metric)


ui.show_open_tab(
    {
        "Ranking": ranking,
        "Significance": significance,
        "Head to head": head_to_head,
        "Wins and losses": wins_and_losses,
        "Words": by_word,
        "Rare words": word_accuracy,
        "Flags": flags,
        "TM first, then MT": combined,
    },
    "comparison",
)
