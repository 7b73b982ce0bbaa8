"""Scores by group, where a click on a group leads to its sentences."""

from collections.abc import Sequence

import streamlit as st

from tmcore import plots
from tmcore.analysis import findings
from tmcore.analysis.slices import length_unit
from tmcore.dashboard.jobs import run
from tmcore.dashboard.widgets import answer, select_in_figure, show_table, table_places, text
from tmcore.dashboard.workbench import browse_lines
from tmcore.plots.scores import MAX_GROUPS_SHOWN, MAX_SYSTEMS_IN_BARS
from tmcore.study import Study


def show_buckets(
    study: Study, by: str, metric: str, edges: Sequence[int] | None = None, unit: str | None = None
) -> None:
    table = run(study.slices, by, metric, edges, unit)
    names = table["group"].unique()
    answer(findings.by_group(study, table, metric, (unit or length_unit(study)) if by == "length" else ""))
    clicked = select_in_figure(plots.slices(study, by, metric, edges, unit), f"buckets {by}")
    if len(names) > MAX_GROUPS_SHOWN or len(study.systems) > MAX_SYSTEMS_IN_BARS:
        st.caption(
            f"The figure stops at {MAX_GROUPS_SHOWN} groups and the {MAX_SYSTEMS_IN_BARS} best systems."
        )
    if chosen := [names[position] for position in clicked if position < len(names)]:
        st.subheader(text(f"Sentences: {', '.join(chosen)}"), anchor=False)
        groups = study.groups(by, edges, unit)
        lines = groups["line"][groups["group"].isin(chosen)].tolist()
        best = study.ranked(study.systems)[:1] if study.systems else []
        browse_lines(study, lines, best, study.best_tm() if study.tms else None, metric)
    places = table_places(study, metric)
    table["heading"] = table["group"] + table["sentences"].map(" (n = {:,})".format)
    wide = table.pivot_table("score", "name", "heading", sort=False).iloc[:, :MAX_GROUPS_SHOWN]
    show_table(wide.reset_index(), "groups", places)
    with st.expander("All groups, with intervals"):
        show_table(table.drop(columns=["kind", "heading"]), "groups-with-intervals", places)
