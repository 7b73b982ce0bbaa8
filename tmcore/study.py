"""A study: inputs and settings in, tables out, each computed on demand and cached."""

import html
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from tmcore import saved
from tmcore.analysis import (
    baselines,
    before_test,
    checks,
    comparison,
    controls,
    factors,
    judging,
    leakage,
    mismatch,
    ranking,
    sentences,
    slices,
    standing,
    thresholds,
    train_use,
    verdict,
    vocabulary,
)
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.faults import tables as faults
from tmcore.analysis.headline import headline
from tmcore.analysis.sentence_map import points
from tmcore.analysis.settings import SETTINGS, SettingChanges, Settings
from tmcore.analysis.view import View
from tmcore.cache import Results
from tmcore.catalogue import entries
from tmcore.corpus import AmbiguousRoles, Corpus, load_corpus
from tmcore.corpus.archive import SUFFIX, Paths, find_saved
from tmcore.corpus.protection import output_file, protect_inputs
from tmcore.corpus.returned import split_returned
from tmcore.corpus.sources import DataFile
from tmcore.errors import check_choice
from tmcore.files import write_bytes
from tmcore.metrics.options import NGRAM_METRICS
from tmcore.saved import Annotations

__all__ = ["Annotations", "Settings", "Study"]


# What a notebook offers to complete, beside the tables. The rest of `Evaluation` serves the analyses.
_FOR_USERS = ["corpus", "settings", "annotations", "names", "systems", "metrics", "withheld"]
_FOR_USERS += ["output", "sentence_scores", "signature"]


class LoadOptions(SettingChanges, total=False):
    """The keywords of `Study.load`: the settings, and the loader's. Files are named as in study.toml."""

    train: Any
    dev: Any
    test: Any
    references: Any
    systems: Any
    labels: Any
    scores: Any
    source_column: str | None
    target_column: str | None
    swap: bool
    accept_guess: bool
    lower_is_better: Sequence[str]
    higher_is_better: Sequence[str]
    nfc: bool
    root: Path | None


class Study(Evaluation):
    """Parallel text with system outputs, and everything that TM Lens can say about them.

    Open one with `Study.load`. Each table is a method that returns a DataFrame, computed on first use.
    In all of them `metric` defaults to chrF, `system` to the best system under that metric, and `tm` and
    `against` to the best TM. Lines count from 1.
    """

    sizes = baselines.sizes
    scores = baselines.scores
    floors = baselines.floors
    intervals = baselines.intervals
    matchers = baselines.matchers

    standing = standing.standing
    ranking = ranking.ranking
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

    verdict = verdict.verdict
    map = points.sentence_map
    signs = mismatch.signs
    control = controls.control
    typical_sentence = mismatch.typical_sentence
    train_stretches = train_use.train_stretches
    train_files = train_use.train_files
    match_distribution = mismatch.match_distribution
    size_curve = mismatch.size_curve
    false_friends = mismatch.false_friends

    flags = faults.flags
    flagged = faults.flagged
    slips = faults.slips
    conventions = faults.conventions
    data_checks = checks.data_checks
    checks = checks.checks

    leaks = leakage.leaks
    dev_leaks = before_test.dev_leaks
    scores_without_leaks = leakage.scores_without_leaks

    differences = vocabulary.telling_items
    unseen_words = vocabulary.unseen_words
    word_accuracy = vocabulary.word_accuracy
    ngram_differences = vocabulary.ngram_differences

    preferences = judging.preferences
    agreement = judging.agreement
    raters = judging.raters

    has_schemes = factors.has_schemes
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
        **options: Unpack[LoadOptions],
    ) -> Study:
        """Open a folder, zip, study.toml, saved study or loose files.

        `source_lang` and `target_lang` are needed only where the files do not tell. With `cache=False`,
        nothing is read from the disk cache or stored there. Settings override those of a saved study.
        Files that collaborators sent back may be among `paths`; their answers join the study's notes.
        """
        for name in options:
            check_choice("argument", name, sorted(LoadOptions.__annotations__))
        given: dict[str, Any] = dict(options)
        changes = {name: given.pop(name) for name in SETTINGS if name in given}
        root = given.get("root")
        paths, returned = split_returned([paths] if isinstance(paths, str | Path) else paths, root)
        corpus = load_corpus(paths, source_lang, target_lang, **given)
        study = cls.of(corpus, find_saved(paths, root), cache, changes)
        for file in returned:
            judging.bring_back(study, file)
        return study

    @classmethod
    def of(cls, corpus: Corpus, file: DataFile | None, cache: bool, changes: dict[str, Any]) -> Study:
        """Make a study of `corpus`. If that came from a saved `file`, add its settings, results and notes."""
        if not file:
            return cls(corpus, Settings(**changes), Results(on_disk=cache))
        settings, results, annotations = saved.unpack(file, corpus)
        return cls(corpus, replace(settings, **changes), results, annotations)

    def to_bytes(self, metrics: Sequence[str] = NGRAM_METRICS) -> bytes:
        """The saved study. It holds every search and score behind the tables, so that none is done again."""
        used = saved.UsedResults(self.results)
        study = Study(self.whole.corpus, self.settings, used)
        study.checks()
        wanted = dict.fromkeys([*NGRAM_METRICS, *metrics])
        for metric in wanted:
            _compute_everything(study, metric)
        for metric in study.metrics:
            if metric not in wanted:
                # An own metric cannot rank anything until its direction is stated.
                with used.only_what_is_computed(), suppress(AmbiguousRoles):
                    _compute_everything(study, metric)
        return saved.pack(self.whole.corpus, self.settings, used, self.annotations)

    def save(self, path: str | Path, metrics: Sequence[str] = NGRAM_METRICS) -> None:
        """Write inputs, settings, results, stars and notes to one `.tmlens` file, which `load` opens."""
        path = output_file(path, SUFFIX)
        protect_inputs(self.corpus, [path])
        saved.protect_notes(path, self.annotations, self.whole.corpus.test)
        write_bytes(path, self.to_bytes(metrics))

    def with_settings(self, **changes: Unpack[SettingChanges]) -> Study:
        """The same inputs under other settings. Results that still hold are shared."""
        for name in changes:
            check_choice("setting", name, SETTINGS)
        return Study(self.whole.corpus, replace(self.settings, **changes), self.results, self.annotations)

    def __dir__(self) -> list[str]:
        return [*_FOR_USERS, *(name for name in vars(Study) if not name.startswith("_"))]

    def __repr__(self) -> str:
        return f"<Study {self.corpus}>"

    def _repr_html_(self) -> str:
        """What a notebook shows: the sizes, the main answer and the scores."""
        said = [str(self.corpus), headline(View.resolve(self))]
        table = self.scores().to_html(index=False, float_format="{:.2f}".format)
        return "".join(f"<p>{html.escape(line)}</p>" for line in said) + table


def _compute_everything(study: Study, metric: str) -> None:
    for entry in entries(study, metric):
        entry.result()
