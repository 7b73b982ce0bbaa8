"""The letters and words that tell two splits apart. Each opens its sentences."""

import html

import numpy as np
import pandas as pd
import streamlit as st

from tmcore.analysis import vocabulary
from tmcore.analysis.memories import SIDES
from tmcore.analysis.samples import line_numbers, splits_with_text, texts
from tmcore.catalogue import mismatch
from tmcore.dashboard import picks
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.jobs import run
from tmcore.dashboard.mismatch.chips import chip, chip_row, shaded
from tmcore.dashboard.mismatch.lists import MOST_LISTED, last_pick, show_sentences, show_texts
from tmcore.study import Study

_CHIPS = 8


def show_differences(study: Study) -> None:
    lead, chips, examples = st.container(), st.container(), st.container()
    with lead, st.container(horizontal=True, vertical_alignment="center"):
        answer = st.container(width="stretch")
        side = ui.choose("Side", SIDES, "side", "target", width=110)
        *earlier, last = splits_with_text(study, side) or study.corpus.splits
        memory = ui.choose(f"{last.capitalize()} against", earlier or [last], "split", width=110)
    units = "character", vocabulary.word_unit(study, side)
    results = {
        unit: ui.result_of(mismatch.differences, study, side=side, unit=unit, memory=memory) for unit in units
    }
    answer.markdown(ui.text(results["character"].answer))

    found = pd.concat([result.table.assign(unit=unit) for unit, result in results.items()], ignore_index=True)
    key = f"telling {side} {memory}"
    if len(found):
        chosen = pick.value if (pick := last_pick(key)) else 0
        for column, split in zip(chips.columns(2, gap="medium"), (last, memory), strict=True):
            column.html(_chips(found[found["frequent in"] == split], split, key, chosen))
        with examples:
            _show_examples(study, side, (last, memory), found.loc[chosen], key)

    if fold := ui.unfolded("Rates of letters, spellings, words and word pairs", "rates"):
        with fold:
            unit = ui.choose("Compare", list(vocabulary.UNITS), "items", width=220)
            ui.show_result(
                ui.result_of(mismatch.differences, study, side=side, unit=unit, memory=memory), "differences"
            )
    ui.show_folded("Test words that train or dev lacks", mismatch.unseen_words, study)


def _chips(found: pd.DataFrame, split: str, key: str, chosen: int) -> str:
    rows = [
        chip_row(
            "Letters" if unit == "character" else "Words",
            [
                chip(item, picks.attribute(key, number), number == chosen)
                for number, item in items.head(_CHIPS).items()
            ],
        )
        for unit, items in found.groupby("unit", sort=False)["item"]
    ]
    return f"<b>Far more often in {split}</b>" + (
        "".join(rows) or '<div class="quiet">Nothing stands out.</div>'
    )


def _show_examples(study: Study, side: str, splits: tuple[str, str], telling: pd.Series, key: str) -> None:
    item, unit = telling["item"], telling["unit"]
    for column, split in zip(st.columns(2, gap="medium"), splits, strict=True):
        with column:
            rate = telling["rate there" if split == telling["frequent in"] else "rate in the other"]
            rows = np.array(run(vocabulary.rows_with, study, split, side, unit, item, MOST_LISTED), int)
            st.markdown(f"**“{ui.text(item)}” in {split}:** {rate:,.1f} in every 10,000 {unit}s")
            if len(rows):
                marked = [_marked(sentence, unit, item) for sentence in texts(study, split, side, rows)]
                show_texts(line_numbers(study, split, rows).tolist(), marked)
            else:
                st.caption(f"No sentence of {split} has it.")
    if "test" in splits and study.corpus.has_references:
        rows = np.array(vocabulary.rows_with(study, "test", side, unit, item), int)
        if len(rows) and (
            fold := ui.unfolded("How the test sentences that have it were translated", "telling")
        ):
            with fold:
                show_sentences(study, "test", rows, key)


def _marked(sentence: str, unit: str, item: str) -> str:
    pieces, done = [], 0
    for start, end in vocabulary.spans_of(sentence, unit, item):
        pieces += [html.escape(sentence[done:start]), shaded(sentence[start:end])]
        done = end
    return "".join(pieces) + html.escape(sentence[done:])
