"""The unit of work of a sweep: take one model a little further.

A job gets and returns all its state, so it may run on any thread or machine, and a resumed sweep takes
the same path as an unbroken one.
"""

import io
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch

from tmcore.nmt.hardware import claimed_device
from tmcore.nmt.model import Translator
from tmcore.nmt.presets import Preset
from tmcore.nmt.task import Finished, Task
from tmcore.nmt.training import Trainer
from tmcore.nmt.translation import translate, translation_batches


@dataclass(frozen=True)
class Advance:
    epochs_before: float
    epochs: float
    dev_losses: list[float]
    trained: bool
    checkpoint: bytes  # what the next job starts from; empty once there is a result
    result: Finished | None


@contextmanager
def new_trainer(task: Task, preset: Preset, seed: int) -> Iterator[Trainer]:
    """An untrained model on the device that is free for it."""
    model = Translator(preset, len(task.source_vocabulary), len(task.target_vocabulary))
    with (
        claimed_device(preset.threads) as device,
        Trainer(model, task.train, task.dev, seed, device) as trainer,
    ):
        yield trainer


def advance(task: Task, preset: Preset, seed: int, checkpoint: bytes, seconds: float) -> Advance:
    """Train, then translate, for about `seconds`, and for one batch at least."""
    with new_trainer(task, preset, seed) as trainer:
        model = trainer.model
        translated: dict[int, str] = {}
        if checkpoint:
            stored = torch.load(io.BytesIO(checkpoint), map_location="cpu", weights_only=True)
            trainer.restore(stored["trainer"])
            translated = stored["translated"]
        epochs_before = trainer.epochs
        waiting = [rows for rows in translation_batches(model, task) if not translated.keys() >= set(rows)]
        deadline = time.monotonic() + seconds
        while waiting:
            if trainer.finished:
                rows = waiting.pop()
                translated.update(zip(rows.tolist(), translate(model, task, rows), strict=True))
            else:
                trainer.step()
            if time.monotonic() >= deadline:
                break
        standing = (epochs_before, trainer.epochs, trainer.history.dev_losses, trainer.finished)
        if not waiting:
            lines = [translated.get(row, "") for row in range(len(task.lines))]
            dev, test = lines[: task.dev_lines], lines[task.dev_lines :]
            return Advance(*standing, b"", Finished(dev, test, trainer.history.dev_losses))
        saved = io.BytesIO()
        torch.save({"trainer": trainer.state(), "translated": translated}, saved)
        return Advance(*standing, saved.getvalue(), None)
