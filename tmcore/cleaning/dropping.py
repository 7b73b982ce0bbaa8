"""Finds the pairs of train and dev that repeat or leak, and takes them out."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from tmcore.analysis import leakage
from tmcore.analysis.before_test import held_out
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.memories import SIDES
from tmcore.analysis.wording import listed
from tmcore.cleaning.changes import Change, Repaired, pair_text, pairs_at
from tmcore.corpus import Corpus, Pairs
from tmcore.corpus.model import counted
from tmcore.errors import InputError
from tmcore.retrieval.search import search

Dropped = dict[tuple[str, int], str]  # a split and a row of it -> why that pair goes

STILL_TRAINED_ON = (
    "Dropping pairs does not clear a system that was already trained on them: its scores still owe something "
    "to any leak. Train it again, or score the original study with --without-leaks."
)
_MATCHES_AT_ONCE = 16


def duplicate_pairs(corpus: Corpus) -> Dropped:
    """Find the pairs of train and dev that repeat another one. Dev keeps a pair that both splits hold."""
    first_seen: dict[tuple[str, str], tuple[str, int]] = {}
    dropped = {}
    for split in "dev", "train":
        pairs = corpus.splits.get(split, Pairs([], []))
        for row, pair in enumerate(zip(pairs.source, pairs.target, strict=True)):
            first_split, first_row = first_seen.setdefault(pair, (split, row))
            if (first_split, first_row) != (split, row):
                dropped[split, row] = f"dropped: repeats {first_split} line {first_row + 1}"
    return dropped


def leaking_pairs(study: Evaluation) -> Dropped:
    """Find every pair of train and dev that a test sentence leaks from, and not only each one's closest.

    Before there is a test set, they are the pairs of train that dev leaks from.
    """
    name, asking = held_out(study)
    leaked = leakage.leaks(asking)["line"].tolist()
    dropped: Dropped = {}
    for split, pairs in asking.memories.splits.items():
        for side in SIDES:
            queries = {line: getattr(asking.corpus.test, side)[asking.row(line)] for line in leaked}
            line_of = _near_any(asking, side, queries, getattr(pairs, side))
            for row, text in enumerate(getattr(pairs, side)):
                if text in line_of:
                    why = f"dropped: its {side} is that of {name} line {line_of[text]}, or nearly"
                    dropped.setdefault((split, row), why)
    return dropped


def _near_any(study: Evaluation, side: str, queries: Mapping[int, str], entries: list[str]) -> dict[str, int]:
    """Map each entry that is a near-duplicate of some query to that query's line."""
    matcher = replace(study.memories.matcher(side, "chrf"), threshold=leakage.NEAR)
    line_of: dict[str, int] = {}
    lines = list(queries)
    while lines:
        entries = [entry for entry in entries if entry not in line_of]
        asked = [queries[line] for line in lines]
        found = search(asked, entries, matcher, _MATCHES_AT_ONCE, task="Finding the leaking pairs").index
        for query, rank in np.argwhere(found >= 0).tolist():
            line_of.setdefault(entries[found[query, rank]], lines[query])
        may_have_more = found[:, -1] >= 0
        lines = [line for line, more in zip(lines, may_have_more, strict=True) if more]
    return line_of


def listed_drops(corpus: Corpus, repair: str, kind: str, dropped: Dropped) -> Repaired:
    """Record the pairs that will go, and leave the corpus as it is. `kind` is "leaking" or "repeated"."""
    changes = [
        Change(repair, split, row + 1, why, pair_text(corpus.splits[split], row))
        for (split, row), why in sorted(dropped.items())
    ]
    counts = Counter(split for split, _ in dropped)
    places = listed(f"{count:,} from {split}" for split, count in sorted(counts.items(), reverse=True))
    note = f"Dropped {counted(len(dropped), f'{kind} pair')}: {places}."
    return Repaired(corpus, changes, [note if dropped else f"There is no {kind} pair to drop."])


def kept_rows(corpus: Corpus, dropped: Dropped) -> dict[str, list[int]]:
    """List the rows of each split that stay."""
    kept = {
        split: [row for row in range(len(pairs)) if (split, row) not in dropped]
        for split, pairs in corpus.splits.items()
    }
    if emptied := [split for split, rows in kept.items() if not rows]:
        raise InputError(
            f"Nothing would be left of {emptied[0]}, since each of its pairs is also in another split. "
            "Check that the same file was not given twice."
        )
    return kept


def with_rows(corpus: Corpus, kept: Mapping[str, list[int]]) -> Repaired:
    shortened: dict[str, Any] = {
        split: pairs_at(pairs, kept[split])
        for split, pairs in corpus.splits.items()
        if len(kept[split]) < len(pairs)
    }
    return Repaired(replace(corpus, **shortened), [], [STILL_TRAINED_ON] if shortened else [])
