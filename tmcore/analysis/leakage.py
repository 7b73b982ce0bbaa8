"""Test sentences that train or dev already hold, and what the scores owe to them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.memories import SIDES
from tmcore.analysis.remembering import remembered
from tmcore.analysis.settings import Settings
from tmcore.analysis.unleaked import NEAR, nearest_entries, unleaked_rows
from tmcore.analysis.view import View
from tmcore.cache import Results
from tmcore.corpus import Corpus

_COLUMNS = ["line", "kind", "similarity", "source", "reference", "split", "file", "found at line"]
_COLUMNS += ["found source", "found target"]


@remembered
def clean_rows(study: Evaluation, near: float = NEAR) -> np.ndarray:
    """The positions of the test lines that do not leak."""
    return unleaked_rows(study.memories, near)


@remembered
def without_leaks(study: Evaluation) -> Evaluation:
    """The same study under the setting `without_leaks`."""
    return Evaluation(study.whole.corpus, replace(study.settings, without_leaks=True), study.results)


def unleaked_corpus(corpus: Corpus) -> Corpus:
    """The corpus without its leaked test lines, for work that has no study."""
    return Evaluation(corpus, Settings(without_leaks=True), Results(on_disk=False)).corpus


def leak_share(study: Evaluation) -> float:
    return 1 - len(clean_rows(study)) / len(study.lines)


def best_unleaked_tm(view: View) -> str | None:
    """The TM that is best on the unleaked lines, if there are any."""
    study, rows = view.study, clean_rows(view.study)
    return study.ranked(list(study.tms), view.metric, rows)[0] if study.tms and len(rows) else None


@remembered
def leaks(study: Evaluation, near: float = NEAR) -> pd.DataFrame:
    """Test sentences whose source or reference is in a memory, exactly or with a chrF of at least `near`."""
    leaked = np.setdiff1d(np.arange(len(study.lines)), clean_rows(study, near)).tolist()
    if not leaked:
        return pd.DataFrame(columns=_COLUMNS)
    found = nearest_entries(study.memories)
    rows = []
    for row in leaked:
        candidates = zip(found.score[row].tolist(), found.index[row].tolist(), strict=True)
        described = [
            _leak(study, row, index, score) for score, index in candidates if index >= 0 and score >= near
        ]
        rows.append(max(described, key=lambda leak: leak[0])[1])
    return pd.DataFrame(rows, columns=_COLUMNS)


def _leak(
    study: Evaluation, row: int, index: int, score: float
) -> tuple[tuple[int, float], tuple[object, ...]]:
    """How close an entry of the largest memory is to a test line, and the table row that describes it."""
    test, memories = study.corpus.test, study.memories
    split, entry = memories.locate(memories.names[-1], index)
    pairs = memories.splits[split]
    same = [side for side in SIDES if getattr(pairs, side)[entry] == getattr(test, side)[row] != ""]
    kind = "same pair" if len(same) == 2 else f"same {same[0]}" if same else "near duplicate"
    found = split, *pairs.origin(entry), pairs.source[entry], pairs.target[entry]
    return (len(same), score), (
        int(study.lines[row]),
        kind,
        score,
        test.source[row],
        test.target[row],
        *found,
    )


@remembered
def scores_without_leaks(study: Evaluation, metric: str = "chrf", near: float = NEAR) -> pd.DataFrame:
    """Each TM's and system's corpus score with and without the leaked sentences."""
    names, clean = [*study.tms, *study.systems], clean_rows(study, near)
    everything = np.array(study.corpus_scores(metric, names))
    without = np.array(study.corpus_scores(metric, names, clean)) if len(clean) else np.nan
    return pd.DataFrame(
        {"name": names, "with leaks": everything, "without leaks": without, "change": without - everything}
    )
