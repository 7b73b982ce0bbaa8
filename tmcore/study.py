"""A study: inputs and settings in, tables out, each computed on demand and cached."""

import inspect
import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tmcore.analysis import (
    baselines,
    comparison,
    leakage,
    mismatch,
    sentences,
    slices,
    thresholds,
    vocabulary,
)
from tmcore.analysis.evaluation import Evaluation, remembered
from tmcore.analysis.settings import Settings
from tmcore.cache import Arrays, Results, key_of
from tmcore.corpus import Corpus, load_corpus
from tmcore.corpus.checks import Finding, run_checks

__all__ = ["TABLES", "Annotations", "Settings", "Study"]


@dataclass
class Annotations:
    """What the user adds to a study. Lines count from 1."""

    starred: set[int] = field(default_factory=set)
    notes: dict[int, str] = field(default_factory=dict)
    title: str = ""
    summary: str = ""


class Study(Evaluation):
    """The analyses below are its methods. All but `verdict` and `checks` return a DataFrame."""

    sizes = baselines.sizes
    scores = baselines.scores
    intervals = baselines.intervals
    matchers = baselines.matchers

    comparisons = comparison.comparisons
    head_to_head = comparison.head_to_head
    paired_scores = comparison.paired_scores

    gains = sentences.gains
    shares = sentences.shares
    arrows = sentences.arrows
    matches = sentences.matches
    outputs = sentences.outputs
    lookup = sentences.lookup
    sentences = sentences.sentences

    groups = slices.groups
    slices = slices.slices

    coverage = thresholds.coverage
    hybrid = thresholds.hybrid
    hybrid_curve = thresholds.hybrid_curve

    verdict = mismatch.verdict
    signs = mismatch.signs
    control = mismatch.control
    match_distribution = mismatch.match_distribution
    size_curve = mismatch.size_curve
    false_friends = mismatch.false_friends

    leaks = leakage.leaks
    scores_without_leaks = leakage.scores_without_leaks

    differences = vocabulary.differences
    unseen_words = vocabulary.unseen_words
    word_accuracy = vocabulary.word_accuracy
    ngram_differences = vocabulary.ngram_differences

    def __init__(
        self,
        corpus: Corpus,
        settings: Settings | None = None,
        results: Results | None = None,
        annotations: Annotations | None = None,
    ) -> None:
        super().__init__(corpus, settings, results)
        self.annotations = annotations or Annotations()

    @classmethod
    def load(
        cls,
        paths: str | Path | Sequence[str | Path] = (),
        source_lang: str | None = None,
        target_lang: str | None = None,
        *,
        cache: bool = True,
        **options: Any,
    ) -> "Study":
        """Open a folder, zip, study.toml or loose files. Options are fields of `Settings` or go to the loader."""
        chosen = {each.name: options.pop(each.name) for each in fields(Settings) if each.name in options}
        settings = Settings(**chosen)
        return cls(load_corpus(paths, source_lang, target_lang, **options), settings, Results(on_disk=cache))

    def with_settings(self, **changes: Any) -> "Study":
        """The same inputs under other settings. Results that still hold are shared."""
        return Study(self.corpus, replace(self.settings, **changes), self.results, self.annotations)

    @remembered
    def checks(self) -> list[Finding]:
        """The data checks, warnings first."""

        def compute() -> Arrays:
            as_json = json.dumps([asdict(finding) for finding in run_checks(self.corpus)])
            return {"json": np.frombuffer(as_json.encode(), np.uint8)}

        stored = self.results.get(key_of("checks", self.splits_digest, _beside_splits(self.corpus)), compute)
        return list(map(Finding.from_dict, json.loads(stored["json"].tobytes())))

    def __repr__(self) -> str:
        corpus = self.corpus
        sizes = ", ".join(f"{name} {len(pairs):,}" for name, pairs in corpus.splits.items())
        return f"<Study {corpus.name}: {corpus.source_lang} to {corpus.target_lang}, {sizes}, {len(self.systems)} systems>"


# Every table that a study gives without further arguments, under its name on the command line.
TABLES: dict[str, Callable[..., pd.DataFrame]] = {
    name.replace("_", "-"): method
    for name, method in vars(Study).items()
    if inspect.isfunction(method)
    and method.__annotations__.get("return") is pd.DataFrame
    and name != "lookup"
}


def _beside_splits(corpus: Corpus) -> object:
    """What the data checks read besides the splits' text."""
    origins = [
        (pairs.notes, [(part.file, part.count, list(part.lines or ())) for part in pairs.parts])
        for pairs in corpus.splits.values()
    ]
    return origins, corpus.systems, corpus.labels, corpus.notes
