from dataclasses import replace
from functools import cache

import pytest

from tmcore import Settings, Study
from tmcore.corpus import load_corpus


@pytest.fixture(scope="session")
def corpus(sample_data):
    return load_corpus(sample_data / "matched")


@pytest.fixture(scope="session")
def good(corpus):
    """The output of the sample's best system."""
    return corpus.systems["t5-small"]


@pytest.fixture(scope="session")
def study_of(corpus, private_cache):
    """The sample with these systems in place of its own. Other keywords replace parts of the corpus."""

    def make(systems, settings=None, **changes):
        systems = {name: list(lines) for name, lines in systems.items()}
        return Study(replace(corpus, systems=systems, own_scores={}, **changes), Settings(**settings or {}))

    return make


@pytest.fixture(scope="session")
def real_study(real_data, private_cache):
    """A study folder, or a direction of MAFAND, by name."""

    @cache
    def load(name):
        if (real_data / name).is_dir():
            return Study.load(real_data / name)
        source, target = name.split("-")
        pairs, languages = real_data / "mafand/data/json_files", f"_{source}_{target}"
        folder = pairs / name if (pairs / name).is_dir() else pairs / f"{target}-{source}"
        outputs = sorted(real_data.glob(f"mafand/model_predictions/*/*{languages}_*.txt"))
        # Those named rel0 translate a longer test set.
        systems = {file.stem.replace(languages, ""): file for file in outputs if "rel0" not in file.name}
        splits = {split: folder / f"{split}.json" for split in ("train", "dev", "test")}
        return Study.load((), source, target, systems=systems, **splits)

    return load
