"""Batched beam search. Shapes: B sentences still being translated, K hypotheses each, S source positions."""

from typing import NamedTuple

import torch
from torch import Tensor

from tmcore.nmt.model import Memory, Translator
from tmcore.nmt.tokens import END, PAD, START


class Hypothesis(NamedTuple):
    words: list[int]
    attended: list[int]  # for each word, the copyable source position that got most attention


@torch.no_grad()
def beam_search(
    model: Translator, source: Tensor, copyable: Tensor, limits: Tensor, beam: int
) -> list[Hypothesis]:
    """For each row of `source`, the hypothesis of at most `limits` words with the best mean log-probability.

    It runs in float32: half precision would let the other sentences of a batch tip close choices.
    """
    device = source.device
    sentences = torch.arange(len(source), device=device)
    memory, state = model.encode(source)
    state = state.select(sentences.repeat_interleave(beam))
    scores = torch.full((len(source), beam), -torch.inf, device=device)
    scores[:, 0] = 0
    words = torch.full((len(source), beam), START, device=device)
    trail = source.new_empty((len(source), beam, 0, 2))  # [B, K, steps, (word, attended position)]
    ended = torch.zeros_like(words, dtype=torch.bool)
    found: dict[int, Hypothesis] = {}
    while len(sentences):
        outputs, attention, state = model.decode(words.view(-1, 1), state, memory)
        logits = model.vocabulary(outputs[:, 0]).unflatten(0, words.shape)
        scores, parents, words = _extend(scores, logits, ended)
        rows = torch.arange(len(sentences), device=device)[:, None]
        attended = attention.masked_fill(~copyable[:, None], -1).argmax(2)[rows, parents]
        trail = torch.cat([trail[rows, parents], torch.stack([words, attended], 2)[:, :, None]], 2)
        ended = (words == END) | (words == PAD) | scores.isinf()
        hypotheses = rows * beam + parents
        done = ended.all(1) | (limits <= trail.shape[2])
        if done.any():
            found.update(zip(sentences[done].tolist(), _best(trail[done], scores[done]), strict=True))
            sentences, scores, words, trail, ended, hypotheses, copyable, limits = (
                part[~done] for part in (sentences, scores, words, trail, ended, hypotheses, copyable, limits)
            )
            memory = Memory(*(part[~done] for part in memory))
        state = state.select(hypotheses.flatten())
    return [found[sentence] for sentence in range(len(source))]


def _extend(scores: Tensor, logits: Tensor, ended: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The scores, parents and words [B, K] of the best continuations. An ended one is padded at no cost."""
    logits[:, :, [PAD, START]] = -torch.inf
    steps, words = logits.log_softmax(2).topk(min(scores.shape[1], logits.shape[2]))
    steps[ended] = -torch.inf
    steps[:, :, 0].masked_fill_(ended, 0)
    words[ended] = PAD
    best, chosen = (scores[:, :, None] + steps).flatten(1).topk(scores.shape[1])
    return best, chosen // steps.shape[2], words.flatten(1).gather(1, chosen)


def _best(trail: Tensor, scores: Tensor) -> list[Hypothesis]:
    words = trail[..., 0]
    means = scores / (words != PAD).sum(2)
    # One that was cut off at the limit is usually a loop, and wins only if none came to an end.
    complete = (words == END).any(2) & scores.isfinite()
    means.masked_fill_(complete.any(1, keepdim=True) & ~complete, -torch.inf)
    best = []
    for steps in trail[torch.arange(len(trail), device=trail.device), means.argmax(1)].tolist():
        kept = [step for step in steps if step[0] not in (END, PAD)]
        best.append(Hypothesis([word for word, _ in kept], [position for _, position in kept]))
    return best
