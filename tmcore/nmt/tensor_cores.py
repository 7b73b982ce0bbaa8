"""Layers padded with zeros to multiples of 16, the sizes on which a GPU's matrix units are fastest.

The paper's width, 500, is not one. A unit whose weights are all zero stays zero, so no result changes.
"""

import torch
from torch import Tensor, nn

_MULTIPLE = 16


def aligned(size: int) -> int:
    return size + -size % _MULTIPLE


def widened(values: Tensor, width: int, *dimensions: int) -> Tensor:
    """Pad each run of `width` entries along these dimensions to `aligned(width)`."""
    if extra := aligned(width) - width:
        for dimension in dimensions:
            runs = values.unflatten(dimension, (-1, width))
            padding = [0, 0] * (values.dim() - 1 - dimension) + [0, extra]
            values = nn.functional.pad(runs, padding).flatten(dimension, dimension + 1)
    return values


def lstm_weights(lstm: nn.Module, dtype: torch.dtype) -> list[Tensor]:
    """A one-layer LSTM's two matrices and two biases, widened. Its input is whole runs of its width."""
    width = lstm.get_parameter("weight_hh_l0").shape[1]
    return [widened(weights.to(dtype), width, *range(weights.dim())) for weights in lstm.parameters()]


def run_lstm(lstm: nn.Module, inputs: Tensor) -> Tensor:
    """The states [B, S, width] of a one-layer LSTM that starts from zero."""
    width = lstm.get_parameter("weight_hh_l0").shape[1]
    if not inputs.is_cuda or width == aligned(width):
        return lstm(inputs)[0]
    # cuDNN wants the weights side by side in one buffer.
    weights = lstm_weights(lstm, inputs.dtype)
    pieces = torch.cat([part.flatten() for part in weights]).split([part.numel() for part in weights])
    weights = [piece.view_as(part) for piece, part in zip(pieces, weights, strict=True)]
    zero = inputs.new_zeros(1, len(inputs), aligned(width))
    states, _, _ = torch.lstm(
        widened(inputs, width, 2),
        (zero, zero),
        weights,
        has_biases=True,
        num_layers=1,
        dropout=0.0,
        train=torch.is_grad_enabled(),
        bidirectional=False,
        batch_first=True,
    )
    return states[..., :width]


def run_linear(linear: nn.Linear, inputs: Tensor) -> Tensor:
    """`linear(inputs)` for inputs [rows, width]."""
    if not inputs.is_cuda:
        return linear(inputs)
    outputs, width = linear.weight.shape
    weight = nn.functional.pad(
        linear.weight.to(inputs.dtype), (0, -width % _MULTIPLE, 0, -outputs % _MULTIPLE)
    )
    bias = widened(linear.bias, outputs, 0)
    return nn.functional.linear(widened(inputs, width, 1), weight, bias)[:, :outputs]
