import pytest

from tmcore import Settings, Study
from tmcore.corpus import Corpus, Pairs


@pytest.fixture(scope="session")
def sample(sample_data, private_cache):
    return Study.load(sample_data / "matched")


@pytest.fixture
def make_study():
    """Splits are lists of (source, target). Other keywords go to the corpus or the settings."""

    def make(test, train=None, dev=None, settings=None, target_lang="de", **more):
        splits = [rows and Pairs(*map(list, zip(*rows, strict=True))) for rows in (test, train, dev)]
        return Study(Corpus("study", "en", target_lang, *splits, **more), Settings(**settings or {}))

    return make
