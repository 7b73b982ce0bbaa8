"""The map, and what lies in the part of it that the user selects."""

import html
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from tmcore.analysis.sentence_map.colouring import BY_GAIN, colourings
from tmcore.analysis.sentence_map.regions import region_numbers, telling_of
from tmcore.analysis.view import View
from tmcore.analysis.vocabulary import word_unit
from tmcore.analysis.wording import listed
from tmcore.catalogue import mismatch
from tmcore.corpus.model import counted
from tmcore.dashboard import picks
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.jobs import run
from tmcore.dashboard.mismatch.lists import forget_pick, last_pick, show_sentences
from tmcore.plots.crowd import inside
from tmcore.plots.sentence_map import mismatch_map, placed_points, selectable_map
from tmcore.study import Study

_KEY = "map"
_TELLING = 6
_HOW = "Point at a sentence to read it. Drag a box or click to select a region."


def show_map(study: Study) -> None:
    result = ui.result_of(mismatch.map, study)
    figure_place, below = st.container(key="sentence-map"), st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        by = ui.choose("Colour by", colourings(study), "colour", format_func=_colouring_name, width=220)
        view = View.resolve(study)
        if by == BY_GAIN:
            view = ui.choose_view(study)
            view = View.resolve(study, view.metric, ui.choose_system(view))
    chosen = _chosen_points(study, last_pick(_KEY))
    with figure_place:
        figure = run(selectable_map, view, by, None if chosen.empty else _same_pairs(study, chosen))
        caption = f"{result.answer} {_HOW} {result.caption}" if chosen.empty else ""
        download = partial(mismatch_map, study, None, by, view.chosen_system, view.metric)
        ui.show_figure(figure, _KEY, caption, "map", download)
    with below:
        if not chosen.empty:
            _describe(study, chosen)
    if not chosen.empty:
        _list_sentences(study, chosen, view.chosen_system)


def _colouring_name(by: str) -> str:
    return by.replace("label:", "label: ")


def _chosen_points(study: Study, pick: picks.Pick | None) -> pd.DataFrame:
    """The points inside an outline, or in the region of a clicked point. They all lie on one side."""
    table = placed_points(study)
    if pick and pick.outline:
        chosen = table[inside(table["x"].to_numpy(), table["y"].to_numpy(), *pick.outline)]
        return chosen[chosen["side"] == chosen["side"].mode()[0]] if len(chosen) else chosen
    if pick:
        side, position = table.loc[pick.value, ["side", "position"]]
        regions = region_numbers(study, side)
        return table[table["side"] == side][regions == regions[position]]
    return table[:0]


def _same_pairs(study: Study, chosen: pd.DataFrame) -> np.ndarray:
    """Tell for each point of either side whether it is one of the chosen pairs."""
    everyone, wanted = (
        pd.MultiIndex.from_frame(each[["split", "row"]]) for each in (placed_points(study), chosen)
    )
    return everyone.isin(wanted)


def _mix(splits: pd.Series) -> str:
    return listed(f"{share:.0%} {split}" for split, share in splits.value_counts(normalize=True).items())


def _describe(study: Study, chosen: pd.DataFrame) -> None:
    side, table = chosen["side"].iloc[0], placed_points(study)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**{counted(len(chosen), 'sentence')} on the {side} side: {_mix(chosen['split'])}.** "
            f"The whole map is {_mix(table.loc[table['side'] == side, 'split'])}. "
            "The same pairs are marked on the other side.",
            width="stretch",
        )
        st.button(
            "Clear", "clear map", on_click=forget_pick, args=[_KEY], type="tertiary", icon=":material/close:"
        )
    units = {"Words": word_unit(study, side), "Letters": "character", "Spellings": "character trigram"}
    parts = []
    for heading, unit in units.items():
        if items := telling_of(study, side, chosen["position"].tolist(), unit, _TELLING):
            chips = "".join(f'<bdi class="chip">{html.escape(item)}</bdi>' for item in items)
            parts.append(f'<span class="quiet">{heading}</span>{chips}')
    found = "".join(parts) or '<span class="quiet">no word or spelling stands out.</span>'
    st.html(f'<div class="chips"><span>What sets them apart:</span>{found}</div>')


def _list_sentences(study: Study, chosen: pd.DataFrame, system: str | None) -> None:
    counts = chosen["split"].value_counts().to_dict()
    split = st.segmented_control(
        "Sentences from",
        list(counts),
        default=next(iter(counts)),
        format_func=lambda split: f"{split} ({counts[split]:,})",
        required=True,
        key=f"listed split {counts}",
    )
    show_sentences(study, split, chosen.loc[chosen["split"] == split, "row"].to_numpy(), _KEY, system)
