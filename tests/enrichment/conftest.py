import zlib

import numpy as np
import pytest

from tmcore.cache import Results
from tmcore.corpus import Corpus, Pairs
from tmcore.enrichment.enricher import Enricher
from tmcore.enrichment.settings import EnrichmentSettings
from tmcore.retrieval import semantic_vectors

SYNONYMS = {"puppy": "dog", "lawn": "grass", "naps": "sleeps"}


class BagOfWords:
    """Stands in for a sentence-transformers model: words are unrelated unless they are synonyms."""

    def __init__(self):
        self.encoded = []

    def encode(self, texts, **_):
        self.encoded += texts
        return np.array([sum(map(self.vector, text.lower().split() or [""])) for text in texts])

    def vector(self, word):
        return np.random.default_rng(zlib.crc32(SYNONYMS.get(word, word).encode())).normal(size=512)


@pytest.fixture
def toy_model(monkeypatch):
    model = BagOfWords()
    monkeypatch.setattr(semantic_vectors, "_load", lambda identity: model)
    return model


@pytest.fixture(scope="session")
def make_enricher():
    """From (source, target) pairs and test sentences. Nothing is stored on disk unless asked."""

    def pairs(rows):
        return Pairs([source for source, _ in rows], [target for _, target in rows])

    def make(train, test=("unused",), dev=None, on_disk=False, **settings):
        corpus = Corpus("toy", "en", "de", pairs([(s, "") for s in test]), pairs(train), dev and pairs(dev))
        return Enricher(corpus, EnrichmentSettings(**settings), Results(on_disk))

    return make
