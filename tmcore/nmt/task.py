"""All that one model is given: its training pairs as token ids, and the lines to translate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tmcore.corpus import Corpus, Pairs
from tmcore.enrichment.markup import MARKERS
from tmcore.errors import InputError
from tmcore.languages import is_unspaced
from tmcore.nmt.batches import Parallel, Sentences
from tmcore.nmt.tokens import Vocabulary, tokenise

MAX_TRAINING_TOKENS = 256
MAX_OUTPUT_TOKENS = 512
_HELD_OUT_SHARE = 10  # one pair in so many
_MAX_HELD_OUT = 1_000

Sources = dict[str, list[str]]  # split -> the model's input for each pair, enriched or not


@dataclass(frozen=True)
class Task:
    source_vocabulary: Vocabulary
    target_vocabulary: Vocabulary
    train: Parallel
    dev: Parallel
    lines: list[str]  # dev, then test
    dev_lines: int
    limits: np.ndarray  # the most tokens that the translation of each line may have; 0 for an empty line
    unspaced_target: bool


@dataclass(frozen=True)
class Finished:
    """What is kept of a trained model: its translations."""

    dev: list[str]
    test: list[str]
    dev_losses: list[float]


def with_dev(corpus: Corpus) -> Corpus:
    """Early stopping and the choice of a scheme need dev. Where there is none, it is taken out of train."""
    train = corpus.train
    if train is None or len(train) < 2:
        raise InputError(f"Training needs a train split of two or more pairs, and {corpus.name} has none.")
    if corpus.dev:
        return corpus
    count = min(_MAX_HELD_OUT, max(1, len(train) // _HELD_OUT_SHARE))
    dev, rest = (
        Pairs([train.source[row] for row in sorted(rows)], [train.target[row] for row in sorted(rows)])
        for rows in np.split(np.random.default_rng(0).permutation(len(train)), [count])
    )
    return replace(corpus, train=rest, dev=dev)


def source_tokens(line: str) -> list[str]:
    return tokenise(line, whole=MARKERS)


def _token_counts(lines: Sequence[str]) -> np.ndarray:
    return np.array([len(tokenise(line)) for line in lines])


class TaskMaker:
    """Judges pairs by their unenriched text, so that every scheme trains on the same ones."""

    def __init__(self, corpus: Corpus, max_vocabulary: int) -> None:
        self.max_vocabulary = max_vocabulary
        self.rows: dict[str, list[int]] = {}
        self.targets: dict[str, list[list[str]]] = {}
        lengths = {name: _token_counts(pairs.source) for name, pairs in corpus.splits.items()}
        for name in ("train", "dev"):
            targets = [tokenise(line) for line in corpus.splits[name].target]
            sides = np.array([lengths[name], list(map(len, targets))])
            self.rows[name] = np.flatnonzero(((sides > 0) & (sides <= MAX_TRAINING_TOKENS)).all(0)).tolist()
            self.targets[name] = [targets[row] for row in self.rows[name]]
            if not self.rows[name]:
                raise InputError(
                    f"No {name} pair of {corpus.name} has 1 to {MAX_TRAINING_TOKENS} tokens on both sides."
                )
        self.left_out = len(lengths["train"]) - len(self.rows["train"])
        target_tokens = sum(map(len, self.targets["train"]))
        ratio = target_tokens / lengths["train"][self.rows["train"]].sum()
        inputs = np.concatenate([lengths["dev"], lengths["test"]])
        self.limits = np.minimum(2 * ratio * inputs + 10, MAX_OUTPUT_TOKENS).astype(np.int64) * (inputs > 0)
        self.unspaced_target = is_unspaced(corpus.splits["train"].target)

    def task(self, sources: Sources) -> Task:
        tokens = {
            name: [source_tokens(sources[name][row]) for row in rows] for name, rows in self.rows.items()
        }
        source = Vocabulary(tokens["train"], self.max_vocabulary)
        target = Vocabulary(self.targets["train"], self.max_vocabulary)
        train, dev = (
            (
                Sentences.of(map(source.encode, tokens[name])),
                Sentences.of(map(target.encode, self.targets[name])),
            )
            for name in ("train", "dev")
        )
        lines = sources["dev"] + sources["test"]
        return Task(source, target, train, dev, lines, len(sources["dev"]), self.limits, self.unspaced_target)
