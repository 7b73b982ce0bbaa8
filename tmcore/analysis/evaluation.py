"""A corpus with its TM outputs and scores: what every analysis starts from."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, cast

import numpy as np

from tmcore import __version__
from tmcore.analysis.floor_outputs import floor_names, floor_output
from tmcore.analysis.memories import SIDES, Memories
from tmcore.analysis.remembering import remembered
from tmcore.analysis.settings import Settings
from tmcore.analysis.unleaked import unleaked_rows, with_test_rows
from tmcore.annotations import Annotations
from tmcore.cache import Results, key_of, lock_for, text_digest
from tmcore.corpus import Corpus
from tmcore.errors import InputError, check_choice
from tmcore.metrics import bertscore
from tmcore.metrics.base import Metric, References
from tmcore.metrics.means import OwnScores
from tmcore.metrics.options import NGRAM_METRICS
from tmcore.metrics.overlap import ChrF
from tmcore.metrics.specs import METRICS, Scoring, metric_key, metric_label

_RESERVED_NAMES = {*METRICS, "name", "kind", "length ratio", "output"}  # columns of our own tables


class Evaluation:
    def __init__(
        self, corpus: Corpus, settings: Settings | None = None, results: Results | None = None
    ) -> None:
        corpus.check_shape()
        self.settings, self.results = settings or Settings(), results or Results()
        self.lines = np.arange(len(corpus.test)) + 1  # each test sentence's line number
        self._whole: Evaluation | None = None
        if self.settings.without_leaks:
            self._whole = Evaluation(corpus, replace(self.settings, without_leaks=False), self.results)
            rows = unleaked_rows(self._whole.memories)
            if corpus.has_test and not len(rows):
                raise InputError(
                    "Every test line is also in train or dev, so none is left without the leaks."
                )
            corpus, self.lines = with_test_rows(corpus, rows.tolist()), rows + 1
        self.corpus: Corpus = corpus
        self.memories: Memories = Memories(corpus, self.settings, self.results)
        self.tms: dict[str, str] = {f"TM ({memory})": memory for memory in self.memories.names}
        self.oracles = {f"Oracle ({memory})": memory for memory in self.memories.names}
        self.floor_names = floor_names(self.memories)  # they can be scored by name, but are not among `names`
        self.systems: list[str] = list(corpus.systems)
        self.names: list[str] = [*self.tms, *self.oracles, *self.systems]
        self.references: References = [corpus.test.target, *corpus.extra_references]
        self._given_names = {
            f"{name} (own)" if name.lower() in _RESERVED_NAMES else name: name for name in corpus.own_scores
        }
        self.own_scores = {name: corpus.own_scores[given] for name, given in self._given_names.items()}
        self.metrics = [*METRICS, *self.own_scores]
        self.annotations = Annotations()
        self.withheld: dict[str, str] = {}  # metric -> why its scores cannot be trusted
        self.recent: dict[str, Any] = {}
        self._statistics: dict[tuple[str, str], np.ndarray] = {}
        self._corpus_scores: dict[tuple[str, str], float] = {}
        self._outputs: dict[str, list[str]] = dict(corpus.systems)
        self._digests: dict[str, str] = {}
        self.memories.matcher("source")  # so that a bad setting fails before any long work

    @property
    def whole(self) -> Evaluation:
        """This study with its leaked test lines, which the setting `without_leaks` takes out of `corpus`."""
        return self._whole or self

    def row(self, line: int) -> int:
        """The position of a test line in the study's lists."""
        row = int(np.searchsorted(self.lines, line))
        if row == len(self.lines) or self.lines[row] != line:
            if 0 < line <= len(self.whole.lines):
                raise InputError(f"Line {line} leaks from train or dev, and leaked lines are left out.")
            raise InputError(f"The test set has no line {line}. Its last is {len(self.whole.lines):,}.")
        return row

    def kind(self, name: str) -> str:
        kinds = {"TM": self.tms, "oracle": self.oracles, "floor": self.floor_names}
        return next((kind for kind, names in kinds.items() if name in names), "system")

    def output(self, name: str) -> list[str]:
        """The translations of a TM, an oracle, a floor or a system."""
        check_choice("system", name, [*self.names, *self.floor_names])
        if name in self.floor_names and name not in self._outputs:
            self._outputs[name] = floor_output(self.memories, name)
        elif name not in self._outputs:
            side = "source" if name in self.tms else "target"
            self._outputs[name] = self.memories.output((self.tms | self.oracles)[name], side)
        return self._outputs[name]

    def label(self, metric: str) -> str:
        return metric_label(metric)

    @remembered
    def metric(self, name: str) -> Metric:
        name = metric_key(name)
        check_choice("metric", name, self.metrics)
        if name in self.own_scores:
            is_lower_better = self.whole.corpus.is_lower_better(self._given_names[name])
            return OwnScores(self.label(name), self.own_scores[name], not is_lower_better)
        tokenizer, references = self.memories.tokenizer("target"), self.corpus.test.target
        scoring = Scoring(
            self.settings, self.corpus.target_lang, tokenizer, references, self.settings.bertscore_model
        )
        return METRICS[name].scorer(scoring)

    def statistics(self, metric: str, names: Sequence[str]) -> list[np.ndarray]:
        """[sentence, statistic] for each name. Names asked for together are scored in one pass."""
        missing = {name: self.output(name) for name in names if (metric, name) not in self._statistics}
        for name, statistics in self.statistics_of(metric, missing).items():
            self._statistics[metric, name] = statistics
        return [self._statistics[metric, name] for name in names]

    def statistics_of(self, metric: str, outputs: Mapping[str, Sequence[str]]) -> dict[str, np.ndarray]:
        """Statistics of any translations of the test set, cached by their text."""
        scorer = self.metric(metric)
        if isinstance(scorer, OwnScores) or not outputs:
            return scorer.statistics(outputs, self.references) if outputs else {}
        keys = {
            name: key_of(scorer, self.references_digest, self._digest(name, text))
            for name, text in outputs.items()
        }
        with lock_for(key_of(scorer, self.references_digest)):
            one_name_each = {key: name for name, key in keys.items() if self.results.find(key) is None}
            missing = {name: outputs[name] for name in one_name_each.values()}
            if missing and metric not in self.withheld:
                try:
                    for name, statistics in self._computed_statistics(metric, missing).items():
                        self.results.put(keys[name], {"statistics": statistics})
                except bertscore.UntrustedScore as reason:
                    self.withheld[metric] = str(reason)
        if metric in self.withheld:
            return {name: np.zeros((len(self.corpus.test), 2)) for name in outputs}
        return {name: self.results.in_memory[key]["statistics"] for name, key in keys.items()}

    def _computed_statistics(
        self, metric: str, outputs: Mapping[str, Sequence[str]]
    ) -> dict[str, np.ndarray]:
        scorer = self.metric(metric)
        if isinstance(scorer, ChrF) and scorer.word_order and len(self.references) == 1:
            of_characters = self.statistics_of("chrf", outputs)  # most of the work, and usually done already
            return scorer.statistics_with_words(of_characters, outputs, self.corpus.test.target)
        return scorer.statistics(outputs, self.references)

    def _digest(self, name: str, text: Sequence[str]) -> str:
        """Each of the study's own outputs is hashed once, however many metrics ask."""
        if text is not self._outputs.get(name):
            return text_digest(text)
        if name not in self._digests:
            self._digests[name] = text_digest(text)
        return self._digests[name]

    def corpus_scores(
        self, metric: str, names: Sequence[str], rows: np.ndarray | slice = slice(None)
    ) -> list[float]:
        scorer, statistics = self.metric(metric), self.statistics(metric, names)
        if not isinstance(rows, slice) or rows != slice(None):
            return [scorer.corpus_score(each[rows]) for each in statistics]
        for name, each in zip(names, statistics, strict=True):
            if (metric, name) not in self._corpus_scores:  # every ranking and default asks for these
                self._corpus_scores[metric, name] = scorer.corpus_score(each)
        return [self._corpus_scores[metric, name] for name in names]

    def sentence_scores(self, name: str, metric: str = "chrf") -> np.ndarray:
        """The score of each sentence that a TM, an oracle or a system translated."""
        return self.metric(metric).sentence_scores(self.statistics(metric, [name])[0])

    def direction(self, metric: str) -> int:
        """1 where higher is better, -1 where lower is."""
        spec = METRICS.get(metric_key(metric))
        return 1 if (spec or cast(OwnScores, self.metric(metric))).higher_is_better else -1

    def ranked(
        self, names: Sequence[str], metric: str = "chrf", rows: np.ndarray | slice = slice(None)
    ) -> list[str]:
        """Best first on these test rows. Those with no score under this metric come last, by chrF."""
        scores = self.direction(metric) * np.array(self.corpus_scores(metric, names, rows))
        by_chrf = -np.array(self.corpus_scores("chrf", names, rows))
        return [names[i] for i in np.lexsort([by_chrf, -scores])]

    def match_scores(self, tm: str) -> np.ndarray:
        """How closely each test source matches the memory behind a TM or oracle."""
        return self.memories.matches((self.tms | self.oracles)[tm], "source").best.score

    @cached_property
    def references_digest(self) -> str:
        return key_of(self.memories.digests.get(("test", "target")), self.corpus.extra_references)

    @cached_property
    def splits_digest(self) -> str:
        corpus = self.corpus
        return key_of(self.memories.digests, self.references_digest, corpus.source_lang, corpus.target_lang)

    @cached_property
    def systems_digest(self) -> str:
        return key_of([(name, self._digest(name, output)) for name, output in self.corpus.systems.items()])

    def signatures(self, metrics: Sequence[str] = NGRAM_METRICS) -> dict[str, str]:
        """What a reader needs to reproduce the scores: one entry for the study, and one a metric."""
        matchers = {side: self.memories.matcher(side).signature for side in SIDES}
        unicode = "nfc" if self.corpus.nfc else "as-is"
        general = (
            f"tmlens:{__version__}|unicode:{unicode}|bs:{self.settings.samples}|seed:{self.settings.seed}"
        )
        if self.settings.without_leaks:
            general += "|leaks:out"
        by_metric = {metric: self.metric(metric).signature(self.references) for metric in metrics}
        return {"study": general, "match": matchers["source"], "oracle": matchers["target"], **by_metric}

    def signature(self, metrics: Sequence[str] = NGRAM_METRICS) -> str:
        """The versions and settings behind the scores, on one line."""
        return " ".join(f"{part}=[{text}]" for part, text in self.signatures(metrics).items())
