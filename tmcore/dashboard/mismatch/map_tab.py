"""The map, and what lies in the part of it that the user selects."""

from functools import partial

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
from tmcore.dashboard.mismatch.chips import chip, chip_row
from tmcore.dashboard.mismatch.lists import clear_button, last_pick, show_sentences
from tmcore.plots.crowd import inside
from tmcore.plots.sentence_map import mismatch_map, placed_points, selectable_map
from tmcore.study import Study

_KEY = "map"
_TELLING = 6
_HOW = "Point at a dot to read it. Click or drag to select a region."


def show_map(study: Study) -> None:
    result = ui.result_of(mismatch.map, study)
    pick = last_pick(_KEY)
    chosen = _chosen_points(study, pick)
    with st.container(horizontal=True, vertical_alignment="center", key="over-the-map"):
        with st.container(width="stretch"):
            ui.remarks(f"{result.answer} {_HOW}" if chosen.empty else _mix_described(study, chosen))
        if len(chosen):
            clear_button(_KEY)
        by = ui.choose(
            "Colour by",
            colourings(study),
            "colour",
            format_func=_colouring_name,
            label_visibility="collapsed",
            width=220,
        )
    view = View.resolve(study)
    with st.container(horizontal=True):
        if by == BY_GAIN:
            view = ui.choose_view(study)
            view = View.resolve(study, view.metric, ui.choose_system(view))
    with st.container(key="sentence-map"):
        figure = run(selectable_map, view, by, _same_pairs(study, chosen))
        download = partial(mismatch_map, study, None, by, view.chosen_system, view.metric)
        caption = result.caption if chosen.empty else "The same pairs are marked on the other side."
        ui.show_figure(figure, _KEY, caption, "map", download)
    if len(chosen):
        _show_telling(study, chosen)
        _list_sentences(study, chosen, view.chosen_system)
        ui.scroll_to("over-the-map", pick)


def _colouring_name(by: str) -> str:
    return f"Colour by {by.replace('label:', 'label: ')}"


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


def _same_pairs(study: Study, chosen: pd.DataFrame) -> list[int]:
    """List the points of both sides that stand for the chosen pairs."""
    table = placed_points(study).reset_index()
    return table.merge(chosen[["split", "row"]])["index"].tolist()


def _mix(splits: pd.Series) -> str:
    return listed(f"{share:.0%} {split}" for split, share in splits.value_counts(normalize=True).items())


def _mix_described(study: Study, chosen: pd.DataFrame) -> str:
    side, table = chosen["side"].iloc[0], placed_points(study)
    return (
        f"You selected {counted(len(chosen), 'sentence')} on the {side} side: {_mix(chosen['split'])}. "
        f"The whole map is {_mix(table.loc[table['side'] == side, 'split'])}."
    )


def _show_telling(study: Study, chosen: pd.DataFrame) -> None:
    side = chosen["side"].iloc[0]
    units = {"Words": word_unit(study, side), "Letters": "character", "Spellings": "character trigram"}
    rows = []
    for heading, unit in units.items():
        if items := telling_of(study, side, chosen["position"].tolist(), unit, _TELLING):
            rows.append(chip_row(heading, [chip(item) for item in items]))
    if rows:
        st.html(f'<b>What sets them apart</b><div class="chip-rows">{"".join(rows)}</div>')
    else:
        st.caption("No word or spelling sets them apart. A larger region gives more to go on.")


def _list_sentences(study: Study, chosen: pd.DataFrame, system: str | None) -> None:
    counts = chosen["split"].value_counts().to_dict()
    split = st.segmented_control(
        "Sentences from",
        list(counts),
        default=next(iter(counts)),
        format_func=lambda split: f"{counts[split]:,} from {split}",
        required=True,
        label_visibility="collapsed",
        key=f"listed split {counts}",
    )
    show_sentences(study, split, chosen.loc[chosen["split"] == split, "row"].to_numpy(), _KEY, system)
