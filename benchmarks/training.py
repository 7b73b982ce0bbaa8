"""Training and translation on Multi30k de-en, on one CPU thread or the GPU."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch

from benchmarks.multi30k import write_split
from benchmarks.timing import Row, timed
from tmcore.corpus import load_corpus
from tmcore.enrichment.enricher import Enricher
from tmcore.nmt.batches import shuffled
from tmcore.nmt.hardware import claimed_device, mixed_precision
from tmcore.nmt.model import Translator
from tmcore.nmt.presets import PRESETS, Preset
from tmcore.nmt.task import Task, TaskMaker
from tmcore.nmt.tokens import PAD
from tmcore.nmt.training import Trainer
from tmcore.nmt.translation import translate, translation_batches


def _trainer(task: Task, preset: Preset, device: torch.device) -> Trainer:
    model = Translator(preset, len(task.source_vocabulary), len(task.target_vocabulary))
    return Trainer(model, task.train, task.dev, 1, device)


def _plain_loop(trainer: Trainer, batches: list[np.ndarray], mixed: bool) -> None:
    """The textbook loop over the same model: random batches, padded to their longest sentence."""
    model, preset, device = trainer.model, trainer.preset, trainer.device
    optimizer = type(trainer.optimizer)(model.parameters(), preset.learning_rate)
    model.noise = torch.Generator(device)
    for rows in batches:
        source, target = (torch.from_numpy(side.padded(rows)).to(device) for side in trainer.train)
        with mixed_precision(device) if mixed else torch.autocast(device.type, enabled=False):
            loss = torch.nn.functional.cross_entropy(
                model(source, target),
                target.flatten(),
                ignore_index=PAD,
                label_smoothing=preset.label_smoothing,
            )
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 5.0)
        optimizer.step()
    model.query.weight.sum().item()  # waits for a GPU


def _training_rows(name: str, task: Task, preset: Preset, count: int, device: torch.device) -> Iterator[Row]:
    """Both loops see the same number of batches; the plain one's time is scaled to the same tokens."""
    random, size = np.random.default_rng(0), preset.batch_sentences
    bucketed = shuffled(*task.train, size, random)[:count]
    plain = np.split(random.permutation(len(task.train[0]))[: count * size], count)
    tokens, plain_tokens = (
        sum(int(side.lengths[np.concatenate(batches)].sum()) for side in task.train)
        for batches in (bucketed, plain)
    )
    with _trainer(task, preset, device) as trainer:
        seconds = timed(partial(trainer.update_on_all, bucketed), repeats=3)  # a GPU first records them
    what = (
        f"{name}, {preset.name} preset: {tokens:,} source and target tokens, {tokens / seconds:,.0f} a second"
    )
    for peer, mixed in (("plain padded loop", False), ("plain padded loop, mixed precision", True)):
        peer_seconds = timed(partial(_plain_loop, _trainer(task, preset, device), plain, mixed), repeats=2)
        yield Row(
            "Training", what, seconds, peer, peer_seconds * tokens / plain_tokens, "" if mixed else "2×"
        )


def _translation_row(task: Task, preset: Preset, device: torch.device) -> Row:
    trainer = _trainer(task, preset, device)
    while not trainer.history.dev_losses:  # an untrained model never ends a sentence
        trainer.step()
    batches = translation_batches(trainer.model, task)[::6]
    seconds = timed(lambda: [translate(trainer.model, task, rows) for rows in batches])
    return Row(f"Translation, beam {preset.beam}", f"{sum(map(len, batches)):,} Multi30k sentences", seconds)


def measure(data: Path) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        write_split(data, Path(folder))
        corpus = load_corpus(folder, "de", "en")
    small, enricher = PRESETS["small"], Enricher(corpus)
    maker = TaskMaker(corpus, small.max_vocabulary)
    baseline = maker.task({name: pairs.source for name, pairs in corpus.splits.items()})
    enriched = maker.task({name: enricher.lines(3, name) for name in corpus.splits})
    with claimed_device(threads=1) as device:
        yield from _training_rows("Multi30k", baseline, small, 12, device)
        yield from _training_rows("Multi30k scheme 3", enriched, small, 8, device)
        yield from _training_rows("Multi30k", baseline, PRESETS["paper"], 3, device)
        yield _translation_row(baseline, small, device)
