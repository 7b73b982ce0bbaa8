"""Whether train, dev and test belong together (Knowles and Littell, section 5, with controls)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tmcore import progress
from tmcore.analysis.comparison import paired_differences
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.memories import SIDES
from tmcore.analysis.needs import DEV, MEMORY, TRAIN, require
from tmcore.analysis.remembering import remembered, stored
from tmcore.metrics.options import MetricOptions
from tmcore.retrieval.matchers import make_matcher
from tmcore.retrieval.search import search

MIN_SENTENCES = 50
GAP = 2.0  # chrF points: a smaller gap is no mismatch, however certain
MATCHED_WITHIN = 3.0  # chrF points: "matched" needs every interval inside this
DRIFT = 4.0  # chrF points: dev and test are different sentences, so they may differ a little more
LOPSIDED = 1.5  # one side's gap over the other's
_DRAWS = 4
_MAX_QUERIES, _MAX_MEMORY = 3000, 5000
_Z = 1.96

DEV_CONTROL = "test's matches: in dev minus in train"
TEST_CONTROL = "matches in train: test's minus dev's"
_SIDE_DIFFERENCE = "target minus source"


@dataclass(frozen=True)
class Verdict:
    verdict: str  # matched, mismatched or cannot tell
    side: str | None  # where a mismatch lies: both, source or target
    explanation: str


def _sample(random: np.random.Generator, total: int, size: int) -> list[int]:
    return np.sort(random.choice(total, min(size, total), replace=False)).tolist()


@remembered
def signs(study: Evaluation, metric: str = "chrf") -> pd.DataFrame:
    """The paper's two signs of mismatch, each with a paired 95% interval."""
    require(study, TRAIN, DEV)
    pairs = [study.statistics(metric, tms) for tms in (["TM (dev)", "TM (train)"], ["TM (all)", "TM (dev)"])]
    table = paired_differences(study, metric, pairs)
    table.insert(0, "sign", ["TM (dev) above TM (train)", "TM (all) below TM (dev)"])
    above, below = study.direction(metric) * table[["low", "high"]].to_numpy()
    return table.assign(present=[above.min() > 0, below.max() < 0])


def _best_chrf(queries: Sequence[str], entries: Sequence[str]) -> np.ndarray:
    """Always plain chrF, the scale on which the verdict's limits are set."""
    with progress.listening(lambda *_: None):
        return search(queries, entries, make_matcher("chrf", 0, MetricOptions(), "none")).best.score


def _gap_to_dev(gaps: np.ndarray) -> tuple[float, float]:
    """Mean and standard error of [draw, sentence] gaps. Dev is itself one draw, so its luck counts too."""
    between_draws = gaps.mean(axis=1).var(ddof=1) * (1 + 1 / len(gaps))
    return gaps.mean(), np.sqrt(gaps.mean(axis=0).var() / gaps.shape[1] + between_draws)


@stored
def control(study: Evaluation) -> pd.DataFrame:
    """Gaps in mean best-match chrF between memories of equal size, with 95% intervals."""
    require(study, TRAIN, DEV)
    train, dev, test = study.corpus.splits.values()
    random = np.random.default_rng(study.settings.seed)
    size = min(len(train), len(dev), _MAX_MEMORY)
    asked, dev_rows = _sample(random, len(test), _MAX_QUERIES), _sample(random, len(dev), size)
    draws = [_sample(random, len(train), size) for _ in range(_DRAWS)]
    gaps: dict[str, np.ndarray] = {}
    rows = []
    for side in SIDES:
        progress.report("Comparing equal-sized memories", len(gaps), len(SIDES))
        queries, devs = [getattr(test, side)[i] for i in asked], [getattr(dev, side)[i] for i in dev_rows]
        in_train = np.array(
            [_best_chrf(queries + devs, [getattr(train, side)[i] for i in draw]) for draw in draws]
        )
        gaps[side] = _best_chrf(queries, devs) - in_train[:, : len(queries)]
        rows.append((DEV_CONTROL, side, *_gap_to_dev(gaps[side])))
        of_test, of_dev = np.split(in_train.mean(axis=0), [len(queries)])
        error = np.sqrt(of_test.var() / len(of_test) + of_dev.var() / len(of_dev))
        rows.append((TEST_CONTROL, side, of_test.mean() - of_dev.mean(), error))
    progress.report("Comparing equal-sized memories", len(SIDES), len(SIDES))
    rows.append((DEV_CONTROL, _SIDE_DIFFERENCE, *_gap_to_dev(gaps["target"] - gaps["source"])))
    table = pd.DataFrame(rows, columns=["control", "side", "gap", "error"]).sort_values(
        "control", ascending=False, kind="stable"
    )
    margin = _Z * table.pop("error")
    return table.assign(low=table["gap"] - margin, high=table["gap"] + margin, size=size).reset_index(
        drop=True
    )


def _clear(gaps: pd.DataFrame, size: float, sign: int) -> bool:
    """Whether on some side the gap reaches `size` in the direction `sign`, and its interval excludes zero."""
    nearest = gaps["low"] if sign > 0 else -gaps["high"]
    return bool(((sign * gaps["gap"] >= size) & (nearest > 0)).any())


def _points(gaps: pd.DataFrame) -> str:
    source, target = gaps["gap"]
    return f"{source:+.1f} chrF on the source side, {target:+.1f} on the target side"


def _train_is_apart(to_dev: pd.DataFrame, lean: pd.Series) -> Verdict:
    lead = f"The test set is closer to dev than to an equal-sized sample of train ({_points(to_dev)})."
    smaller, larger = sorted(to_dev["gap"])
    if lean["low"] * lean["high"] <= 0 or larger < LOPSIDED * smaller or larger - smaller < GAP:
        return Verdict("mismatched", "both", f"{lead} A gap on both sides points to a difference in domain.")
    side = "target" if lean["gap"] > 0 else "source"
    cause = "dialect, spelling or tokenisation"
    if smaller >= GAP:
        reading = f"A gap on both sides points to domain, and the larger one on the {side} side to {cause}."
        return Verdict("mismatched", side, f"{lead} {reading}")
    return Verdict("mismatched", side, f"{lead} A gap mainly on the {side} side points to {cause}.")


@remembered
def verdict(study: Evaluation) -> Verdict:
    """Matched, mismatched or cannot tell, with the reason in plain words."""
    splits = study.corpus.splits
    if missing := [name for name in ("train", "dev") if name not in splits]:
        return Verdict(
            "cannot tell", None, f"The comparison needs train and dev, and there is no {missing[0]} split."
        )
    smallest = min(splits, key=lambda name: len(splits[name]))
    if len(splits[smallest]) < MIN_SENTENCES:
        return Verdict(
            "cannot tell", None, f"There are too few data: {smallest} has under {MIN_SENTENCES} sentences."
        )
    table = control(study).set_index(["control", "side"])
    to_dev, to_train = (table.loc[name].loc[list(SIDES)] for name in (DEV_CONTROL, TEST_CONTROL))
    if _clear(to_dev, GAP, 1):
        return _train_is_apart(to_dev, table.loc[DEV_CONTROL, _SIDE_DIFFERENCE])
    if _clear(to_dev, GAP, -1):
        lead = (
            f"The test set is further from dev than from an equal-sized sample of train ({_points(to_dev)})."
        )
        return Verdict("mismatched", "both", f"{lead} Dev is the odd one out, so tuning on it may mislead.")
    if _clear(to_train, DRIFT, -1):
        lead = f"The test set is further from train than dev is ({_points(to_train)})."
        return Verdict(
            "mismatched", "both", f"{lead} Test is the odd one out, so dev scores will be too hopeful."
        )
    if to_dev[["low", "high"]].abs().max(axis=None) < MATCHED_WITHIN:
        return Verdict(
            "matched",
            None,
            f"The test set is as close to dev as to an equal-sized sample of train ({_points(to_dev)}).",
        )
    return Verdict(
        "cannot tell", None, f"The gap between dev and train is too uncertain to judge ({_points(to_dev)})."
    )


@remembered
def match_distribution(study: Evaluation) -> pd.DataFrame:
    """The best match score of each test sentence, for each memory and side."""
    require(study, MEMORY)
    tables = [
        pd.DataFrame(
            {
                "name": tm,
                "side": side,
                "line": study.lines,
                "score": study.memories.matches(memory, side).best.score,
            }
        )
        for side in SIDES
        for tm, memory in study.tms.items()
    ]
    return pd.concat(tables, ignore_index=True)


@stored
def _subset_matches(study: Evaluation, split: str, sizes: Sequence[int]) -> pd.DataFrame:
    """Best matches in nested random subsets of a split, one column a size."""
    sources = study.memories.splits[split].source
    shuffled = np.random.default_rng(study.settings.seed).permutation(len(sources))
    columns = {}
    for size in sizes:
        subset, task = np.sort(shuffled[:size]), f"Searching {size:,} pairs of {split}"
        found = search(
            study.corpus.test.source, sources, study.memories.matcher("source"), distinct=subset, task=task
        )
        columns[str(size)] = found.best.index
    return pd.DataFrame(columns)


@remembered
def size_curve(study: Evaluation, metric: str = "chrf") -> pd.DataFrame:
    """The TM's corpus score as random parts of train grow, and TM (dev) at its own size."""
    require(study, MEMORY)
    splits = study.memories.splits
    largest = next(iter(splits))
    total = len(splits[largest])
    wanted = {total // 3**step for step in range(1, 8)} | {len(pairs) for pairs in splits.values()}
    sizes = sorted(size for size in wanted if 10 <= size < total)
    subsets = _subset_matches(study, largest, sizes)
    outputs = {size: study.memories.texts(largest, "target", subsets[size].to_numpy()) for size in subsets}
    scores = map(study.metric(metric).corpus_score, study.statistics_of(metric, outputs).values())
    rows: list[tuple[object, ...]] = [
        (f"TM ({largest})", size, score) for size, score in zip(sizes, scores, strict=True)
    ]
    rows += [
        (f"TM ({name})", len(splits[name]), *study.corpus_scores(metric, [f"TM ({name})"])) for name in splits
    ]
    return pd.DataFrame(rows, columns=["name", "pairs", "score"])


@remembered
def false_friends(study: Evaluation, metric: str = "chrf") -> pd.DataFrame:
    """The sentences that train wins on the source side although dev had the better target."""
    require(study, TRAIN, DEV)
    columns: dict[str, object] = {"line": study.lines}
    columns |= {"source": study.corpus.test.source, "reference": study.corpus.test.target}
    for split in "train", "dev":
        found = study.memories.matches(split, "source").best
        columns[f"{split} match score"] = found.score
        columns[f"{split} source"] = study.memories.texts(split, "source", found.index)
        columns[f"{split} target"] = study.output(f"TM ({split})")
        columns[f"{split} score"] = study.sentence_scores(f"TM ({split})", metric)
    table = pd.DataFrame(columns)
    table.insert(1, "loss", study.direction(metric) * (table["dev score"] - table["train score"]))
    misled = (table["train match score"] >= table["dev match score"]) & (table["loss"] > 0)
    return table[misled].sort_values("loss", ascending=False, ignore_index=True)
