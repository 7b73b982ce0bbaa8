"""Updates on a GPU, recorded once as CUDA graphs and then replayed.

An LSTM's update is thousands of tiny kernels, and launching them from Python takes far longer than
running them. A graph holds one shape of batch, so batches are padded to a few standard shapes.
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from tmcore.nmt.hardware import RECORDING
from tmcore.nmt.tokens import END, PAD

_ROW_STEP = 16
_SHORTEST_STEP = 4

Update = Callable[[Tensor, Tensor], None]  # learns from a batch's source and target


def standard_length(length: int) -> int:
    """The next of 4, 8, ... 32, 40, 48, 56, 64, 80, ..."""
    step = max(_SHORTEST_STEP, 2 ** (length.bit_length() - 3))
    return length + -length % step


def in_standard_shape(source: np.ndarray, target: np.ndarray) -> list[np.ndarray]:
    """Pad a batch. An added row has an empty sentence and no target, so it teaches nothing."""
    rows = len(source)
    padded = [
        np.pad(
            side,
            [(0, -rows % _ROW_STEP), (0, standard_length(side.shape[1]) - side.shape[1])],
            constant_values=PAD,
        )
        for side in (source, target)
    ]
    padded[0][rows:, 0] = END
    return padded


class Replayer:
    """Runs one model's updates on the current stream. `noise` is the generator that they draw from."""

    def __init__(self, noise: torch.Generator) -> None:
        self.noise = noise
        self._graphs: dict[tuple[int, ...], tuple[torch.cuda.CUDAGraph, list[Tensor]]] = {}
        self._memory = torch.cuda.graph_pool_handle()  # only one graph runs at a time, so they share it
        self._has_run = False

    def run(self, update: Update, source: np.ndarray, target: np.ndarray) -> None:
        batch = [torch.from_numpy(side) for side in in_standard_shape(source, target)]
        shape = (*batch[0].shape, batch[1].shape[1])
        if shape not in self._graphs:
            inputs = [side.to(self.noise.device) for side in batch]
            # Otherwise all models share one thread for their gradients, and wait for one another.
            with torch.autograd.set_multithreading_enabled(False):
                if not self._has_run:  # the first update sets up the optimiser, which must not be replayed
                    self._has_run = True
                    update(*inputs)
                    return
                self._graphs[shape] = self._record(update, inputs), inputs
        graph, inputs = self._graphs[shape]
        for place, side in zip(inputs, batch, strict=True):
            place.copy_(side)
        graph.replay()

    def _record(self, update: Update, inputs: list[Tensor]) -> torch.cuda.CUDAGraph:
        with RECORDING:
            graph = torch.cuda.CUDAGraph()
            graph.register_generator_state(self.noise)
            graph.capture_begin(self._memory, capture_error_mode="thread_local")  # other models go on
            try:
                update(*inputs)
            finally:
                graph.capture_end()
        return graph

    def close(self) -> None:
        """Free the graphs, at a moment when no other model is recording one."""
        torch.cuda.current_stream().synchronize()
        with RECORDING:
            self._graphs.clear()
