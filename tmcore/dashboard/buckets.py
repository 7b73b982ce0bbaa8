"""Scores by group, where a click on a group leads to its sentences."""

from collections.abc import Sequence

import streamlit as st

from tmcore.analysis.view import View
from tmcore.catalogue.groups import slices
from tmcore.dashboard.widgets import answer, result_of, select_in_figure, show_table, text
from tmcore.dashboard.workbench import browse_lines
from tmcore.study import Study


def show_buckets(
    study: Study, by: str, metric: str, edges: Sequence[int] | None = None, unit: str | None = None
) -> None:
    result = result_of(slices, study, by=by, metric=metric, edges=edges, unit=unit)
    view, names = View.resolve(study, metric), result.table["group"].unique()
    answer(result.answer)
    clicked = select_in_figure(result.figure(), f"buckets {by}")
    if chosen := [names[position] for position in clicked if position < len(names)]:
        st.subheader(text(f"Sentences: {', '.join(chosen)}"), anchor=False)
        tm = view.tm if study.tms else None
        groups = study.groups(by, edges, unit, tm)
        lines = groups["line"][groups["group"].isin(chosen)].tolist()
        browse_lines(study, lines, [view.system] if study.systems else [], tm, metric)
    show_table(result.table_to_read, "groups", metric)
    with st.expander("All groups, with intervals"):
        show_table(result.table.drop(columns="kind"), "groups-with-intervals", metric)
