import re

import streamlit as st

from tmcore.analysis.slices import DEFAULT_EDGES, length_unit
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.buckets import show_buckets
from tmcore.errors import InputError

ui.page_header("Lengths", "Does a system's lead over the memory hold for short and long sentences?")
study = ui.searched_study()

with st.container(horizontal=True):
    metric = ui.choose_metric(study)
    unit = ui.choose("Source length in", list(DEFAULT_EDGES), "unit", length_unit(study))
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
ui.require_scores(study, metric)
show_buckets(
    study, "length", metric, list(map(int, edges)) or None, None if unit == length_unit(study) else unit
)
