"""A study: inputs and settings in, tables out, each computed on demand and cached."""

import inspect
import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tmcore import saved
from tmcore.analysis import (
    baselines,
    comparison,
    factors,
    factors_sources,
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
from tmcore.corpus.archive import SUFFIX, Paths, find_saved
from tmcore.corpus.checks import Finding, run_checks
from tmcore.corpus.protection import output_file, protect_inputs
from tmcore.corpus.sources import DataFile
from tmcore.errors import check_choice
from tmcore.files import write_bytes
from tmcore.metrics.options import NGRAM_METRICS
from tmcore.saved import Annotations

__all__ = ["TABLES", "Annotations", "Settings", "Study"]


class Study(Evaluation):
    """The analyses below are its methods. Nearly all return a DataFrame."""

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

    has_schemes = factors_sources.has_schemes
    schemes = factors.schemes
    scheme_boxes = factors.scheme_boxes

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
        paths: Paths = (),
        source_lang: str | None = None,
        target_lang: str | None = None,
        *,
        cache: bool = True,
        **options: Any,
    ) -> "Study":
        """Open a folder, zip, study.toml, saved study or loose files.

        Options are fields of `Settings`, which override a saved study's, or go to the loader.
        """
        chosen = {each.name: options.pop(each.name) for each in fields(Settings) if each.name in options}
        corpus = load_corpus(paths, source_lang, target_lang, **options)
        return cls.of(corpus, find_saved(paths, options.get("root")), cache, chosen)

    @classmethod
    def of(cls, corpus: Corpus, file: DataFile | None, cache: bool, changes: dict[str, Any]) -> "Study":
        """With all that the saved study in `file` holds, if the corpus came from one."""
        if not file:
            return cls(corpus, Settings(**changes), Results(on_disk=cache))
        settings, results, annotations = saved.unpack(file, corpus)
        return cls(corpus, replace(settings, **changes), results, annotations)

    def _compute_under(self, metric: str) -> None:
        self.scores([metric])
        self.comparisons(metric)
        if self.tms:
            self.shares(metric=metric)
            self.size_curve(metric)
            self.coverage(metric)

    def to_bytes(self, metrics: Sequence[str] = NGRAM_METRICS) -> bytes:
        """The saved study. It holds every search and score behind the tables, so that none is done again."""
        used = saved.UsedResults(self.results)
        study = Study(self.corpus, self.settings, used)
        study.checks()
        for metric in dict.fromkeys([*NGRAM_METRICS, *metrics]):
            study._compute_under(metric)
        if study.tms:
            for table in study.leaks, study.matchers, study.differences, study.unseen_words:
                table()
        if "all" in study.memories.names:
            study.control()
        for metric in study.metrics:
            with used.only_what_is_computed():
                study._compute_under(metric)
        return saved.pack(self.corpus, self.settings, used, self.annotations)

    def save(self, path: str | Path, metrics: Sequence[str] = NGRAM_METRICS) -> None:
        """Write inputs, settings, results, stars and notes to one `.tmlens` file, which `load` opens."""
        path = output_file(path, SUFFIX)
        protect_inputs(self.corpus, [path])
        write_bytes(path, self.to_bytes(metrics))

    def with_settings(self, **changes: Any) -> "Study":
        """The same inputs under other settings. Results that still hold are shared."""
        for name in changes:
            check_choice("setting", name, vars(self.settings))
        return Study(self.corpus, replace(self.settings, **changes), self.results, self.annotations)

    @remembered
    def checks(self) -> list[Finding]:
        """The data checks, warnings first."""

        def compute() -> Arrays:
            as_json = json.dumps([asdict(finding) for finding in run_checks(self.corpus)])
            return {"json": np.frombuffer(as_json.encode(), np.uint8)}

        key = key_of("checks", self.splits_digest, self.systems_digest, _beside_texts(self.corpus))
        return list(map(Finding.from_dict, json.loads(self.results.get(key, compute)["json"].tobytes())))

    def __repr__(self) -> str:
        return f"<Study {self.corpus}>"


# Every table that a study gives without further arguments, under its name on the command line.
TABLES: dict[str, Callable[..., pd.DataFrame]] = {
    name.replace("_", "-"): method
    for name, method in vars(Study).items()
    if inspect.isfunction(method)
    and method.__annotations__.get("return") is pd.DataFrame
    and name != "lookup"
}


def _beside_texts(corpus: Corpus) -> object:
    """What the data checks read besides the text of the splits and systems."""
    origins = [
        (pairs.notes, [(part.file, part.count, list(part.lines or ())) for part in pairs.parts])
        for pairs in corpus.splits.values()
    ]
    # As JSON, so that a saved study, whose tuples come back as lists, has the same key.
    return json.dumps([origins, corpus.labels, corpus.notes], default=asdict)
