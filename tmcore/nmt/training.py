"""Training, one update at a time, so that it can stop and go on anywhere with the same result."""

import math
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import torch
from torch import Tensor

from tmcore.errors import TMLensError
from tmcore.nmt import batches
from tmcore.nmt.batches import Parallel
from tmcore.nmt.hardware import evaluation_batch_scale, mixed_precision
from tmcore.nmt.model import Translator
from tmcore.nmt.replay import Replayer
from tmcore.nmt.tokens import PAD

_MAX_GRADIENT_NORM = 5.0
_MIN_IMPROVEMENT = 0.005  # of the dev loss, in nats per token


@dataclass
class History:
    """Where training stands."""

    batch: int = 0  # within the epoch
    dev_losses: list[float] = field(default_factory=list)  # one per finished epoch

    @property
    def stalls(self) -> int:
        """The number of epochs that did not improve on those before."""
        best = np.minimum.accumulate([math.inf, *self.dev_losses])[:-1]
        return int((self.dev_losses > best - _MIN_IMPROVEMENT).sum())


def loss_gradient(logits: Tensor, target: Tensor, smoothing: float) -> Tensor:
    """The gradient of the smoothed cross-entropy per sentence with respect to `logits` [B * T, words].

    Written out because autograd's takes longer on a CPU than the output layer itself.
    """
    words = target.reshape(-1, 1)
    gradient = logits.softmax(1).sub_(smoothing / logits.shape[1])
    gradient.scatter_(1, words, gradient.gather(1, words) - (1 - smoothing))
    sentences = (target[:, 0] != PAD).sum()
    return gradient.mul_((words != PAD).to(gradient.dtype) / sentences)


def scaled_loss_gradient(
    logits: Tensor, target: Tensor, smoothing: float, scaler: torch.amp.GradScaler
) -> Tensor:
    """`loss_gradient` times the scaler's factor, in the precision of `logits`.

    Most unscaled entries are too small for float16, so they are rounded to it only after scaling.
    """
    wide = logits.float() if logits.dtype == torch.float16 else logits
    return scaler.scale(loss_gradient(wide, target, smoothing)).to(logits.dtype)


class Trainer:
    """Early stopping on the dev loss: when `finished`, the model holds the weights of its best epoch.

    Use it in a `with` block, which frees what it holds on a GPU.
    """

    def __init__(
        self, model: Translator, train: Parallel, dev: Parallel, seed: int, device: torch.device
    ) -> None:
        model.initialise(seed)
        self.model, self.preset = model.to(device), model.preset
        self.train, self.dev, self.seed, self.device = train, dev, seed, device
        on_gpu = device.type == "cuda"
        rate: float | Tensor = self.preset.learning_rate
        if on_gpu:  # a replayed update reads the rate from the GPU's memory
            rate = torch.tensor(rate, device=device)
        self.optimizer = (
            torch.optim.Adam(model.parameters(), rate, betas=(0.9, 0.98), fused=True)
            if self.preset.optimizer == "adam"
            else torch.optim.SGD(model.parameters(), rate, fused=True)
        )
        self.scaler = torch.amp.GradScaler(device.type, enabled=on_gpu)  # for float16
        self._noise = torch.Generator(device)
        self._replayer = Replayer(self._noise) if on_gpu else None
        self.history = History()
        self._best_weights: dict[str, Tensor] = {}
        self._batches: list[np.ndarray] = []

    def __enter__(self) -> Trainer:
        return self

    def __exit__(self, *_: object) -> None:
        if self._replayer:
            self._replayer.close()

    @property
    def finished(self) -> bool:
        history, preset = self.history, self.preset
        return len(history.dev_losses) >= preset.max_epochs or history.stalls >= preset.patience

    @property
    def epochs(self) -> float:
        """How many are done, with the fraction of the present one."""
        return len(self.history.dev_losses) + self.history.batch / len(self.epoch_batches())

    def state(self) -> dict[str, Any]:
        return {
            "weights": self.model.state_dict(),
            "best_weights": self._best_weights,
            "optimizer": self.optimizer.state_dict(),
            "scaler": self.scaler.state_dict(),
            "history": asdict(self.history),
        }

    def restore(self, state: dict[str, Any]) -> None:
        self.model.load_state_dict(state["weights"])
        self._best_weights = state["best_weights"]
        # The optimiser's settings depend on the device, and the checkpoint may come from another.
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": state["optimizer"]["state"]})
        if state["scaler"]:  # empty when it comes from a CPU
            self.scaler.load_state_dict(state["scaler"])
        self.history = History(**state["history"])
        self._batches = []
        self._set_learning_rate()

    def step(self) -> None:
        """One update and, at the end of an epoch, the check on dev."""
        self.update(self.epoch_batches()[self.history.batch])
        self.history.batch += 1
        if self.history.batch == len(self._batches):
            self._end_epoch()

    def update(self, rows: np.ndarray) -> None:
        """Learn from these training pairs."""
        place = (self.seed, len(self.history.dev_losses), self.history.batch)
        self._noise.manual_seed(int(np.random.SeedSequence(place).generate_state(1)[0]))
        if self._replayer:
            self._replayer.run(self._learn, *(side.padded(rows) for side in self.train))
        else:
            self._learn(*self._tensors(self.train, rows))

    def update_on_all(self, batches: list[np.ndarray]) -> None:
        """Learn from each batch, and wait until a GPU has finished. This is for timing."""
        for rows in batches:
            self.update(rows)
        self.model.query.weight.sum().item()

    def _learn(self, source: Tensor, target: Tensor) -> None:
        self.model.noise = self._noise
        with mixed_precision(self.device):
            logits = self.model(source, target)
        self.model.noise = None
        logits.backward(
            scaled_loss_gradient(logits.detach(), target, self.preset.label_smoothing, self.scaler)
        )
        self.scaler.unscale_(self.optimizer)
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), _MAX_GRADIENT_NORM)
        if self._replayer:  # Adam must be told when it is being recorded, and warns if told so in vain
            self.optimizer.param_groups[0]["capturable"] = torch.cuda.is_current_stream_capturing()
        self.scaler.step(self.optimizer)
        self.scaler.update()
        self.optimizer.zero_grad()

    @torch.no_grad()
    def dev_loss(self) -> float:
        """Cross-entropy per token."""
        source_lengths, target_lengths = (side.lengths for side in self.dev)
        total, size, scale = 0.0, self.preset.batch_sentences, evaluation_batch_scale(self.device)
        for rows in batches.by_length(source_lengths, target_lengths, size, scale):
            source, target = self._tensors(self.dev, rows)
            with mixed_precision(self.device):
                logits = self.model(source, target)
            total += torch.nn.functional.cross_entropy(
                logits.float(), target.flatten(), ignore_index=PAD, reduction="sum"
            ).item()
        return total / int(target_lengths.sum())

    def _tensors(self, pairs: Parallel, rows: np.ndarray) -> list[Tensor]:
        return [torch.from_numpy(side.padded(rows)).to(self.device) for side in pairs]

    def epoch_batches(self) -> list[np.ndarray]:
        """The rows of each batch of the present epoch."""
        if not self._batches:
            random = np.random.default_rng((self.seed, len(self.history.dev_losses)))
            size = self.preset.batch_sentences
            passes = math.ceil(self.preset.min_epoch_batches / math.ceil(len(self.train[0]) / size))
            epoch = [rows for _ in range(passes) for rows in batches.shuffled(*self.train, size, random)]
            self._batches = epoch[: self.preset.max_epoch_batches]
        return self._batches

    def _set_learning_rate(self) -> None:
        rate, group = self.preset.learning_rate / 2**self.history.stalls, self.optimizer.param_groups[0]
        group["lr"] = group["lr"].fill_(rate) if self._replayer else rate

    def _end_epoch(self) -> None:
        loss, losses = self.dev_loss(), self.history.dev_losses
        if not math.isfinite(loss):
            raise TMLensError(f"Training diverged in epoch {len(losses) + 1}. Try another seed or preset.")
        if loss < min(losses, default=math.inf):
            self._best_weights = {name: weights.clone() for name, weights in self.model.state_dict().items()}
        losses.append(loss)
        self.history.batch, self._batches = 0, []
        self._set_learning_rate()
        if self.finished:
            self.model.load_state_dict(self._best_weights)
