import os

import pytest

from benchmarks.multi30k import write_split
from tmcore.corpus import load_corpus
from tmcore.enrichment.enricher import Enricher


@pytest.fixture(scope="module")
def mean_matches(real_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("multi30k")
    write_split(real_data, folder)

    def measure(language, kind):
        corpus = load_corpus([folder], language, "de" if language == "en" else "en")
        return Enricher(corpus).split("test").covers(kind).sizes.mean()

    return measure


@pytest.mark.parametrize(("language", "published"), [("de", 5.03), ("en", 5.50), ("fr", 5.40)])
def test_formal_covers_are_as_large_as_the_papers(mean_matches, language, published):
    assert mean_matches(language, "formal") == pytest.approx(published, abs=0.3)


@pytest.mark.skipif(not os.environ.get("TMLENS_SLOW_TESTS"), reason="embeds 81,000 sentences")
@pytest.mark.parametrize(("language", "published"), [("de", 2.81), ("en", 2.22), ("fr", 2.69)])
def test_semantic_covers_are_as_large_as_the_papers(mean_matches, language, published):
    assert mean_matches(language, "semantic") == pytest.approx(published, abs=0.6)
