import pytest

from tmcore import Study


@pytest.fixture(scope="session")
def matched(sample_data, private_cache):
    return Study.load(sample_data / "matched")


@pytest.fixture(scope="session")
def mismatched(sample_data, private_cache):
    return Study.load(sample_data / "mismatched")
