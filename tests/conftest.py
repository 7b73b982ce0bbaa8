import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import tmcore

ROOT = Path(__file__).resolve().parents[1]

settings.register_profile("quick", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("quick")


@pytest.hookimpl(tryfirst=True)  # before -m selects by the marks
def pytest_collection_modifyitems(items):
    for item in items:
        if {"real_data", "browser", "tmlens"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["TMLENS_CACHE"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["TMLENS_NOTES"] = str(tmp_path_factory.mktemp("notes"))
    os.environ["TMLENS_WORKSPACE"] = str(tmp_path_factory.mktemp("workspace"))


@pytest.fixture(autouse=True)
def same_main_module():
    """Streamlit leaves its script as `__main__`, which a later test's worker processes would then run."""
    main = sys.modules["__main__"]
    yield
    sys.modules["__main__"] = main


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
def twenty_systems(sample_data, private_cache):
    """The mismatched sample with twenty systems of long names, each a different blend of its own three."""
    corpus = tmcore.Study.load(sample_data / "mismatched").corpus
    outputs = list(corpus.systems.values())
    models = ["M2M100_418M", "mbart50-many-to-many", "NLLB-200 distilled 600M", "byt5_base"]
    recipes = ["religious_only", "news_finetuned_seed7", "religious_news_backtranslated_finetuned"]
    recipes += ["religious_news_backtranslated_finetuned_ensemble", "WMT24 contrastive submission"]
    names = [f"{model}_{recipe}" for model in models for recipe in recipes]
    systems = {
        name: [outputs[(number + line // (number + 1)) % 3][line] for line in range(len(corpus.test))]
        for number, name in enumerate(names)
    }
    return tmcore.Study(replace(corpus, systems=systems))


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
