"""Test sentences that train or dev already hold, and what the scores owe to them."""

import numpy as np
import pandas as pd

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.memories import SIDES
from tmcore.analysis.remembering import remembered

NEAR = 90.0  # chrF
_COLUMNS = ["line", "kind", "similarity", "source", "reference", "split", "file", "found at line"]
_COLUMNS += ["found source", "found target"]


@remembered
def leaks(study: Evaluation, near: float = NEAR) -> pd.DataFrame:
    """Test sentences whose source or reference is in a memory, exactly or with a chrF of at least `near`."""
    test, memories = study.corpus.test, study.memories
    rows = []
    for memory in memories.names[-1:]:
        found = {side: memories.matches(memory, side, memories.matcher(side, "chrf")) for side in SIDES}
        scores, indexes = (
            np.hstack([getattr(found[side], part) for side in SIDES]) for part in ("score", "index")
        )
        for row in np.flatnonzero(scores.max(axis=1) >= near).tolist():
            candidates = []
            for score, index in zip(scores[row].tolist(), indexes[row].tolist(), strict=True):
                if index >= 0 and score >= near:
                    split, i = memories.locate(memory, index)
                    pairs = memories.splits[split]
                    same = [
                        side for side in SIDES if getattr(pairs, side)[i] == getattr(test, side)[row] != ""
                    ]
                    kind = "same pair" if len(same) == 2 else f"same {same[0]}" if same else "near duplicate"
                    where = split, *pairs.origin(i), pairs.source[i], pairs.target[i]
                    candidates.append(
                        (
                            (len(same), score),
                            (row + 1, kind, score, test.source[row], test.target[row], *where),
                        )
                    )
            rows += [max(candidates, key=lambda candidate: candidate[0])[1]] if candidates else []
    return pd.DataFrame(rows, columns=_COLUMNS)


@remembered
def scores_without_leaks(study: Evaluation, metric: str = "chrf", near: float = NEAR) -> pd.DataFrame:
    """Each TM's and system's corpus score with and without the leaked sentences."""
    names = [*study.tms, *study.systems]
    clean = np.setdiff1d(np.arange(len(study.corpus.test)), leaks(study, near)["line"].to_numpy(int) - 1)
    everything = np.array(study.corpus_scores(metric, names))
    without = np.array(study.corpus_scores(metric, names, clean)) if len(clean) else np.nan
    return pd.DataFrame(
        {"name": names, "with leaks": everything, "without leaks": without, "change": without - everything}
    )
