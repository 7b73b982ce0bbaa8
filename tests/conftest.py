import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).resolve().parents[1]

settings.register_profile("quick", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)  # before -m selects by the marks
def pytest_collection_modifyitems(items):
    for item in items:
        if {"real_data", "browser"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["TMLENS_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["TMLENS_NOTES"] = str(tmp_path_factory.mktemp("notes"))
    os.environ["TMLENS_WORKSPACE"] = str(tmp_path_factory.mktemp("workspace"))


@pytest.fixture(scope="session")
def real_data():
    """Public corpora that the project may not ship. Tests that need them skip without them."""
    folder = Path(os.environ.get("TMLENS_TEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the real corpora are not here")
    return folder


@pytest.fixture(scope="session")
def sample_data():
    return ROOT / "sample_data"


@pytest.fixture(scope="session")
def tmlens():
    """Runs the command in a process of its own, and expects success unless `fails=True`."""

    def run(*arguments, fails=False, **options):
        command = [sys.executable, "-m", "tmcore", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        assert "Traceback" not in done.stderr, done.stderr
        assert (done.returncode != 0) == fails, done.stderr
        return done

    return run
