import streamlit as st

from tmcore.dashboard import state
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.cleaning import show_cleaning
from tmcore.dashboard.data import changes, checks, files, library, new_study, notices, roles
from tmcore.dashboard.jobs import run

ui.page_header("Data", "What is in this study, and is anything wrong with it?")
if new_study.is_starting():
    ui.answer("Start a new study. Your other studies stay as they are.")
    new_study.show_ways()
    library.show_workspace()
    st.stop()

stored = state.shown()
lead = st.container()
library.show_bar(stored)
library.show_workspace()
editor = stored.editor()
loaded = editor.loaded

files.show_uploader(stored)
changes.show_refusal()
with st.container():
    files.show_waiting(stored, editor.recipe)
    if not loaded.corpus:
        files.show_problem(stored, editor.recipe, loaded)
    roles.show_score_directions(stored, loaded)
if loaded.has_files:
    roles.show_languages(stored, loaded)
    roles.show_roles(stored, editor)
else:
    roles.show_undo(stored)

if not loaded.corpus:
    with lead:
        if loaded.open_questions:
            ui.answer("These files can be read in more than one way. Accept the best guess, or correct it.")
        else:
            ui.answer("These files do not make a study yet.")
    st.stop()

study = state.current_study()
notices.show_unplaced(study.annotations)
notices.show_benchmark()
findings = run(study.checks)
with lead:
    ui.answer(checks.summary(loaded.corpus, findings))
    if findings:
        st.caption("[Go to the data checks and repairs](#checks)")
st.subheader("What was read", anchor=False)
st.caption("  \n".join(map(ui.text, filter(None, [study.corpus.description, *study.corpus.what_was_read()]))))
ui.show_table(run(study.sizes), "sizes")
st.subheader("Data checks", anchor="checks")
checks.show_findings(findings)
show_cleaning(study)
