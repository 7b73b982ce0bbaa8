"""One sentence of the open study, as a scheme would give it to the model."""

import numpy as np
import streamlit as st

from tmcore.dashboard import widgets as ui
from tmcore.dashboard.enrichment.model_input import show_model_input
from tmcore.dashboard.enrichment.retrieval import study_enricher
from tmcore.dashboard.jobs import run
from tmcore.enrichment.enricher import Enricher
from tmcore.enrichment.schemes import Scheme
from tmcore.study import Study

_SENTENCE_WORDS = 7  # about this many make a good example


def example_line(enricher: Enricher) -> int:
    """The index of a short test sentence with two short matches, or of the nearest thing to one."""
    test = enricher.split("test")
    covers = test.covers("formal")
    match_words = np.bincount(covers.query, enricher.source.lengths[covers.entry], len(covers.sizes))
    bulk = match_words + 4 * np.abs(test.words.lengths - _SENTENCE_WORDS)
    return int(np.lexsort((bulk, np.abs(covers.sizes - 2), covers.sizes == 0))[0])


def _enriched_example(enricher: Enricher, scheme_number: int) -> str:
    at = example_line(enricher)
    return enricher.split("test").part(at, at + 1).enriched(scheme_number).lines[0]


def show_example(study: Study, scheme: Scheme) -> None:
    if not study.corpus.train:
        st.info("Add a train split on the Data page to see one of your sentences under this scheme.")
        return
    with ui.showing_errors():
        show_model_input(run(_enriched_example, study_enricher(), scheme.number))
