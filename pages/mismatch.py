from pathlib import Path

import streamlit as st

from tmcore.analysis.needs import DEV, MEMORY, TEST, TRAIN, require
from tmcore.analysis.verdict import verdict
from tmcore.catalogue.mismatch import leak_caveat, worded_verdict
from tmcore.dashboard import mismatch, state
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.jobs import run
from tmcore.dashboard.mismatch import differences, evidence, map_tab, match_tabs, train_tab

MAP = "Map"
TABS = {
    MAP: (map_tab.show_map, []),
    "Evidence": (evidence.show_evidence, []),
    "What differs": (differences.show_differences, []),
    "Which part of train helps": (train_tab.show_train_use, [TRAIN]),
    "Matches": (match_tabs.show_matches, [TEST]),
    "Where train misleads": (match_tabs.show_misleading, [TEST, TRAIN, DEV]),
    "Leakage": (match_tabs.show_leakage, []),
}

ui.page_header("Mismatch", "Do train, dev and test belong together?")
st.html(Path(mismatch.__file__).with_name("style.css"))
study = state.current_study()
require(study, MEMORY)
ui.answer(worded_verdict(run(verdict, study)))
caveat_place = st.container()
offered = [name for name, (_, needs) in TABS.items() if all(need.is_met(study) for need in needs)]
shown, tab = ui.open_tab(offered, "evidence")
show_tab = TABS[shown][0]

if shown == MAP:  # it needs no search of the whole memory, so it comes before the leaks, which do
    with tab:
        show_tab(study)
with caveat_place:
    if study.corpus.has_references:
        ui.searched_study()
    if caveat := run(leak_caveat, study):
        ui.answer(caveat)
if shown != MAP:
    with tab:
        show_tab(study)
