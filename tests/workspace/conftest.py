import shutil

import pytest

from tmcore.workspace.workspace import Workspace


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


@pytest.fixture
def folder(sample_data, tmp_path):
    """A study on disk that a test may edit."""
    return shutil.copytree(
        sample_data / "matched", tmp_path / "notices", ignore=shutil.ignore_patterns("*.toml")
    )
