"""The training pass of a decoder with input feeding, which has to go word by word.

It computes what `Translator.decode` does for each word in turn, in far fewer operations.
Shapes: B sentences, S source positions, T target positions, W the width.
"""

from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor

from tmcore.nmt.tensor_cores import aligned, lstm_weights, widened

if TYPE_CHECKING:
    from tmcore.nmt.model import DecoderState, Memory, Translator

_Uses = list[tuple[Tensor, Tensor]]  # the input of each product, and the gradient of its result


class _Product(torch.autograd.Function):
    """`inputs @ matrix`, which only notes what the matrix's gradient will need."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, matrix: Tensor, uses: _Uses) -> Tensor:
        ctx.save_for_backward(inputs, matrix)
        ctx.uses = uses
        return inputs @ matrix

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        inputs, matrix = ctx.saved_tensors
        ctx.uses.append((inputs.detach(), gradient))
        return gradient @ matrix.mT, None, None


class _GradientOfAllUses(torch.autograd.Function):
    """Passes a matrix on. Autograd comes back here after all the products with it."""

    @staticmethod
    def forward(ctx: Any, matrix: Tensor, uses: _Uses) -> Tensor:
        ctx.set_materialize_grads(False)
        ctx.uses = uses
        return matrix.view_as(matrix)

    @staticmethod
    def backward(ctx: Any, _: None) -> tuple[Tensor, None]:
        inputs, gradients = (torch.cat(parts, -2) for parts in zip(*ctx.uses, strict=True))
        ctx.uses.clear()
        return inputs.mT @ gradients, None


class _Repeated:
    """A matrix that every step multiplies by. Its gradient is one large product, not T small ones."""

    def __init__(self, matrix: Tensor) -> None:
        self.uses: _Uses = []
        self.matrix = _GradientOfAllUses.apply(matrix, self.uses)

    def __call__(self, inputs: Tensor) -> Tensor:
        return _Product.apply(inputs, self.matrix, self.uses)


def _lstm_cell(gates: Tensor, more_gates: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
    """The next hidden state and cell, from the two halves of the gates' sum."""
    if gates.is_cuda:
        return torch.ops.aten._thnn_fused_lstm_cell(gates, more_gates, cell)[:2]
    admit, keep, content, emit = (gates + more_gates).chunk(4, 1)
    cell = keep.sigmoid() * cell + admit.sigmoid() * content.tanh()
    return emit.sigmoid() * cell.tanh(), cell


def decode_with_feeding(model: Translator, embedded: Tensor, start: DecoderState, memory: Memory) -> Tensor:
    """The attentional outputs [B, T, W] for the true words `embedded` [B, T, W], in their precision."""
    (sentences, steps, width), dtype = embedded.shape, embedded.dtype

    def wide(values: Tensor, *dimensions: int) -> Tensor:
        return widened(values.to(dtype), width, *dimensions)

    # The words and the biases enter the gates of all steps at once. Only the rest must wait its turn.
    known_gates, recurrent = [], []
    for layer, lstm in enumerate(model.decoder):
        from_input, from_hidden, bias, second_bias = lstm_weights(lstm, dtype)
        known = (bias + second_bias).expand(sentences, -1).contiguous()
        if layer == 0:
            from_word, from_input = from_input.chunk(2, 1)
            known_gates.append((wide(embedded, 2).transpose(0, 1) @ from_word.T + known).unbind())
        else:
            known_gates.append(known.expand(steps, -1, -1).unbind())
        recurrent.append(_Repeated(torch.cat([from_input, from_hidden], 1).T))
    query, combine = (_Repeated(wide(linear.weight, 0, 1).T) for linear in (model.query, model.combine))
    states, padding = wide(memory.states, 2), memory.padding.to(dtype)
    match, blend = _Repeated(states.mT), _Repeated(states)

    hidden, cell = (list(wide(part, 2).contiguous().unbind()) for part in (start.hidden, start.cell))
    kept = model.drop(embedded.new_ones(steps, len(hidden), sentences, aligned(width)))
    outputs = [torch.zeros_like(hidden[0])]
    for step in range(steps):
        inputs = outputs[-1]
        for layer in range(len(hidden)):
            if layer:
                inputs = hidden[layer - 1] * kept[step, layer]
            gates = recurrent[layer](torch.cat([inputs, hidden[layer]], 1))
            hidden[layer], cell[layer] = _lstm_cell(gates, known_gates[layer][step], cell[layer])
        attention = (match(query(hidden[-1]).unsqueeze(1)) + padding).softmax(2, dtype)
        context = blend(attention).squeeze(1)
        outputs.append(combine(torch.cat([context, hidden[-1]], 1)).tanh() * kept[step, 0])
    return torch.stack(outputs[1:], 1)[..., :width]
