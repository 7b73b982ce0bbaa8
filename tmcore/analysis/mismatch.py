"""Whether train, dev and test belong together (Knowles and Littell, section 5), as the TMs show it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tmcore.analysis.before_test import held_out
from tmcore.analysis.comparison import paired_differences
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.memories import SIDES
from tmcore.analysis.needs import DEV, MEMORY, TEST, TRAIN, require
from tmcore.analysis.remembering import remembered, stored
from tmcore.analysis.samples import filled_rows, splits_with_text
from tmcore.retrieval.search import search


@remembered
def signs(study: Evaluation, metric: str = "chrf") -> pd.DataFrame:
    """The paper's two signs of mismatch, each with a paired 95% interval."""
    require(study, TEST, TRAIN, DEV)
    pairs = [study.statistics(metric, tms) for tms in (["TM (dev)", "TM (train)"], ["TM (all)", "TM (dev)"])]
    table = paired_differences(study, metric, pairs)
    table.insert(0, "sign", ["TM (dev) above TM (train)", "TM (all) below TM (dev)"])
    above, below = study.direction(metric) * table[["low", "high"]].to_numpy()
    return table.assign(present=[above.min() > 0, below.max() < 0])


@remembered
def match_distribution(study: Evaluation) -> pd.DataFrame:
    """The best match score of each test sentence, for each memory and side."""
    require(study, TEST, MEMORY)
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
    """The best matches in nested random subsets of a split, with a column for each size."""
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
    require(study, TEST, MEMORY)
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
    """The test sentences for which train has the closer source, although dev has the better translation."""
    require(study, TEST, TRAIN, DEV)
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


@remembered
def typical_rows(study: Evaluation) -> np.ndarray:
    """The rows of the held-out split, from the most typical in length and match scores to the least."""
    _, asking = held_out(study)
    rows = filled_rows(asking, "test")
    measures = [np.array([len(source) for source in asking.corpus.test.source])]
    measures += [asking.memories.matches(split, side).best.score for side, split in _searches(asking)]
    ranks = pd.DataFrame(np.transpose(measures)[rows]).rank(pct=True).to_numpy()
    return rows[np.argsort(((ranks - 0.5) ** 2).sum(axis=1), kind="stable")]


def _searches(study: Evaluation) -> list[tuple[str, str]]:
    sides = [side for side in SIDES if "test" in splits_with_text(study, side)]
    return [(side, split) for side in sides for split in reversed(study.memories.splits)]


def typical_sentence(study: Evaluation, line: int | None = None) -> pd.DataFrame:
    """A test sentence beside its closest sentences in dev and in train, on each side.

    `line` is by default the sentence whose length and match scores are nearest the medians.
    Before there is a test set, it is a line of dev.
    """
    name, asking = held_out(study)
    row = asking.row(line) if line else next(iter(typical_rows(study).tolist()), 0)
    rows: list[tuple[object, ...]] = []
    for side, split in _searches(asking):
        own = (side, name, asking.lines[row], np.nan, getattr(asking.corpus.test, side)[row])
        found = asking.memories.matches(split, side).best
        if not rows or rows[-1][0] != side:
            rows.append(own)
        if (index := int(found.index[row])) >= 0:
            sentence = getattr(asking.memories.splits[split], side)[index]
            rows.append((side, split, index + 1, found.score[row], sentence))
    return pd.DataFrame(rows, columns=["side", "split", "line", "match score", "sentence"])
