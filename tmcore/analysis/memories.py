"""The dev, train and all memories of a corpus, and the test set's best matches in them."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from tmcore.analysis.settings import Settings
from tmcore.cache import Results, key_of, text_digest
from tmcore.corpus import Corpus, Pairs
from tmcore.errors import InputError, check_choice
from tmcore.languages import is_unspaced
from tmcore.metrics.word_breaks import tokenizer_for
from tmcore.parallel import having
from tmcore.retrieval.matchers import EditMatcher, Matcher, make_matcher
from tmcore.retrieval.search import Matches, first_occurrences, search

SIDES = ("source", "target")
KEPT_MATCHES = 5
_QUICK_TO_SEARCH_AGAIN = 20_000  # entries. In so few, the lower ranks take most of a search

_needs_only_the_best = ContextVar("needs_only_the_best", default=False)


def only_best_matches() -> AbstractContextManager[None]:
    """Let searches leave out the lower ranks. Studies used inside this block must not outlive it."""
    return having(_needs_only_the_best, True)


class Memories:
    def __init__(self, corpus: Corpus, settings: Settings, results: Results) -> None:
        self.corpus, self.settings, self.results = corpus, settings, results
        self.splits = {name: pairs for name, pairs in corpus.splits.items() if name != "test"}
        self.names: list[str] = [name for name in ("dev", "train") if name in self.splits]
        if len(self.splits) == 2:
            self.names.append("all")
        self._searched: dict[tuple[str, str, Matcher], Matches] = {}
        self._distinct: dict[str, np.ndarray] = {}

    @cached_property
    def digests(self) -> dict[tuple[str, str], str]:
        splits = self.corpus.splits
        return {(name, side): text_digest(getattr(splits[name], side)) for name in splits for side in SIDES}

    @cached_property
    def unspaced(self) -> dict[str, bool]:
        return {side: is_unspaced(getattr(self.corpus.test, side)) for side in SIDES}

    @cached_property
    def _by_language(self) -> dict[str, str]:
        corpus = self.corpus
        return {
            side: tokenizer_for(getattr(corpus, f"{side}_lang"), getattr(corpus.test, side)) for side in SIDES
        }

    def tokenizer(self, side: str) -> str:
        """A tokeniser chosen for the target also serves the source, unless either needs its own."""
        chosen = self.settings.tokenize
        by_language = self._by_language[side]
        if side == "target":
            return chosen or by_language
        is_shared = by_language == "13a" and chosen not in ("zh", "ja-mecab", "ko-mecab")
        return self.settings.source_tokenize or (is_shared and chosen) or by_language

    def matcher(self, side: str, match: str | None = None) -> Matcher:
        """The study's matcher, or the one named `match` with its own threshold.

        The target side gives the oracles. They ignore the threshold, so that they stay a ceiling.
        """
        threshold = None if match else self.settings.threshold
        matcher = make_matcher(match or self.settings.match, threshold, self.settings, self.tokenizer(side))
        if side == "source":
            return matcher
        return EditMatcher() if isinstance(matcher, EditMatcher) else replace(matcher, threshold=0.0)

    def require(self) -> None:
        if not self.names:
            raise InputError("This needs a memory: add a train or a dev split.")

    def parts(self, memory: str) -> list[str]:
        self.require()
        check_choice("memory", memory, self.names)
        return ["train", "dev"] if memory == "all" else [memory]

    def matches(self, memory: str, side: str, matcher: Matcher | None = None) -> Matches:
        """[test sentence, rank]: the source side gives the TM, the target side the oracle."""
        matcher = matcher or self.matcher(side)
        # One search without the threshold serves every threshold. Only a required run makes that slow.
        needs_run = isinstance(matcher, EditMatcher) and matcher.min_run > 1
        searched = matcher if needs_run else replace(matcher, threshold=0.0)
        found = self._joined([self._stored_search(split, side, searched) for split in self.parts(memory)])
        passes = found.score >= matcher.threshold
        return Matches(found.score * passes, np.where(passes, found.index, -1))

    def _joined(self, rankings: list[Matches]) -> Matches:
        if len(rankings) == 1:
            return rankings[0]
        return rankings[0].followed_by(rankings[1], len(self.splits["train"]))

    def _stored_search(self, split: str, side: str, matcher: Matcher) -> Matches:
        if (split, side, matcher) not in self._searched:
            self._searched[split, side, matcher] = self._found_or_searched(split, side, matcher)
        return self._searched[split, side, matcher]

    def _found_or_searched(self, split: str, side: str, matcher: Matcher) -> Matches:
        queries, asked = getattr(self.corpus.test, side), self.digests["test", side]
        other_side = "target" if side == "source" else "source"
        searched, beside = self.digests[split, side], self.digests[split, other_side]

        def key(as_side: str, k: int) -> str:
            entries = [searched, beside] if as_side == "source" else [beside, searched]
            return key_of("search", asked, entries, as_side, matcher, k)

        is_small = len(self.splits[split]) <= _QUICK_TO_SEARCH_AGAIN
        if side == "source" and not (_needs_only_the_best.get() and is_small):
            stored_as, k = key("source", KEPT_MATCHES), KEPT_MATCHES
        elif found := self.results.find(key("source", KEPT_MATCHES)):
            return Matches(found["score"][:, :1], found["index"][:, :1])
        else:  # one direction's TM is the other's oracle, so they share this key
            stored_as, k = key("target", 1), 1
        return Matches(
            **self.results.get(stored_as, lambda: vars(self._search(queries, split, side, matcher, k)))
        )

    def _search(self, queries: Sequence[str], split: str, side: str, matcher: Matcher, k: int) -> Matches:
        pairs = self.splits[split]
        if split not in self._distinct:
            self._distinct[split] = first_occurrences(pairs.source, pairs.target)
        task = f"Searching {split} ({side} side)"
        return search(queries, getattr(pairs, side), matcher, k, distinct=self._distinct[split], task=task)

    def locate(self, memory: str, index: int) -> tuple[str, int]:
        """The split that holds an entry, and its position there."""
        if memory != "all":
            return memory, index
        in_train = len(self.splits["train"])
        return ("train", index) if index < in_train else ("dev", index - in_train)

    def texts(self, memory: str, side: str, indexes: np.ndarray) -> list[str]:
        parts = [getattr(self.splits[split], side) for split in self.parts(memory)]
        first, last, size = parts[0], parts[-1], len(parts[0])
        return ["" if i < 0 else first[i] if i < size else last[i - size] for i in indexes.tolist()]

    def output(self, memory: str, side: str, matcher: Matcher | None = None) -> list[str]:
        return self.texts(memory, "target", self.matches(memory, side, matcher).best.index)

    def describe(self, memory: str, found: Matches) -> pd.DataFrame:
        """A row a match: which query (from 1), the rank, the score, the pair and where it stands."""
        queries, ranks = np.nonzero(found.index >= 0)
        rows = []
        for query, rank in zip(queries.tolist(), ranks.tolist(), strict=True):
            split, i = self.locate(memory, int(found.index[query, rank]))
            pairs = self.splits[split]
            score = found.score[query, rank]
            rows.append(
                (query + 1, rank + 1, score, pairs.source[i], pairs.target[i], split, *pairs.origin(i))
            )
        return pd.DataFrame(
            rows, columns=["query", "rank", "score", "source", "target", "split", "file", "line"]
        )

    def lookup(self, queries: Sequence[str], memory: str, k: int) -> Matches:
        matcher = self.matcher("source")
        return self._joined(
            [self._search(queries, split, "source", matcher, k) for split in self.parts(memory)]
        )

    def pairs(self, memory: str) -> Pairs:
        splits = [self.splits[name] for name in self.parts(memory)]
        return Pairs(
            [text for split in splits for text in split.source],
            [text for split in splits for text in split.target],
            tuple(part for split in splits for part in split.parts),
        )
