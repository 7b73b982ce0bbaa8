"""The search box, the filters and the order of the list."""

from dataclasses import replace

import streamlit as st

from tmcore.analysis import sentence_list as listing
from tmcore.analysis.faults.flags import FLAGS
from tmcore.analysis.sentence_list import Filters, SentenceList
from tmcore.analysis.slices import length_unit, source_lengths, usable_groupings
from tmcore.dashboard import state
from tmcore.dashboard.widgets import text
from tmcore.plots.names import short_name

_SEARCH, _TIMES_CLEARED = "search", "times cleared"
_FLAG_HELP = "  \n".join(f"**{flag}**: the output {meaning}." for flag, meaning in FLAGS.items())
_ORDERS = {
    listing.GIVEN: "Most telling first",
    listing.DIFFERENCE: "Largest difference",
    listing.WORST: "Worst score",
    listing.BEST: "Best score",
    listing.CLOSEST: "Closest match",
    listing.FURTHEST: "Furthest match",
    listing.BY_LINE: "Line order",
}


def _key(name: str) -> str:
    """New keys give new widgets, which is how filters are cleared."""
    return f"filter {name} {state.shown_name()} {st.session_state.get(_TIMES_CLEARED, 0)}"


def clear_filters() -> None:
    st.session_state[_TIMES_CLEARED] = st.session_state.get(_TIMES_CLEARED, 0) + 1
    st.session_state[_SEARCH] = ""


def _range(label: str, low: int, high: int) -> tuple[int, int] | None:
    if low >= high:
        return None
    chosen = st.slider(label, low, high, (low, high), key=_key(f"{label} {low} {high}"))
    return None if chosen == (low, high) else chosen


def _further_filters(sentences: SentenceList) -> Filters:
    study = sentences.view.study
    with st.container(horizontal=True):
        starred = st.checkbox("Starred", key=_key("starred"))
        noted = st.checkbox("With a note", key=_key("noted"))
    exact = st.checkbox("Search exactly, with case, accents and apostrophes", key=_key("exact"))
    flags = st.multiselect("Flag", list(FLAGS), key=_key("flags"), help=_FLAG_HELP, placeholder="any")
    labels = []
    for name, values in study.corpus.labels.items():
        if f"label:{name}" in usable_groupings(study):
            key = _key(f"label {name}")
            if chosen := st.multiselect(text(name), sorted(set(values)), key=key, placeholder="any"):
                labels.append((name, tuple(chosen)))
    unit = length_unit(study)
    lengths = source_lengths(study, unit)
    length = _range(f"Source length in {unit}", int(lengths.min()), int(lengths.max()))
    match = _range("Match score", 0, 100) if sentences.tms else None
    return Filters("", exact, tuple(flags), tuple(labels), length, match, starred, noted)


def choose_filters(sentences: SentenceList) -> Filters:
    query = st.text_input(
        "Search",
        key=_SEARCH,
        bind="query-params",
        placeholder="Search",
        icon=":material/search:",
        label_visibility="collapsed",
    )
    with st.popover("Filters", key="filters"):
        return replace(_further_filters(sentences), text=query.strip())


def choose_order(sentences: SentenceList, has_own_order: bool) -> str:
    study = sentences.view.study
    ahead = zip((listing.FIRST_AHEAD, listing.SECOND_AHEAD), sentences.names, strict=False)
    labels = _ORDERS | {order: f"{short_name(study, name)} ahead" for order, name in ahead}
    orders = [listing.GIVEN, *sentences.orders] if has_own_order else sentences.orders
    key = f"order {orders[0]}"
    return st.selectbox(
        "Order", orders, 0, labels.__getitem__, key=key, label_visibility="collapsed", width=175
    )


def described(filters: Filters, unit: str) -> list[str]:
    """Put the filters that are set into words."""
    said = [f"{name} {' or '.join(values)}" for name, values in filters.labels]
    if filters.text:
        said.insert(0, f"{'exactly ' if filters.exact else ''}“{filters.text}”")
    if filters.flags:
        said.append(f"flag {' or '.join(filters.flags)}")
    if filters.length:
        said.append("{} to {} {}".format(*filters.length, unit))
    if filters.match:
        said.append("match score {} to {}".format(*filters.match))
    if filters.starred:
        said.append("starred")
    if filters.noted:
        said.append("with a note")
    return said
