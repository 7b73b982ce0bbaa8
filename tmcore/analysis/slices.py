"""Corpus scores within groups of test sentences: by length, by match band or by label."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from tmcore import progress
from tmcore.analysis.baselines import scores_with_intervals
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.remembering import remembered
from tmcore.analysis.view import View
from tmcore.errors import InputError, check_choice

DEFAULT_EDGES = {"words": (10, 20), "characters": (20, 40)}
MATCH_BANDS = (30, 50, 75, 85, 95, 100)
MAX_GROUPS = 1000


def length_unit(study: Evaluation) -> str:
    return "characters" if study.memories.unspaced["source"] else "words"


def groupings(study: Evaluation) -> list[str]:
    """What `by` may be for this study."""
    return ["length", *(["match"] if study.tms else []), *(f"label:{name}" for name in study.corpus.labels)]


def usable_groupings(study: Evaluation) -> list[str]:
    """The groupings, without labels such as sentence ids that have too many values."""
    too_many = {
        f"label:{name}" for name, values in study.corpus.labels.items() if len(set(values)) > MAX_GROUPS
    }
    return [by for by in groupings(study) if by not in too_many]


@remembered
def source_lengths(study: Evaluation, unit: str) -> np.ndarray:
    """Each test source's length in words, or in characters without spaces."""
    split = map(str.split, study.corpus.test.source)
    return np.array([len(words) if unit == "words" else sum(map(len, words)) for words in split])


def _by_length(study: Evaluation, edges: Sequence[int] | None, unit: str) -> pd.Categorical:
    """Edges 10 and 20 give <10, 10–20 and >20: each later edge closes a bucket."""
    check_choice("unit", unit, DEFAULT_EDGES)
    edges = sorted(set(edges or DEFAULT_EDGES[unit]))
    if edges[0] < 1 or len(edges) > 30:
        raise InputError("Give up to 30 bucket edges, each 1 or more.")
    lengths = source_lengths(study, unit)
    starts = [edges[0], *(edge + 1 for edge in edges[1:])]
    middle = [f"{a}–{b - 1}" if a < b - 1 else f"{a}" for a, b in pairwise(starts)]
    last = f">{edges[-1]}" if middle else f"≥{edges[0]}"
    return pd.Categorical.from_codes(np.digitize(lengths, starts), [f"<{edges[0]}", *middle, last])


def _by_match(study: Evaluation, tm: str | None) -> pd.Categorical:
    names = [f"<{MATCH_BANDS[0]}", *(f"{a}–{b - 1}" for a, b in pairwise(MATCH_BANDS)), "100"]
    return pd.Categorical.from_codes(
        np.digitize(study.match_scores(View.resolve(study, tm=tm).tm).round(9), MATCH_BANDS), names
    )


@remembered
def groups(
    study: Evaluation,
    by: str = "length",
    edges: Sequence[int] | None = None,
    unit: str | None = None,
    tm: str | None = None,
) -> pd.DataFrame:
    """The group of each test sentence.

    `by` is `length`, `match` or `label:NAME`. Lengths are in `unit`, words or characters, and `edges` bound
    their buckets. Match scores are those of `tm`, by default the best TM.
    """
    check_choice("grouping", by, groupings(study))
    if by == "length":
        group = _by_length(study, edges, unit or length_unit(study))
    elif by == "match":
        group = _by_match(study, tm)
    else:
        labels = pd.Series(study.corpus.labels[by.removeprefix("label:")]).replace("", "(none)")
        group = pd.Categorical(labels, labels.value_counts().index)
    return pd.DataFrame({"line": study.lines, "group": group})


@remembered
def slices(
    study: Evaluation,
    by: str = "length",
    metric: str = "chrf",
    edges: Sequence[int] | None = None,
    unit: str | None = None,
    tm: str | None = None,
) -> pd.DataFrame:
    """The corpus score of each TM and system in each group, with its count and 95% interval.

    The other parameters are those of `groups`.
    """
    if by == "match":
        tm = View.resolve(study, metric, tm=tm).tm
    members = groups(study, by, edges, unit, tm).groupby("group", observed=True)["line"]
    if len(members) > MAX_GROUPS:
        raise InputError(f"This label has {len(members):,} values. The limit is {MAX_GROUPS:,}.")
    tables = []
    for done, (group, lines) in enumerate(members, start=1):
        table = scores_with_intervals(study, metric, [*study.tms, *study.systems], lines.index.to_numpy())
        tables.append(table.assign(group=group, sentences=len(lines)))
        progress.report("Scoring groups", done, len(members))
    return pd.concat(tables, ignore_index=True)[
        ["group", "sentences", "name", "kind", "score", "low", "high"]
    ]
