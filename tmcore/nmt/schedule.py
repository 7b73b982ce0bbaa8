"""Keeps several models training, a slice of time each, and estimates the time left."""

import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tmcore import progress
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
    epoch_cost: int  # in any unit that is the same for all models
    make_task: Callable[[], Task]
    finish: Callable[[Finished], None]
    epochs: float = 0


def _duration(seconds: float) -> str:
    minutes = max(1, round(seconds / 60))
    return f"{minutes // 60} h {minutes % 60} min" if minutes >= 60 else f"{minutes} min"


class _Clock:
    """Assumes that every model needs all its epochs, so early stopping can only shorten the wait."""

    def __init__(self, models: Sequence[Pending], max_epochs: int) -> None:
        self.models, self.max_epochs = models, max_epochs
        self.total = self._work_left()
        self.work_done = 0.0
        self.start = time.monotonic()

    def _work_left(self) -> int:
        return round(sum(model.epoch_cost * (self.max_epochs - model.epochs) for model in self.models))

    def note(self, model: Pending, step: Advance) -> str:
        self.work_done += model.epoch_cost * (step.epochs - step.epochs_before)
        model.epochs = self.max_epochs if step.trained else step.epochs
        left = self._work_left()
        progress.report("Training", self.total - left, self.total)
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


def train_all(
    models: Sequence[Pending], preset: Preset, at_once: int, seconds: float, say: Callable[[str], None]
) -> None:
    """Slices of equal time, rather than epochs, keep every worker busy when models differ in speed."""
    waiting, clock = deque(models), _Clock(models, preset.max_epochs)
    active: dict[Pending, tuple[Task, bytes]] = {}
    while waiting or active:
        while waiting and len(active) < at_once:
            model = waiting.popleft()
            active[model] = model.make_task(), model.folder.checkpoint(model.key)
        jobs = [
            (task, preset, model.seed, checkpoint, seconds) for model, (task, checkpoint) in active.items()
        ]
        for model, step in zip(list(active), run_jobs(advance, jobs, at_once), strict=True):
            if step.result is None:
                model.folder.save_checkpoint(model.key, step.checkpoint)
                active[model] = active[model][0], step.checkpoint
            else:
                model.finish(step.result)
                del active[model]
            say(clock.note(model, step))
