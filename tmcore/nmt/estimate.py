"""How long a model will take, from timing a few of its batches."""

import time
from dataclasses import dataclass

import numpy as np

from tmcore.nmt.hardware import claimed_device
from tmcore.nmt.model import Translator
from tmcore.nmt.presets import Preset
from tmcore.nmt.task import Task
from tmcore.nmt.training import Trainer
from tmcore.nmt.translation import translate, translation_batches

_TIMED_BATCHES = 6


@dataclass(frozen=True)
class Estimate:
    seconds: float  # to train for every epoch, and then translate
    on_gpu: bool


def estimate_model(task: Task, preset: Preset) -> Estimate:
    """Time a throwaway model on training batches from short to long, and on one batch of translations."""
    with claimed_device(preset.threads) as device:
        model = Translator(preset, len(task.source_vocabulary), len(task.target_vocabulary))
        trainer = Trainer(model, task.train, task.dev, 0, device)

        # An untrained model rarely ends a sentence early, so this errs on the long side.
        to_translate = translation_batches(task, preset.batch_sentences)
        start = time.monotonic()
        if to_translate:
            translate(model, task, to_translate[len(to_translate) // 2])
        translating = (time.monotonic() - start) * len(to_translate)

        source_lengths = task.train[0].lengths
        epoch = sorted(trainer.epoch_batches(), key=lambda rows: len(rows) * source_lengths[rows].max())
        places = (np.arange(_TIMED_BATCHES) + 0.5) / _TIMED_BATCHES * len(epoch)
        trainer.update(epoch[int(places[-1])])  # the first update also allocates the optimiser's state
        start = time.monotonic()
        for place in places:
            trainer.update(epoch[int(place)])
        model.query.weight.sum().item()  # waits for a GPU to finish
        training = (time.monotonic() - start) / _TIMED_BATCHES * len(epoch) * preset.max_epochs
    return Estimate(training + translating, device.type == "cuda")
