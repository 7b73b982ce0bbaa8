"""The searches behind the verdict on the splits. Each compares memories of equal size, on each side."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from tmcore import progress
from tmcore.analysis.before_test import TWO_SPLITS
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.memories import SIDES
from tmcore.analysis.needs import require
from tmcore.analysis.remembering import remembered
from tmcore.analysis.samples import filled_rows, sample, splits_with_text, texts
from tmcore.analysis.unleaked import NEAR
from tmcore.cache import Arrays, key_of
from tmcore.metrics.options import MetricOptions
from tmcore.retrieval.matchers import make_matcher
from tmcore.retrieval.search import search

GAP = 2.0  # chrF points: a smaller gap is no mismatch, however certain
DRIFT = 4.0  # chrF points: the limit for comparisons that differ a little even in matched data
_LEEWAY = 1.0  # chrF points: a "no" needs the whole interval within this of the limit
SIDE_DIFFERENCE = "target minus source"
_DRAWS = 4
_FEW_BLANKS = 0.01
_MOSTLY = 0.5
_MAX_QUERIES, _MAX_MEMORY = 1200, 2000
_MAX_HALF = {2: 600, 3: 250}  # by the number of splits: with three, halving is only a check on the others
_STRETCHES = 10  # a split is halved by dealing out this many stretches, which keeps most documents whole
_Z = 1.96
_COLUMNS = ["control", "side", "gap", "low", "high", "size", "answer"]


@dataclass(frozen=True)
class Control:
    question: str
    method: str  # what the gap measures, in plain words
    split: str  # whose sentences are looked up
    near: str  # the split that they resemble if the data are mismatched
    far: str  # the memory that is sampled
    sign: int  # of the gap when the answer is yes
    limit: float  # the smallest gap that counts

    def answer(self, gap: float, low: float, high: float) -> str:
        least, most = sorted([self.sign * low, self.sign * high])
        if self.sign * gap >= self.limit and least > 0:
            return "yes"
        return "no" if most < self.limit + _LEEWAY else "unclear"


def own_half(split: str, memory: str) -> Control:
    method = (
        f"Half of {split}’s best matches in its other half, minus those in as many sentences of {memory}."
    )
    return Control(f"Is {split} closer to itself than to {memory}?", method, split, split, memory, 1, DRIFT)


DEV_CONTROL = "Is test closer to dev than to train?"
TEST_CONTROL = "Is test further from train than dev is?"
_DEV_METHOD = "Test’s best matches in dev, minus those in as many sentences of train."
_TEST_METHOD = "Test’s best matches in train, minus dev’s. Below zero means further."
CONTROLS = {
    each.question: each
    for each in (
        Control(DEV_CONTROL, _DEV_METHOD, "test", "dev", "train", 1, GAP),
        Control(TEST_CONTROL, _TEST_METHOD, "test", "dev", "train", -1, DRIFT),
        own_half("test", "train"),
        own_half("test", "dev"),
        own_half("dev", "train"),
    )
}


class _Gap(NamedTuple):
    mean: float
    error: float  # the standard error
    size: int  # of each memory
    by_draw: np.ndarray  # [draw, sentence], where the gap is one between matches of the same sentences


def _usable_splits(study: Evaluation, side: str) -> list[str]:
    """The splits that have text on this side, and enough of it to be halved."""
    return [split for split in splits_with_text(study, side) if len(filled_rows(study, split)) > 1]


@remembered
def control(study: Evaluation) -> pd.DataFrame:
    """The questions behind the verdict on the splits, each with its answer on each side.

    `gap` is a difference in the mean chrF of best matches, and `low` and `high` bound its 95% interval.
    `size` is the number of sentences in each of the memories compared.
    """
    require(study, TWO_SPLITS)
    splits = {side: _usable_splits(study, side) for side in SIDES}
    on_both_sides = [split for split in splits["source"] if split in splits["target"]]
    found: dict[tuple[str, str], _Gap] = {}
    for done, side in enumerate(SIDES):
        progress.report("Comparing equal-sized memories", done, len(SIDES))
        gaps = _three_split_gaps(study, side) if len(splits[side]) == 3 else {}
        # Where test lacks a side, the other splits are compared on both, so that the sides can be too.
        for halved in splits[side], on_both_sides:
            if len(halved) > 1:
                gaps = _halves_gap(study, side, halved) | gaps
        found |= {(question, side): gap for question, gap in gaps.items()}
    progress.report("Comparing equal-sized memories", len(SIDES), len(SIDES))
    for question in CONTROLS:
        source, target = (found.get((question, side)) for side in SIDES)
        if source and target:
            found[question, SIDE_DIFFERENCE] = _mean_gap(target.by_draw - source.by_draw, source.size)
            break
    in_order = sorted(found, key=lambda place: list(CONTROLS).index(place[0]))
    return pd.DataFrame([_answered(*place, found[place]) for place in in_order], columns=_COLUMNS)


def _three_split_gaps(study: Evaluation, side: str) -> dict[str, _Gap]:
    found = _cached(_search_three_splits, study, side, ["train", "dev", "test"])
    size, of_test, of_dev = int(found["size"]), found["test in train"].mean(axis=0), found["dev in train"]
    error = np.sqrt(of_test.var() / len(of_test) + of_dev.var() / len(of_dev))
    return {
        DEV_CONTROL: _mean_gap(found["test in dev"] - found["test in train"], size),
        TEST_CONTROL: _Gap(of_test.mean() - of_dev.mean(), error, size, np.empty(0)),
    }


def _halves_gap(study: Evaluation, side: str, splits: Sequence[str]) -> dict[str, _Gap]:
    found = _cached(_search_halves, study, side, splits)
    gaps = found["in own half"] - found["in memory"]
    # Splits that were dealt without leaks keep repeated sentences together, which is no sign of a mismatch.
    is_repeated = found["in own half"] >= NEAR
    if 0 < is_repeated.mean() < _MOSTLY:
        gaps[:, is_repeated] = gaps[:, ~is_repeated].mean(axis=1, keepdims=True)
    gap = _mean_gap(gaps, int(found["size"]))
    return {own_half(splits[-1], splits[0]).question: gap}


def effect_of_leaks(study: Evaluation) -> float:
    """How far the leaked sentences move the gap between dev and train, on the side where they do so most.

    It needs no further search. Where there is no such gap, or every sentence leaks, it is infinite.
    """
    effects = []
    for side in SIDES:
        if len(splits := _usable_splits(study, side)) < 3:
            return np.inf
        found = _cached(_search_three_splits, study, side, splits)
        in_dev, in_train = found["test in dev"], found["test in train"]
        gaps, is_new = (in_dev - in_train).mean(axis=0), np.maximum(in_dev, in_train.max(axis=0)) < NEAR
        effects.append(abs(gaps.mean() - gaps[is_new].mean()) if is_new.any() else np.inf)
    return max(effects)


def leading_gaps(table: pd.DataFrame) -> pd.DataFrame:
    """For each side, the row of the first control that its splits allow."""
    first = table[table["side"].isin(SIDES)].drop_duplicates("side")
    return first.sort_values("side", ignore_index=True)


def _answered(question: str, side: str, gap: _Gap) -> tuple[object, ...]:
    low, high = gap.mean - _Z * gap.error, gap.mean + _Z * gap.error
    answer = CONTROLS[question].answer(gap.mean, low, high) if side in SIDES else ""
    return question, side, gap.mean, low, high, gap.size, answer


def _mean_gap(gaps: np.ndarray, size: int) -> _Gap:
    """Average [draw, sentence] gaps. The error counts the luck of both memories."""
    between_draws = gaps.mean(axis=1).var(ddof=1) * (1 + 1 / len(gaps))
    return _Gap(gaps.mean(), np.sqrt(gaps.mean(axis=0).var() / gaps.shape[1] + between_draws), size, gaps)


def _cached(searches: Callable[..., Arrays], study: Evaluation, side: str, splits: Sequence[str]) -> Arrays:
    """The key does not say which side is the source, so both directions of a pair share the result."""
    digests = study.memories.digests
    text = [(digests[split, side], sorted(digests[split, each] for each in SIDES)) for split in splits]
    key = key_of(searches.__name__, text, study.settings.seed)
    return study.results.get(key, lambda: searches(study, side, *splits))


def _rows(study: Evaluation, split: str) -> np.ndarray:
    """The rows to draw from. Blank lines match nothing, so they are left out unless too few to matter."""
    filled, total = filled_rows(study, split), len(study.corpus.splits[split])
    return np.arange(total) if total - len(filled) < _FEW_BLANKS * total else filled


def _best_chrf(queries: Sequence[str], entries: Sequence[str]) -> np.ndarray:
    """Always plain chrF, the scale on which the limits are set."""
    with progress.listening(lambda *_: None):
        return search(queries, entries, make_matcher("chrf", 0, MetricOptions(), "none")).best.score


def _search_three_splits(study: Evaluation, side: str, *splits: str) -> Arrays:
    train, dev, test = (_rows(study, split) for split in splits)
    random = np.random.default_rng(study.settings.seed)
    size = min(len(train), len(dev), _MAX_MEMORY)
    asked = texts(study, "test", side, sample(random, test, _MAX_QUERIES))
    devs = texts(study, "dev", side, sample(random, dev, size))
    draws = [texts(study, "train", side, sample(random, train, size)) for _ in range(_DRAWS)]
    # Dev's own matches need less precision, so each of its sentences is looked up in only one draw.
    in_train = [_best_chrf(asked + devs[number::_DRAWS], draw) for number, draw in enumerate(draws)]
    return {
        "size": np.array(size),
        "test in dev": _best_chrf(asked, devs),
        "test in train": np.array([found[: len(asked)] for found in in_train]),
        "dev in train": np.concatenate([found[len(asked) :] for found in in_train]),
    }


def _search_halves(study: Evaluation, side: str, *splits: str) -> Arrays:
    """Look half of the last split up in its other half, and in samples of the first split."""
    memory, split, most = splits[0], splits[-1], _MAX_HALF[len(splits)]
    offered, rows = _rows(study, memory), _rows(study, split)
    stretches = np.array_split(rows, _STRETCHES)
    one_half, other_half = np.concatenate(stretches[::2]), np.concatenate(stretches[1::2])
    random = np.random.default_rng(study.settings.seed)
    size = min(len(offered), len(other_half), most)
    asked = texts(study, split, side, sample(random, one_half, most))
    draws = [texts(study, memory, side, sample(random, offered, size)) for _ in range(_DRAWS)]
    return {
        "size": np.array(size),
        "in own half": _best_chrf(asked, texts(study, split, side, sample(random, other_half, size))),
        "in memory": np.array([_best_chrf(asked, draw) for draw in draws]),
    }
