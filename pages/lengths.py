import re

import streamlit as st

from tmcore.analysis.slices import DEFAULT_EDGES, groupings, length_unit
from tmcore.catalogue.groups import grouping_title, slices
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.workbench import Selection, browse_clicked, outputs_of
from tmcore.errors import InputError

ui.page_header("Lengths", "Does a system’s lead hold for short and long sentences, and in every other group?")
study = ui.searched_study()
ui.show_leak_notice(study)


def choose_edges(unit: str) -> list[int] | None:
    typed = st.text_input(
        "Bucket edges",
        placeholder=", ".join(map(str, DEFAULT_EDGES[unit])),
        key="edges",
        bind="query-params",
        help="10, 20 gives three buckets: under 10, 10 to 20, and over 20.",
    )
    edges = re.findall(r"[^\s,;]+", typed)
    if not all(edge.isdecimal() and len(edge) < 7 for edge in edges):
        raise InputError("Give the bucket edges as whole numbers, such as 10, 20.")
    return list(map(int, edges)) or None


edges, unit = None, None
with st.container(horizontal=True):
    metric = ui.choose_metric(study)
    by = ui.choose("Group by", groupings(study), "by", format_func=grouping_title)
    if by == "length":
        unit = ui.choose("Source length in", list(DEFAULT_EDGES), "unit", length_unit(study))
        edges = choose_edges(unit)
view = ui.scored_view(study, metric)
result = ui.result_of(slices, study, by=by, metric=metric, edges=edges, unit=unit)


def in_group(cell: list[str]) -> Selection:
    name, group = cell
    groups = study.groups(by, edges, unit, view.tm if by == "match" else None)
    lines = groups["line"][groups["group"] == group].tolist()
    return outputs_of(view, name, lines=lines, description=f"{grouping_title(by)} {group}")


ui.answer(result.answer)
ui.show_clickable(result, "groups", "a cell")
browse_clicked(view, "groups", in_group)
ui.show_table(result.table_to_read, "groups", metric)
if fold := ui.unfolded("All groups, with 95% intervals", "intervals"):
    with fold:
        ui.show_table(result.table.drop(columns="kind"), "groups-with-intervals", metric)
