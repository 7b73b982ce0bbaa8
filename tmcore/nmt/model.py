"""An LSTM encoder-decoder with Luong's global attention.

Shapes: B sentences, S source positions, T target positions, W the preset's width.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from tmcore.nmt.feeding import decode_with_feeding
from tmcore.nmt.presets import Preset
from tmcore.nmt.tensor_cores import run_linear, run_lstm
from tmcore.nmt.tokens import PAD, START

_INITIAL_RANGE = 0.1


class Memory(NamedTuple):
    states: Tensor  # [B, S, W]
    padding: Tensor  # [B, 1, S]: minus infinity at padding, else 0


class DecoderState(NamedTuple):
    hidden: Tensor  # [layers, hypotheses, W]
    cell: Tensor  # [layers, hypotheses, W]
    output: Tensor  # [1, hypotheses, W]: the last attentional output, for input feeding

    def select(self, hypotheses: Tensor) -> DecoderState:
        return DecoderState(*(part.index_select(1, hypotheses) for part in self))


def _reorder(states: Tensor, order: Tensor) -> Tensor:
    """[B, S, W] with its B * S vectors in the given order."""
    return states.flatten(0, 1).index_select(0, order).view(states.shape)


class Translator(nn.Module):
    def __init__(self, preset: Preset, source_words: int, target_words: int) -> None:
        super().__init__()
        self.preset = preset
        # Dropout draws from here while this is set. Torch's global generator is shared between threads.
        self.noise: torch.Generator | None = None
        width, layers = preset.width, range(preset.layers)
        self.source_embedding = nn.Embedding(source_words, width)
        self.target_embedding = nn.Embedding(target_words, width)
        encoder_width = width // 2 if preset.bidirectional else width
        self.rightward = nn.ModuleList(nn.LSTM(width, encoder_width, batch_first=True) for _ in layers)
        self.leftward = nn.ModuleList(
            nn.LSTM(width, encoder_width, batch_first=True) for _ in layers if preset.bidirectional
        )
        self.decoder = nn.ModuleList(
            nn.LSTM(2 * width if preset.input_feeding and layer == 0 else width, width, batch_first=True)
            for layer in layers
        )
        self.query = nn.Linear(width, width, bias=False)
        self.combine = nn.Linear(2 * width, width, bias=False)
        self.vocabulary = nn.Linear(width, target_words)
        if preset.tied_embeddings:
            self.vocabulary.weight = self.target_embedding.weight

    @property
    def device(self) -> torch.device:
        return self.query.weight.device

    def initialise(self, seed: int) -> None:
        generator = torch.Generator().manual_seed(seed)
        for parameter in self.parameters():
            nn.init.uniform_(parameter, -_INITIAL_RANGE, _INITIAL_RANGE, generator=generator)

    def drop(self, values: Tensor) -> Tensor:
        """Apply dropout, if the model is training."""
        if self.noise is None or not self.preset.dropout:
            return values
        keep = 1 - self.preset.dropout
        draws = torch.rand(values.shape, generator=self.noise, device=values.device)
        return values * draws.lt_(keep).to(values.dtype).div_(keep)

    def _embed(self, embedding: nn.Embedding, ids: Tensor) -> Tensor:
        vectors = embedding(ids)
        if torch.is_autocast_enabled(ids.device.type):
            vectors = vectors.to(torch.get_autocast_dtype(ids.device.type))
        return self.drop(vectors * self.preset.embedding_scale)

    def encode(self, source: Tensor) -> tuple[Memory, DecoderState]:
        """Both directions meet a sentence's padding only after its words, so padding changes nothing.

        Packed sequences would do the same, but they bypass the fused LSTM kernel on a CPU.
        """
        real = source != PAD
        last = real.sum(1, keepdim=True) - 1
        rows = torch.arange(len(source), device=source.device)
        positions = torch.arange(source.shape[1], device=source.device)
        mirrored = (torch.where(real, last - positions, positions) + rows[:, None] * len(positions)).flatten()
        states = self._embed(self.source_embedding, source)
        summaries = []
        for layer, rightward in enumerate(self.rightward):
            inputs = self.drop(states) if layer else states
            states = run_lstm(rightward, inputs)
            summary = states.gather(1, last[:, :, None].expand(-1, 1, states.shape[2]))[:, 0]
            if self.preset.bidirectional:
                leftward = _reorder(run_lstm(self.leftward[layer], _reorder(inputs, mirrored)), mirrored)
                states = torch.cat([states, leftward], 2)
                summary = torch.cat([summary, leftward[:, 0]], 1)
            summaries.append(summary)
        start = torch.stack(summaries)
        padding = torch.where(real, 0.0, -torch.inf)[:, None]
        return Memory(states, padding), DecoderState(start, start, torch.zeros_like(start[:1]))

    def decode(
        self, words: Tensor, state: DecoderState, memory: Memory
    ) -> tuple[Tensor, Tensor, DecoderState]:
        """Read `words` [hypotheses, T]; T is 1 with input feeding. A sentence's hypotheses are adjacent.

        Returns outputs [hypotheses, T, W], attention [B, hypotheses * T / B, S] and the next state.
        """
        return self._decode(self._embed(self.target_embedding, words), state, memory)

    def _decode(
        self, states: Tensor, state: DecoderState, memory: Memory
    ) -> tuple[Tensor, Tensor, DecoderState]:
        if self.preset.input_feeding:
            states = torch.cat([states, state.output.transpose(0, 1)], 2)
        hidden, cell = [], []
        for layer, lstm in enumerate(self.decoder):
            before = (state.hidden[layer, None], state.cell[layer, None])
            states, after = lstm(self.drop(states) if layer else states, before)
            hidden.append(after[0])
            cell.append(after[1])
        queries = self.query(states).reshape(len(memory.states), -1, self.preset.width)
        attention = (queries @ memory.states.transpose(1, 2) + memory.padding).softmax(2)
        context = (attention @ memory.states).view_as(states)
        outputs = self.drop(self.combine(torch.cat([context, states], 2)).tanh())
        return outputs, attention, DecoderState(torch.cat(hidden), torch.cat(cell), outputs[None, :, -1])

    def forward(self, source: Tensor, target: Tensor) -> Tensor:
        """Logits [B * T, words] of each target position, given the true words before it."""
        memory, state = self.encode(source)
        embedded = self._embed(self.target_embedding, nn.functional.pad(target[:, :-1], (1, 0), value=START))
        if self.preset.input_feeding:
            outputs = decode_with_feeding(self, embedded, state, memory)
        else:
            outputs, _, _ = self._decode(embedded, state, memory)
        return run_linear(self.vocabulary, outputs.flatten(0, 1))
