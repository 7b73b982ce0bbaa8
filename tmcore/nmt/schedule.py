"""Keeps several models training, a slice of time each, and estimates the time left."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from dataclasses import dataclass

import numpy as np

from tmcore import progress
from tmcore.nmt.estimate import estimate_model
from tmcore.nmt.folder import SweepFolder
from tmcore.nmt.job import Advance, advance
from tmcore.nmt.presets import Preset
from tmcore.nmt.task import Finished, Task
from tmcore.parallel import run_jobs


@dataclass(eq=False)
class Pending:
    """A model that is still to be trained."""

    label: str
    key: str
    seed: int
    folder: SweepFolder
    words: int  # in its training input
    make_task: Callable[[], Task]
    finish: Callable[[Finished], None]
    epochs: float = 0
    epoch_seconds: float = 0  # as estimated before training


def _duration(seconds: float) -> str:
    minutes = max(1, round(seconds / 60))
    return f"{minutes // 60} h {minutes % 60} min" if minutes >= 60 else f"{minutes} min"


def _estimate(models: Sequence[Pending], preset: Preset, at_once: int) -> str:
    """Set every model's `epoch_seconds`, and say how long they will all take.

    Of each corpus, the models with the shortest and the longest input are timed. The rest lie between.
    """
    on_gpu = False
    for folder in dict.fromkeys(model.folder for model in models):
        by_words = {model.words: model for model in models if model.folder is folder}
        ends = sorted({min(by_words), max(by_words)})
        # As many are timed at once as will train at once, since they slow one another down.
        copies = max(1, min(at_once, len(models)) // len(ends))
        jobs = [(by_words[words].make_task(), preset) for words in ends] * copies
        timed = list(run_jobs(estimate_model, jobs, at_once))
        on_gpu |= any(estimate.on_gpu for estimate in timed)
        at_ends = np.reshape([estimate.seconds for estimate in timed], (copies, -1)).mean(axis=0)
        for model in models:
            if model.folder is folder:
                model.epoch_seconds = float(np.interp(model.words, ends, at_ends)) / preset.max_epochs
    each = [model.epoch_seconds * preset.max_epochs for model in models]
    total = _duration(max(sum(each) / at_once, *each))
    count = "1 model" if len(models) == 1 else f"{len(models)} models, {min(at_once, len(models))} at a time,"
    return (
        f"Training {count} on the {'GPU' if on_gpu else 'CPU'} will take about {total}, or less if training "
        "stops early. After Ctrl-C, the same command goes on where it was."
    )


class _Clock:
    """Assumes that every model needs all its epochs, so early stopping can only shorten the wait."""

    def __init__(self, models: Sequence[Pending], max_epochs: int) -> None:
        self.models, self.max_epochs = models, max_epochs
        self.total = self._work_left()
        self.work_done = 0.0
        self.start = time.monotonic()

    def _work_left(self) -> float:
        return sum(model.epoch_seconds * (self.max_epochs - model.epochs) for model in self.models)

    def note(self, model: Pending, step: Advance) -> str:
        self.work_done += model.epoch_seconds * (step.epochs - step.epochs_before)
        model.epochs = self.max_epochs if step.trained else step.epochs
        left = self._work_left()
        progress.report("Training", round(1000 * (1 - left / self.total)), 1000)
        if step.result is not None:
            status = f"finished after {step.epochs:.0f} epochs"
        else:
            status = (
                "translating" if step.trained else f"epoch {step.epochs:.1f} of at most {self.max_epochs}"
            )
        if step.dev_losses:
            status += f", dev loss {min(step.dev_losses):.3f}"
        if left and self.work_done:
            status += (
                f"; up to {_duration(left * (time.monotonic() - self.start) / self.work_done)} left in all"
            )
        return f"{model.label}: {status}"


def _run_slice(job: tuple[object, ...]) -> Advance:
    """Run one job on this thread, or on the Dask cluster if there is one."""
    [step] = run_jobs(advance, [job], workers=1)
    return step


def train_all(
    models: Sequence[Pending], preset: Preset, at_once: int, seconds: float, say: Callable[[str], None]
) -> None:
    """Train each model in slices of `seconds`, and save it after each. No model waits for another."""
    if not models:
        return
    say(_estimate(models, preset, at_once))
    waiting, clock = deque(models), _Clock(models, preset.max_epochs)
    running: dict[Future[Advance], tuple[Pending, Task]] = {}
    with ThreadPoolExecutor(at_once) as threads:

        def start_slice(model: Pending, task: Task, checkpoint: bytes) -> None:
            job = task, preset, model.seed, checkpoint, seconds
            running[threads.submit(copy_context().run, _run_slice, job)] = model, task

        while waiting or running:
            while waiting and len(running) < at_once:
                model = waiting.popleft()
                start_slice(model, model.make_task(), model.folder.checkpoint(model.key))
            for done in wait(running, return_when=FIRST_COMPLETED).done:
                (model, task), step = running.pop(done), done.result()
                if step.result is None:
                    start_slice(model, task, step.checkpoint)
                    model.folder.save_checkpoint(model.key, step.checkpoint)
                else:
                    model.finish(step.result)
                say(clock.note(model, step))
