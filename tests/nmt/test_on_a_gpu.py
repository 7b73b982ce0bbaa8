"""The GPU path on a real GPU. Without one, `test_gpu.py` simulates what it can."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch

from tmcore.gpus import usable_gpus
from tmcore.nmt.job import advance, new_trainer
from tmcore.nmt.presets import PRESETS
from tmcore.nmt.replay import Replayer, in_standard_shape
from tmcore.nmt.translation import translate

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not usable_gpus(), reason="needs a CUDA GPU")]

BRIEF = {name: replace(PRESETS[name], max_epochs=3, min_epoch_batches=1) for name in ("small", "paper")}


def weights(trainer):
    return torch.nn.utils.parameters_to_vector(trainer.model.parameters()).detach().cpu()


def trained_weights(task, preset, seed=1):
    with new_trainer(task, preset, seed) as trainer:
        while not trainer.finished:
            trainer.step()
        return weights(trainer)


@pytest.mark.parametrize("name", BRIEF)
def test_updates_equal_those_of_a_cpu_in_float32(name, toy, start_training, monkeypatch):
    preset = replace(BRIEF[name], dropout=0, optimizer="sgd", learning_rate=0.1)
    on_cpu, task = start_training(toy, preset)
    start, batches = weights(on_cpu), [np.arange(50), np.arange(50, 100), np.arange(100, 120)]
    with new_trainer(task, preset, 1) as on_gpu:
        on_gpu.scaler = torch.amp.GradScaler(init_scale=1024)  # so that no update is skipped
        for rows in batches:
            on_gpu.update(rows)
        found = weights(on_gpu) - start
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict, raising=False)
    for rows in batches:
        on_cpu.update(rows)
    expected = weights(on_cpu) - start
    assert (found - expected).norm() / expected.norm() < 0.01


@pytest.mark.parametrize("name", BRIEF)
def test_replayed_updates_equal_plain_ones(name, toy, start_training, monkeypatch):
    preset = replace(BRIEF[name], max_epochs=6)
    _, task = start_training(toy, preset)
    replayed = trained_weights(task, preset)

    def plainly(self, update, *batch):
        update(*(torch.from_numpy(side).cuda() for side in in_standard_shape(*batch)))

    monkeypatch.setattr(Replayer, "run", plainly)
    assert torch.equal(trained_weights(task, preset), replayed)


@pytest.mark.parametrize("name", BRIEF)
def test_only_the_seed_decides_the_weights_also_on_threads(name, toy, start_training):
    _, task = start_training(toy, BRIEF[name])
    alone = trained_weights(task, BRIEF[name])
    with ThreadPoolExecutor(3) as threads:
        first, other, second = threads.map(lambda seed: trained_weights(task, BRIEF[name], seed), (1, 2, 1))
    assert torch.equal(first, alone)
    assert torch.equal(second, alone)
    assert not torch.equal(other, alone)


@pytest.mark.parametrize("optimizer", ["adam", "sgd"])
def test_a_resumed_model_equals_an_unbroken_one(optimizer, toy, quick, start_training):
    preset = replace(quick, optimizer=optimizer)
    _, task = start_training(toy, preset)
    step = advance(task, preset, 1, b"", 0)
    while step.result is None:
        step = advance(task, preset, 1, step.checkpoint, 0.05)
    assert step.result == advance(task, preset, 1, b"", np.inf).result


def test_a_model_learns_and_translates_as_it_does_on_a_cpu(toy, start_training):
    _, task = start_training(toy, PRESETS["tiny"])
    rows = np.arange(len(toy.dev), len(task.lines))
    with new_trainer(task, PRESETS["tiny"], 1) as trainer:
        while not trainer.finished:
            trainer.step()
        outputs = translate(trainer.model, task, rows)
    assert np.mean(np.array(outputs) == toy.test.target) >= 0.7
    assert translate(trainer.model.cpu(), task, rows) == outputs
