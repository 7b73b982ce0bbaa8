"""How long a model will take, from timing a few of its batches."""

import time
from dataclasses import dataclass

from tmcore.nmt.job import new_trainer
from tmcore.nmt.presets import Preset
from tmcore.nmt.task import Task
from tmcore.nmt.training import Trainer
from tmcore.nmt.translation import translate, translation_batches

_TIMED_BATCHES = 6
_GPU_ROUNDS = 20  # over those batches, so that the models that share a GPU are timed together


@dataclass(frozen=True)
class Estimate:
    seconds: float  # to train for every epoch, and then translate
    on_gpu: bool


def _translating_seconds(trainer: Trainer, task: Task) -> float:
    """An untrained model rarely ends a sentence early, so this errs on the long side."""
    batches = translation_batches(trainer.model, task)
    if not batches:
        return 0
    middle = batches[len(batches) // 2]
    if trainer.device.type == "cuda":  # its libraries load on first use
        translate(trainer.model, task, middle[:1])
    start = time.monotonic()
    translate(trainer.model, task, middle)
    return (time.monotonic() - start) * len(batches)


def _epoch_seconds(trainer: Trainer) -> float:
    source_lengths = trainer.train[0].lengths
    epoch = sorted(trainer.epoch_batches(), key=lambda rows: len(rows) * source_lengths[rows].max())
    sample = [epoch[int((at + 0.5) / _TIMED_BATCHES * len(epoch))] for at in range(_TIMED_BATCHES)]
    trainer.update(sample[-1])  # the first update also sets up the optimiser
    if trainer.device.type == "cuda":  # the first update of each shape also records it
        trainer.update_on_all(sample)
        sample *= _GPU_ROUNDS
    start = time.monotonic()
    trainer.update_on_all(sample)
    return (time.monotonic() - start) / len(sample) * len(epoch)


def estimate_model(task: Task, preset: Preset) -> Estimate:
    """Time a throwaway model on one batch of translations, and on training batches from short to long."""
    with new_trainer(task, preset, seed=0) as trainer:
        seconds = _translating_seconds(trainer, task) + _epoch_seconds(trainer) * preset.max_epochs
    return Estimate(seconds, trainer.device.type == "cuda")
