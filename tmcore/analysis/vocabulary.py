"""Which characters, words and n-grams set splits and systems apart. Words are lower-cased."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice, pairwise, permutations
from typing import NamedTuple

import numpy as np
import pandas as pd
import regex

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.memories import SIDES
from tmcore.analysis.needs import MEMORY, TEST, require
from tmcore.analysis.remembering import remembered, stored
from tmcore.analysis.samples import splits_with_text, texts
from tmcore.analysis.view import View
from tmcore.errors import check_choice
from tmcore.languages import DICTIONARY_WORD, SPACED_LETTERS, is_unspaced
from tmcore.metrics.ngrams import number_ngrams
from tmcore.metrics.symbols import Splitter, Vocabulary, lowercased_words
from tmcore.parallel import run_jobs

Bag = tuple[np.ndarray, np.ndarray]  # line << 32 | item, and how often the line holds the item

SHOWN = 15
_WORDS = Splitter(DICTIONARY_WORD.findall, SPACED_LETTERS, "")
FREQUENCY_BANDS = {"unseen": 0, "1": 1, "2–4": 2, "5–9": 5, "10–99": 10, "100–999": 100, "1,000+": 1000}
_SAMPLED_CHARACTERS = 500_000
_PLAIN_MARKS = ".,;:!?()[]{}/*&%#@¿¡"  # nobody mistakes these for another character
_LINES_PER_JOB = 50_000
_SIGNIFICANT_G2 = 10.83  # p < 0.001


def dictionary_words(text: str) -> list[str]:
    return DICTIONARY_WORD.findall(text.lower())


def _word_pairs(text: str) -> Iterable[str]:
    return map(" ".join, pairwise(dictionary_words(text)))


def _trigrams(text: str) -> Iterable[str]:
    padded = f" {' '.join(text.lower().split())} ".replace(" ", "␣")
    return (padded[i : i + 3] for i in range(len(padded) - 2))


UNITS: dict[str, Callable[[str], Iterable[str]]] = {
    "character": lambda text: "".join(text.split()),
    "character trigram": _trigrams,
    "word": dictionary_words,
    "word pair": _word_pairs,
}


def word_unit(study: Evaluation, side: str) -> str:
    """The unit nearest to a word. In a script without spaces, a "word" is only one character."""
    return "word pair" if is_unspaced(getattr(next(iter(study.corpus.splits.values())), side)) else "word"


class Telling(NamedTuple):
    """An item that is more frequent in some sentences than in others. Rates are per 10,000."""

    item: str
    rate: float
    other_rate: float
    evidence: float  # the log-likelihood ratio G²


def count_items(lines: Iterable[str], unit: str) -> Counter[str]:
    return Counter(chain.from_iterable(map(UNITS[unit], lines)))


def more_frequent(counter: Counter[str], other: Counter[str], most: int = SHOWN) -> list[Telling]:
    """The items that are clearly over twice as frequent in `counter`, with the strongest evidence first."""
    items = list(counter)
    counts = np.array([list(counter.values()), [other.get(item, 0) for item in items]], float)
    totals = np.maximum([[counter.total()], [other.total()]], 1)
    rates, expected = 10_000 * counts / totals, counts.sum(axis=0) * totals / totals.sum()
    g2 = 2 * np.sum(counts * np.log(np.maximum(counts, 1) / expected), axis=0)
    telling = np.flatnonzero((g2 > _SIGNIFICANT_G2) & (rates[0] > 2 * rates[1]))
    chosen = telling[np.argsort(-g2[telling], kind="stable")[:most]]
    return [Telling(items[i], rates[0, i], rates[1, i], g2[i]) for i in chosen]


def compared_splits(
    study: Evaluation, side: str, memory: str | None = None, other: str | None = None
) -> tuple[str, str]:
    """By default the first and the last of train, dev and test that have text on this side."""
    require(study, MEMORY)
    check_choice("side", side, SIDES)
    splits = splits_with_text(study, side) or list(study.corpus.splits)
    names = memory or splits[0], other or splits[-1]
    for name in names:
        check_choice("split", name, study.corpus.splits)
    return names


def _sampled(study: Evaluation, split: str, side: str) -> list[str]:
    """A frequent item shows in a sample too, so a large split costs no more than a small one."""
    lines = getattr(study.corpus.splits[split], side)
    size = len(lines) * _SAMPLED_CHARACTERS // max(1, sum(map(len, lines)))
    rows = np.random.default_rng(study.settings.seed).permutation(len(lines))[: size + 1]
    return texts(study, split, side, np.sort(rows))


def telling_items(
    study: Evaluation,
    side: str = "target",
    unit: str = "character",
    memory: str | None = None,
    other: str | None = None,
) -> pd.DataFrame:
    """Items frequent in one split and rare in another, by log-likelihood ratio, with rates per 10,000.

    `unit` is character, character trigram, word or word pair. The split `memory`, by default train, is set
    against the split `other`. That is test by default, or dev while test has no text on this side.
    """
    check_choice("unit", unit, UNITS)
    return _telling_items(study, side, unit, compared_splits(study, side, memory, other))


@stored
def _telling_items(study: Evaluation, side: str, unit: str, names: Sequence[str]) -> pd.DataFrame:
    samples = [_sampled(study, name, side) for name in names]
    counters = [count_items(lines, unit) for lines in samples]
    rows = []
    for here, there in (1, 0), (0, 1):
        found = more_frequent(counters[here], counters[there])
        examples = _examples({each.item for each in found}, samples[here], unit)
        rows += [
            (shown_item(item, unit, examples[item]), names[here], *figures, examples[item])
            for item, *figures in found
        ]
    return pd.DataFrame(
        rows, columns=["item", "frequent in", "rate there", "rate in the other", "G²", "example"]
    )


def shown_item(item: str, unit: str, example: str = "") -> str:
    """An item as a reader should see it. A mark gets its code point, since different ones look alike."""
    if unit == "word pair":
        return _as_written(item.split(" "), example)
    is_mark = len(item) == 1 and unicodedata.category(item)[0] in "PMC" and item not in _PLAIN_MARKS
    return f"{item} U+{ord(item):04X}" if is_mark else item


def _as_written(words: list[str], sentence: str) -> str:
    """The run of `sentence` that holds these words, so that a search finds it, with or without spaces."""
    spans = _word_spans(sentence, words)
    return sentence[slice(*spans[0])].lower() if spans else " ".join(words)


def _word_spans(sentence: str, words: list[str]) -> list[tuple[int, int]]:
    found = list(DICTIONARY_WORD.finditer(sentence))
    spans: list[tuple[int, int]] = []
    for start, first in enumerate(found):
        run = found[start : start + len(words)]
        if [word[0].lower() for word in run] == words and (not spans or spans[-1][1] <= first.start()):
            spans.append((first.start(), run[-1].end()))
    return spans


def _examples(items: set[str], lines: Sequence[str], unit: str) -> dict[str, str]:
    """The first line that holds each item."""
    examples: dict[str, str] = {}
    for line in lines:
        if len(examples) == len(items):
            break
        examples = dict.fromkeys(items.intersection(UNITS[unit](line)), line) | examples
    return examples


def _item_behind(shown: str, unit: str) -> str:
    """The reverse of `shown_item`."""
    return " ".join(dictionary_words(shown)) if unit == "word pair" else shown.split(" ")[0]


@remembered
def rows_with(
    study: Evaluation, split: str, side: str, unit: str, shown: str, most: int | None = None
) -> list[int]:
    """The first `most` rows of a split that hold an item of `telling_items`."""
    item = _item_behind(shown, unit)
    piece = max(item.replace("␣", " ").split(), key=len, default="").lower()  # a quick test, to cut few lines
    lines = enumerate(getattr(study.corpus.splits[split], side))
    holding = (row for row, line in lines if piece in line.lower() and item in UNITS[unit](line))
    return list(islice(holding, most))


def spans_of(sentence: str, unit: str, shown: str) -> list[tuple[int, int]]:
    """Where a sentence has a character, word or word pair of `telling_items`. The spans do not overlap."""
    item = _item_behind(shown, unit)
    if unit == "character":  # with the letter or marks that it joins, which a highlight must not tear off
        return [letter.span() for letter in regex.finditer(r"\X", sentence) if item in letter[0]]
    return _word_spans(sentence, item.split(" "))


def _count_words(lines: Sequence[str], vocabulary: Vocabulary) -> np.ndarray:
    return np.bincount(lowercased_words(lines, _WORDS, vocabulary).values, minlength=len(vocabulary) + 1)


@stored
def _test_word_counts(study: Evaluation, side: str) -> pd.DataFrame:
    """How often each split holds each word of the test set. Row i is word id i + 1."""
    vocabulary = Vocabulary()
    lowercased_words(getattr(study.corpus.test, side), _WORDS, vocabulary)
    table = pd.DataFrame({"word": pd.Series(vocabulary.words, dtype="str")})
    for name, pairs in study.corpus.splits.items():
        lines = getattr(pairs, side)
        jobs = ((lines[i : i + _LINES_PER_JOB], vocabulary) for i in range(0, len(lines), _LINES_PER_JOB))
        table[name] = np.sum(list(run_jobs(_count_words, jobs)), axis=0)[1:]
    return table


@remembered
def unseen_words(study: Evaluation) -> pd.DataFrame:
    """The share of the test set's words that each memory lacks, and the commonest of them."""
    require(study, TEST, MEMORY)
    rows = []
    for side in SIDES:
        counts = _test_word_counts(study, side)
        for memory in study.memories.names:
            unseen = counts[counts[study.memories.parts(memory)].sum(axis=1) == 0]
            shares = unseen["test"].sum() / max(1, counts["test"].sum()), len(unseen) / max(1, len(counts))
            rows.append(
                (side, memory, *(100 * s for s in shares), ", ".join(unseen.nlargest(8, "test")["word"]))
            )
    return pd.DataFrame(
        rows, columns=["side", "memory", "percent of words", "percent of distinct words", "commonest"]
    )


def _bag(lines: np.ndarray, items: np.ndarray) -> Bag:
    """Count each item in each line. Item 0 stands for an unknown word or no n-gram, and is left out."""
    return np.unique((lines << 32 | items)[items > 0], return_counts=True)


def _times_right(wanted: Bag, given: Bag, items: int) -> np.ndarray:
    """For each item, how often an output has it where the reference does."""
    shared, i, j = np.intersect1d(wanted[0], given[0], assume_unique=True, return_indices=True)
    return np.bincount(shared % 2**32, np.minimum(wanted[1][i], given[1][j]), items).astype(int)


def _frequency_bands(study: Evaluation) -> tuple[list[str], np.ndarray]:
    """The references' words, and each one's position in FREQUENCY_BANDS."""
    counts = _test_word_counts(study, "target")
    band = np.digitize(counts[next(iter(study.memories.splits))], list(FREQUENCY_BANDS.values())) - 1
    return counts["word"].tolist(), band


def words_by_frequency(study: Evaluation) -> dict[str, set[str]]:
    """The references' words in each of `word_accuracy`'s groups."""
    words, band = _frequency_bands(study)
    return {name: {words[at] for at in np.flatnonzero(band == n)} for n, name in enumerate(FREQUENCY_BANDS)}


@remembered
def word_accuracy(study: Evaluation, names: Sequence[str] | None = None) -> pd.DataFrame:
    """The share of reference words that each output holds, by the word's frequency in train (or else dev)."""
    require(study, MEMORY)
    words, bands = _frequency_bands(study)
    vocabulary, band = Vocabulary(words), np.array([0, *bands], int)

    def bag(lines: Sequence[str]) -> Bag:
        text = lowercased_words(lines, _WORDS, vocabulary)
        return _bag(np.repeat(np.arange(len(lines)), text.lengths), text.values)

    def by_band(given: Bag) -> np.ndarray:
        return np.bincount(band, _times_right(wanted, given, len(band)), len(FREQUENCY_BANDS))

    wanted = bag(study.corpus.test.target)
    totals, rows = by_band(wanted), []
    for name in names or View.resolve(study).contenders:
        right = by_band(bag(study.output(name)))
        rows += [
            (g, int(n), name, 100 * r / n)
            for g, n, r in zip(FREQUENCY_BANDS, totals, right, strict=True)
            if n
        ]
    return pd.DataFrame(rows, columns=["group", "words", "name", "score"])


@remembered
def ngram_differences(
    study: Evaluation, system: str | None = None, against: str | None = None
) -> pd.DataFrame:
    """The n-grams of the references, up to three words, that one system gets right and the other misses."""
    view = View.resolve(study, system=system, against=against)
    names, reference = (view.system, view.rival), study.corpus.test.target
    vocabulary = Vocabulary()
    text = lowercased_words(
        [*reference, *study.output(names[0]), *study.output(names[1])], _WORDS, vocabulary
    )
    ngrams = number_ngrams(text, 3)
    column, line = np.divmod(np.repeat(np.arange(3 * len(reference)), text.lengths), len(reference))
    wanted, *given = (_bag(line[column == c], ngrams.at[:, column == c]) for c in range(3))
    right = [_times_right(wanted, bag, len(ngrams.keys)) for bag in given]

    def words_of(ngram: int) -> list[str]:
        parent, word = divmod(int(ngrams.keys[ngram]), 2**32)
        return [*(words_of(parent) if parent else []), vocabulary.word(word)]

    def spelled(ngram: int) -> str:
        words = words_of(ngram)
        return _as_written(words, reference[line[np.argmax(ngrams.at[len(words) - 1] == ngram)]])

    rows = []
    for name, (ours, theirs) in zip(names, permutations(right), strict=True):
        better = np.flatnonzero(ours > theirs)[::-1]  # longer n-grams have higher numbers, and win ties
        smoothed_share = (theirs[better] + 1) / (ours[better] + theirs[better] + 2)
        rows += [
            (spelled(n), name, ours[n], theirs[n])
            for n in better[np.argsort(smoothed_share, kind="stable")[:SHOWN]]
        ]
    return pd.DataFrame(rows, columns=["n-gram", "better in", "times right", "times right in the other"])
