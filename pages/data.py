import streamlit as st

from tmcore.dashboard import data_checks, data_roles, data_sources, state
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.jobs import run

ui.page_header("Data", "What is in this study, and is anything wrong with it?")
lead = st.empty()
with st.container(border=True):
    data_sources.show_sources()
with st.container():
    data_sources.do_asked_work()

study, draft = state.current_study(), data_sources.current_draft()
if draft.problem:
    with lead:
        ui.answer(f"These files do not make a study yet. The other pages still show {study.corpus.name}.")
    data_roles.show_problem(draft)
else:
    st.subheader(ui.text(study.corpus.name), anchor=False)
    if study.corpus.description:
        st.caption(ui.text(study.corpus.description))
data_roles.show_languages(draft)
if draft.plan.roles:
    data_roles.show_roles(draft)

if not draft.problem:
    findings = run(study.checks)
    with lead:
        ui.answer(data_checks.summary(study.corpus, findings))
    st.subheader("Sizes", anchor=False)
    ui.show_table(run(study.sizes), "sizes", places=1)
    st.subheader("Data checks", anchor=False)
    data_checks.show_findings(findings)
