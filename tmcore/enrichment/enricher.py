"""A corpus enriched under any scheme. Retrieval and alignment run once, and only when a scheme needs them."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from tmcore.cache import Results, key_of, text_digest
from tmcore.corpus import Corpus, read_lines
from tmcore.enrichment import alignment, markup
from tmcore.enrichment.layout import Enriched, Pieces, lay_out, pieces_of, sides_of
from tmcore.enrichment.leakage import LeakageGuard
from tmcore.enrichment.schemes import COVER_KINDS, Scheme, covers_needed, scheme_numbered
from tmcore.enrichment.settings import EnrichmentSettings
from tmcore.errors import InputError, check_choice
from tmcore.retrieval.cover import NO_GROUP, UNUSABLE, Covers, Searchable, Words, looks_raw, looks_tokenised
from tmcore.retrieval.formal import FormalIndex
from tmcore.retrieval.semantic import SemanticIndex
from tmcore.retrieval.semantic_vectors import embed, model_identity


class Enricher:
    """The memory is the training split. Nothing is ever retrieved from dev or test."""

    def __init__(
        self, corpus: Corpus, settings: EnrichmentSettings | None = None, results: Results | None = None
    ) -> None:
        if corpus.train is None or not len(corpus.train):
            raise InputError(f"Enrichment retrieves from the training split, and {corpus.name} has none.")
        self.corpus = corpus
        self.train = corpus.train
        self.settings = settings or EnrichmentSettings()
        self.results = results or Results()
        self._splits: dict[str, Queries] = {}

    def lines(self, scheme_number: int, split: str) -> list[str]:
        """The enriched source of train, dev or test, a line for each pair."""
        return self.split(split).enriched(scheme_number).lines

    def prepare(self, schemes: Sequence[Scheme], splits: Sequence[str] | None = None) -> None:
        """Do now the slow work that these schemes need, and that may fail."""
        if self.settings.alignments or any(scheme.needs_alignment for scheme in schemes):
            _ = self.alignment
        for kind in covers_needed(schemes):
            for name in splits or self.corpus.splits:
                self.split(name).covers(kind)

    def split(self, name: str) -> Queries:
        check_choice("split", name, self.corpus.splits)
        if name not in self._splits:
            if name == "train":
                searchable = Searchable(self.source, self.guard.groups)
            else:
                searchable = self._outside_memory(self.corpus.splits[name].source)
            self._splits[name] = Queries(self, searchable, self.results, name)
        return self._splits[name]

    def new_sentences(self, sentences: Sequence[str]) -> Queries:
        """Sentences to enrich as if they were test sentences. Nothing about them goes to disk."""
        return Queries(self, self._outside_memory(sentences), Results(on_disk=False), "new")

    def _outside_memory(self, sentences: Sequence[str]) -> Searchable:
        # A typed sentence may be raw even where every split is tokenised.
        is_raw = self.settings.text == "auto" and looks_raw(sentences)
        words = Words(sentences, self.source.tokenised and not is_raw)
        return Searchable(words, np.full(len(sentences), NO_GROUP, np.int32))

    def _is_tokenised(self, memory: Sequence[str], queries: Sequence[Sequence[str]] = ()) -> bool:
        """If any split is raw, all are cut into words as raw text, so that "end." and "end ." match."""
        if self.settings.text != "auto":
            return self.settings.text == "tokenised"
        return looks_tokenised(memory) and not any(map(looks_raw, queries))

    @cached_property
    def source(self) -> Words:
        splits = [pairs.source for pairs in self.corpus.splits.values()]
        return Words(self.train.source, self._is_tokenised(self.train.source, splits))

    @cached_property
    def target(self) -> Words:
        return Words(self.train.target, self._is_tokenised(self.train.target))

    @cached_property
    def guard(self) -> LeakageGuard:
        return LeakageGuard(self.train)

    @cached_property
    def memory(self) -> Searchable:
        whole = (self.source.lengths > 0) & (self.target.lengths > 0)
        if not whole.any():
            raise InputError(f"No training pair of {self.corpus.name} has both a source and a target.")
        return Searchable(self.source, np.where(whole, self.guard.groups, UNUSABLE))

    @cached_property
    def memory_key(self) -> str:
        return key_of([(text_digest(side.sentences), side.tokenised) for side in (self.source, self.target)])

    @cached_property
    def formal_index(self) -> FormalIndex:
        return FormalIndex(self.memory)

    @cached_property
    def semantic_index(self) -> SemanticIndex:
        return SemanticIndex(self.memory, self.split("train").embed)

    @cached_property
    def alignment(self) -> np.ndarray:
        if file := self.settings.alignments:
            return alignment.from_pharaoh(read_lines(file), file.name, self.source, self.target)
        return self.results.get(
            key_of("fast_align", self.memory_key),
            lambda: {"alignment": alignment.fast_align(self.source, self.target)},
        )["alignment"]


class Queries:
    """A split, or some new sentences, with their covers."""

    def __init__(self, enricher: Enricher, searchable: Searchable, results: Results, name: str) -> None:
        self.enricher = enricher
        self.settings = enricher.settings
        self.searchable = searchable
        self.words = searchable.words
        self.results = results
        self.name = name

    @cached_property
    def _key(self) -> str:
        return key_of(self.enricher.memory_key, text_digest(self.words.sentences), self.name == "train")

    def embed(self, texts: Sequence[str], what: str) -> np.ndarray:
        return embed(texts, self.settings.embedding_model, self.results, f"Embedding the {self.name} {what}")

    def covers(self, kind: str) -> Covers:
        check_choice("kind of cover", kind, COVER_KINDS)
        settings = self.settings
        if kind == "formal":
            key = key_of("formal cover", self._key, settings.formal_cover)
        else:
            model = model_identity(settings.embedding_model)
            key = key_of("semantic cover", self._key, model, settings.min_gain)
        return Covers(**self.results.get(key, lambda: self._retrieve(kind)._asdict()))

    def _retrieve(self, kind: str) -> Covers:
        enricher, settings = self.enricher, self.settings
        if kind == "formal":
            covers = enricher.formal_index.covers(self.searchable, settings.formal_cover == "minimum")
        else:
            covers = enricher.semantic_index.covers(self.searchable, self.embed, settings.min_gain)
        return enricher.guard.without_answers(covers) if self.name == "train" else covers

    def part(self, start: int, stop: int) -> Queries:
        """Some of these sentences, with the covers that they have here."""
        return _Part(self, start, stop)

    def target_spans(self, covers: Covers) -> np.ndarray:
        return alignment.project(
            self.enricher.alignment, self.enricher.source, covers.entry, covers.entry_span
        )

    def enriched(self, scheme_number: int) -> Enriched:
        scheme = scheme_numbered(scheme_number)
        covers = [self.covers(kind) for kind in scheme.covers]
        sides = [
            [self._pieces(kind, side, scheme.parts) for kind in scheme.covers] for side in sides_of(scheme)
        ]
        return lay_out(self.words, covers, sides, scheme.order, self.settings.max_words)

    def _pieces(self, kind: str, side: str, parts: str) -> Pieces:
        covers = self.covers(kind)
        if side == "source":
            return pieces_of(self.enricher.source, covers.entry, covers.entry_span, parts, markup.SOURCE)
        # Whole sentences without markers need no alignment.
        spans = np.zeros_like(covers.entry_span) if parts == "sentence" else self.target_spans(covers)
        return pieces_of(self.enricher.target, covers.entry, spans, parts, markup.TARGET)


class _Part(Queries):
    def __init__(self, whole: Queries, start: int, stop: int) -> None:
        words = Words(whole.words.sentences[start:stop], whole.words.tokenised)
        searchable = Searchable(words, whole.searchable.groups[start:stop])
        super().__init__(whole.enricher, searchable, whole.results, whole.name)
        self.whole, self.start, self.stop = whole, start, stop
        self._made: dict[tuple[str, str, str], Pieces] = {}

    def covers(self, kind: str) -> Covers:
        return self.whole.covers(kind).of(self.start, self.stop)

    def _pieces(self, kind: str, side: str, parts: str) -> Pieces:
        """Schemes share their pieces, and those of a part are few enough to keep."""
        if (kind, side, parts) not in self._made:
            self._made[kind, side, parts] = super()._pieces(kind, side, parts)
        return self._made[kind, side, parts]
