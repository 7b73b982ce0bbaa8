import streamlit as st

from tmcore.analysis.factors import findings
from tmcore.analysis.factors.sources import SHIPPED_TABLES
from tmcore.dashboard import state
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.enrichment.choice import choose_scheme
from tmcore.dashboard.schemes import results
from tmcore.dashboard.schemes.command import show_sweep_command
from tmcore.dashboard.schemes.example import show_example
from tmcore.dashboard.schemes.inputs import choose_source, chosen_experiment
from tmcore.dashboard.schemes.own_factors import own_factors

ui.page_header("Schemes", "Which way of giving TM matches to an NMT model works best, and is the gain real?")
study = state.current_study()

lead = st.container()
with st.container(border=True):
    st.markdown(
        "A model can be given each sentence together with similar ones from train, its matches. A **scheme** "
        "is one of 54 ways to do that. Change any of its four factors to see what it does to your sentence."
    )
    show_example(study, choose_scheme())

st.subheader("Which works best?", anchor=False)
source = choose_source()
experiment = None
with ui.showing_errors():
    experiment = chosen_experiment(study, source)
if experiment:
    experiment = experiment.with_kept_factors(own_factors(source))
    if source in SHIPPED_TABLES:
        st.info(f"**Not your data.** {ui.text(' '.join(experiment.notes))}")
    elif source == "study" and not study.has_schemes():
        st.caption("No system of this study is named by scheme. Run a sweep, below, to train some.")
    # Only the study's own schemes answer the page's question.
    with lead if source == "study" and study.has_schemes() else st.container():
        ui.answer(findings.headline(experiment))
    if failures := findings.failures(experiment):
        st.warning(ui.text(failures))
    if experiment.notes and source not in SHIPPED_TABLES:
        st.caption(ui.text(" ".join(experiment.notes)))

view, tab = ui.open_tab(["By factor", "Ranking", "By length", "Run a sweep"], "view")
with tab:
    if view == "Run a sweep" or experiment is None:
        show_sweep_command(study)
    elif view == "By factor":
        results.by_factor(study, experiment, source)
    elif view == "Ranking":
        results.ranking(experiment)
    else:
        results.by_length(study, experiment)
