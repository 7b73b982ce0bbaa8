"""The Enrichment page's controls: the four axes of a scheme, and the retrieval settings."""

import tempfile
import threading
from collections import OrderedDict
from dataclasses import replace
from pathlib import Path

import streamlit as st

from tmcore.dashboard import state
from tmcore.dashboard.widgets import choose
from tmcore.enrichment import schemes
from tmcore.enrichment.enricher import Enricher
from tmcore.enrichment.settings import FORMAL_COVERS, TEXT_KINDS, EnrichmentSettings
from tmcore.study import Study

_START = schemes.SCHEMES[18]  # the layout that the paper chose, with the coverage that needs no model
_KEPT_ENRICHERS = 4
_COVERAGE_HELP = (
    "Formal matches share a run of words with the sentence. Semantic matches are close to it in meaning; "
    "they need a language model, which is downloaded on first use and then reads the whole training split."
)

_enrichers: OrderedDict[tuple[object, ...], Enricher] = OrderedDict()
_lock = threading.Lock()


def choose_coverage() -> str:
    return choose("Coverage", schemes.COVERAGES, "coverage", _START.coverage, help=_COVERAGE_HELP, width=210)


def choose_scheme(coverage: str) -> schemes.Scheme:
    with st.container(horizontal=True):
        parts = choose(
            "Parts", schemes.PARTS, "parts", _START.parts, help="The matched span, or its sentence."
        )
        side = choose("Side", schemes.SIDES, "side", _START.side, help="The match, its translation, or both.")
        order = choose("Order", schemes.ORDERS, "order", _START.order, disabled=side != "both")
    return schemes.scheme_with(coverage, parts, side, order)


def configured_enricher(study: Study) -> Enricher:
    default = EnrichmentSettings()
    with st.popover("Retrieval settings"):
        settings = EnrichmentSettings(
            formal_cover=st.radio(
                "Formal cover",
                FORMAL_COVERS,
                horizontal=True,
                help="Every longest shared n-gram, or the fewest that cover the same words.",
            ),
            embedding_model=st.text_input("Embedding model", default.embedding_model).strip(),
            min_gain=st.slider(
                "Gain that a further semantic match must add", 0.05, 1.0, default.min_gain, 0.05
            ),
            max_words=st.number_input("Most words in a line", 1, value=default.max_words, step=32),
            text=st.radio(
                "Text", TEXT_KINDS, horizontal=True, help="Tokenised text is split at spaces only."
            ),
        )
        upload = st.file_uploader("Your own Pharaoh alignments of train", key=f"links {id(study.corpus)}")
    state.check_model(settings.embedding_model)

    key = id(study.corpus), settings, upload and upload.file_id  # an enricher keeps its corpus alive
    with _lock:
        enricher = _enrichers.pop(key, None)
    enricher = enricher or _new_enricher(study, settings, upload.getvalue() if upload else None)
    with _lock:
        _enrichers[key] = enricher
        if len(_enrichers) > _KEPT_ENRICHERS:
            _enrichers.popitem(last=False)
    return enricher


def _new_enricher(study: Study, settings: EnrichmentSettings, links: bytes | None) -> Enricher:
    if links is None:
        return Enricher(study.corpus, settings, study.results)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "The alignment file")
        file.write_bytes(links)
        enricher = Enricher(study.corpus, replace(settings, alignments=file), study.results)
        enricher.prepare([])  # reads the file
    return enricher
