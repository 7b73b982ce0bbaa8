"""Lines of text in, lines of text out."""

from collections.abc import Sequence

import numpy as np
import torch

from tmcore.enrichment.markup import MARKERS
from tmcore.nmt.batches import Sentences, by_length
from tmcore.nmt.hardware import evaluation_batch_scale
from tmcore.nmt.model import Translator
from tmcore.nmt.search import beam_search
from tmcore.nmt.task import Task, source_tokens
from tmcore.nmt.tokens import UNKNOWN, as_copied, detokenise


def translation_batches(model: Translator, task: Task) -> list[np.ndarray]:
    """The lines of the task that are not empty, in batches that end at about the same step."""
    rows = np.flatnonzero(task.limits)
    lengths = np.array([len(source_tokens(task.lines[row])) for row in rows])
    size, scale = model.preset.batch_sentences, evaluation_batch_scale(model.device)
    return [rows[batch] for batch in by_length(lengths, task.limits[rows], size, scale)]


def _copyable(tokens: Sequence[str], width: int) -> list[bool]:
    """An unknown word stands for a word, never for a marker or a punctuation mark."""
    words = [token not in MARKERS and any(map(str.isalnum, token)) for token in tokens]
    return words + [False] * (width - len(words))


def translate(model: Translator, task: Task, rows: np.ndarray) -> list[str]:
    """An unknown word becomes the source word that got most attention."""
    tokens = [source_tokens(task.lines[row]) for row in rows]
    source = Sentences.of(map(task.source_vocabulary.encode, tokens)).padded(np.arange(len(rows)))
    copyable = [_copyable(line, source.shape[1]) for line in tokens]
    device = model.device
    found = beam_search(
        model,
        torch.tensor(source, device=device),
        torch.tensor(copyable, device=device),
        torch.tensor(task.limits[rows], device=device),
        model.preset.beam,
    )
    words = task.target_vocabulary.tokens
    return [
        detokenise(
            as_copied(line[position], task.unspaced_target) if word == UNKNOWN else words[word]
            for word, position in zip(*hypothesis, strict=True)
        )
        for line, hypothesis in zip(tokens, found, strict=True)
    ]
