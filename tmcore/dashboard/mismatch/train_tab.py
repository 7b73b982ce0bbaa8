"""Where in train the matches lie, and the sentences that a stretch or a file serves."""

import numpy as np
import streamlit as st

from tmcore.analysis.before_test import held_out
from tmcore.analysis.train_use import best_in_train
from tmcore.catalogue import mismatch
from tmcore.corpus.model import counted
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.mismatch.lists import clear_button, last_pick, show_sentences
from tmcore.study import Study

_KEY = "train-stretches"


def show_train_use(study: Study) -> None:
    result = ui.result_of(mismatch.train_stretches, study)
    ui.remarks(result.answer)
    files = mismatch.train_files.result(study).table
    ui.show_clickable(result, _KEY, "a bar or a file" if len(files) > 1 else "a bar")
    if len(files) > 1:
        ui.show_links(files, _KEY, "first line")
        ui.download_table(files, "train-files")
    if pick := last_pick(_KEY):
        # A bar gives its first and last line, and a file its first.
        is_file = isinstance(pick.value, int)
        last_lines = files.set_index("first line")["last line"]
        _show_served(study, *([pick.value, int(last_lines[pick.value])] if is_file else pick.value))
        ui.scroll_to("served", pick, "center")


def _show_served(study: Study, first: int, last: int) -> None:
    split, found = held_out(study)[0], best_in_train(study)
    rows = np.flatnonzero((first - 1 <= found.index) & (found.index < last))
    with st.container(horizontal=True, vertical_alignment="center", key="served"):
        served = counted(len(rows), f"{split} sentence")
        st.markdown(
            f"**Lines {first:,} to {last:,} of train hold the best match of {served}.**", width="stretch"
        )
        clear_button(_KEY)
    if len(rows):
        show_sentences(study, split, rows[np.argsort(-found.score[rows], kind="stable")], _KEY)
