"""One sentence of the open study, as a scheme would give it to the model."""

import streamlit as st

from tmcore.dashboard import widgets as ui
from tmcore.dashboard.enrichment.matches import example_line
from tmcore.dashboard.enrichment.model_input import show_model_input
from tmcore.dashboard.enrichment.retrieval import study_enricher
from tmcore.dashboard.jobs import run
from tmcore.enrichment.enricher import Enricher
from tmcore.enrichment.schemes import Scheme
from tmcore.study import Study


def _enriched_example(enricher: Enricher, scheme_number: int) -> str:
    at = example_line(enricher)
    return enricher.split("test").part(at, at + 1).enriched(scheme_number).lines[0]


def show_example(study: Study, scheme: Scheme) -> None:
    if not study.corpus.train:
        st.info("Add a train split on the Data page to see one of your sentences under this scheme.")
        return
    with ui.showing_errors():
        show_model_input(run(_enriched_example, study_enricher(), scheme.number))
