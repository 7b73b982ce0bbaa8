import random
from dataclasses import replace
from importlib.util import find_spec

import pytest

from tmcore.corpus import Corpus, Pairs
from tmcore.files import write_lines
from tmcore.nmt.presets import PRESETS
from tmcore.nmt.task import TaskMaker

if not find_spec("torch"):
    collect_ignore = ["test_gpu.py", "test_model.py", "test_on_a_gpu.py", "test_sweep.py"]


def toy_pairs(count, seed):
    """Word-for-word translation. A third of the sentences hold a name that occurs nowhere else."""
    rng = random.Random(seed)
    sources, targets = [], []
    for number in range(count):
        words = [(f"s{word}", f"t{word}") for word in rng.sample(range(12), rng.randint(3, 7))]
        if number % 3 == 0:
            words.insert(rng.randrange(len(words)), (f"Name{seed}x{number}",) * 2)
        sources.append(" ".join(source for source, _ in words) + ".")
        targets.append(" ".join(target for _, target in words) + "!")
    return Pairs(sources, targets)


@pytest.fixture(scope="session")
def toy():
    return Corpus("toy", "xx", "yy", test=toy_pairs(40, 3), train=toy_pairs(600, 1), dev=toy_pairs(30, 2))


@pytest.fixture(scope="session")
def toy_folder(toy, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study") / "xx-yy"
    for name, pairs in toy.splits.items():
        write_lines(folder / f"{name}.xx", pairs.source)
        write_lines(folder / f"{name}.yy", pairs.target)
    return folder


@pytest.fixture(scope="session")
def quick():
    """A few updates, with dropout so that the random numbers matter."""
    return replace(
        PRESETS["tiny"], width=32, dropout=0.1, max_epochs=2, min_epoch_batches=1, batch_sentences=64
    )


@pytest.fixture(scope="session")
def start_training():
    import torch

    from tmcore.nmt.model import Translator
    from tmcore.nmt.training import Trainer

    def start(corpus, preset, seed=1):
        sources = {name: pairs.source for name, pairs in corpus.splits.items()}
        task = TaskMaker(corpus, preset.max_vocabulary).task(sources)
        model = Translator(preset, len(task.source_vocabulary), len(task.target_vocabulary))
        return Trainer(model, task.train, task.dev, seed, torch.device("cpu")), task

    return start
