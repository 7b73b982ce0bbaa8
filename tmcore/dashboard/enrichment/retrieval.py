"""The retrieval settings of a study, and the enricher that follows them."""

import tempfile
from dataclasses import replace
from pathlib import Path

import streamlit as st

from tmcore.dashboard import state
from tmcore.dashboard.kept import file_box, keeping, kept_file, kept_value
from tmcore.enrichment.enricher import Enricher
from tmcore.enrichment.settings import FORMAL_COVERS, TEXT_KINDS, EnrichmentSettings

_GAINS = [round(0.05 * step, 2) for step in range(1, 21)]
_MOST_WORDS = 100_000
_ALIGNMENTS, _ALIGNMENT_MEGABYTES = "alignments", 25
_IS_VALID = {
    "formal_cover": lambda value: value in FORMAL_COVERS,
    "embedding_model": lambda value: isinstance(value, str) and bool(value.strip()),
    "min_gain": lambda value: value in _GAINS,
    "max_words": lambda value: isinstance(value, int) and 1 <= value <= _MOST_WORDS,
    "text": lambda value: value in TEXT_KINDS,
}


def kept_settings() -> EnrichmentSettings:
    default = EnrichmentSettings()
    kept = {name: kept_value(name, getattr(default, name), is_valid) for name, is_valid in _IS_VALID.items()}
    return EnrichmentSettings(**kept | {"embedding_model": kept["embedding_model"].strip()})


def retrieval_settings_box() -> None:
    now = kept_settings()
    with st.popover("Retrieval settings"):
        st.radio(
            "Formal cover",
            FORMAL_COVERS,
            horizontal=True,
            help="maximal keeps every longest shared run of words. minimum keeps as few as cover the same.",
            **keeping("formal_cover", now.formal_cover),
        )
        st.text_input("Embedding model", **keeping("embedding_model", now.embedding_model))
        st.select_slider(
            "Gain that a further semantic match must add",
            _GAINS,
            help="A lower value keeps more matches.",
            **keeping("min_gain", now.min_gain),
        )
        st.number_input(
            "Most words in a line", 1, _MOST_WORDS, step=32, **keeping("max_words", now.max_words)
        )
        st.radio(
            "Text",
            TEXT_KINDS,
            horizontal=True,
            help="Tokenised text is split at spaces only. Raw text also has its punctuation split off.",
            **keeping("text", now.text),
        )
        file_box(_ALIGNMENTS, "Your own Pharaoh alignments of train", _ALIGNMENT_MEGABYTES)


def study_enricher() -> Enricher:
    """An enricher for the shown study and its retrieval settings. The tab keeps it until they change."""
    settings = kept_settings()
    state.check_model(settings.embedding_model)
    wanted = state.shown_name(), state.shown().revision, settings, state.kept(_ALIGNMENTS)
    made_for, enricher = st.session_state.get("enricher", (None, None))
    if made_for != wanted:
        enricher = _new_enricher(settings)
        st.session_state["enricher"] = wanted, enricher
    return enricher


def _new_enricher(settings: EnrichmentSettings) -> Enricher:
    # Enriched files hold every test line, also those that the study leaves out as leaks.
    corpus, results = state.shown().corpus, state.current_study().results
    if not (alignments := kept_file(_ALIGNMENTS)):
        return Enricher(corpus, settings, results)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "The alignment file")
        file.write_bytes(alignments[1])
        enricher = Enricher(corpus, replace(settings, alignments=file), results)
        enricher.prepare([])  # reads the file
    return enricher
