from dataclasses import replace

import pytest

from tmcore import Study
from tmcore.corpus import Pairs


@pytest.fixture(scope="session")
def matched(sample_data, private_cache):
    return Study.load(sample_data / "matched")


@pytest.fixture(scope="session")
def mismatched(sample_data, private_cache):
    return Study.load(sample_data / "mismatched")


@pytest.fixture(scope="session")
def respelt(matched):
    """Matched in domain, but train's targets have another spelling."""
    train = matched.corpus.train
    targets = [text.replace("e", "ë").replace("n", "ŋ") for text in train.target]
    return Study(replace(matched.corpus, train=Pairs(train.source, targets)))
