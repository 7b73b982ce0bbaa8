"""Word alignment of the memory, and the projection of source spans to the target."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from tmcore import progress
from tmcore.errors import InputError, import_extra
from tmcore.metrics.symbols import offsets_of
from tmcore.retrieval.cover import TOKEN, Words

ITERATIONS = 5  # as in the original fast_align
LONGEST_ALIGNED = 500  # words; the cost of a pair is the product of its two lengths
_PAIRS_PER_STEP = 2000
_UNLINKED = np.iinfo(np.int32).max
_LINK = re.compile(r"([0-9]{1,9})[-?p]([0-9]{1,9})")

# An alignment is a (source words, 2) array: for each source word of the memory, the shortest target span
# that holds every word linked to it, or (_UNLINKED, 0).


def fast_align(source: Words, target: Words) -> np.ndarray:
    """fast_align in both directions, symmetrised by grow-diag-final-and."""
    thot = import_extra("thot.alignment", "enrich")
    lengths = np.stack((source.lengths, target.lengths))
    pairs = np.flatnonzero(((lengths > 0) & (lengths <= LONGEST_ALIGNED)).all(axis=0)).tolist()
    sources, targets = _as_numerals(source, pairs), _as_numerals(target, pairs)
    # On more threads, sums are taken in a varying order and links change between runs.
    with import_extra("threadpoolctl", "enrich").threadpool_limits(1, "openmp"):
        aligner = thot.SymmetrizedAligner(
            _trained(thot, sources, targets, "Learning word alignment, source to target"),
            _trained(thot, targets, sources, "Learning word alignment, target to source"),
        )
        aligner.heuristic = thot.SymmetrizationHeuristic.GROW_DIAG_FINAL_AND
        return _from_links(source, zip(pairs, _best_links(aligner, sources, targets), strict=True))


def _as_numerals(words: Words, sentences: list[int]) -> list[list[str]]:
    """Thot gives some spellings, such as NULL, a meaning of its own."""
    numerals = np.array([str(number) for number in range(len(words.vocabulary))], object)[words.ids]
    return [numerals[words.offsets[s] : words.offsets[s + 1]].tolist() for s in sentences]


def _trained(thot: Any, sources: list[list[str]], targets: list[list[str]], task: str) -> Any:
    model = thot.FastAlignModel()
    for source, target in zip(sources, targets, strict=True):
        model.add_sentence_pair(source, target)
    model.start_training()
    for iteration in range(ITERATIONS):
        progress.report(task, iteration, ITERATIONS)
        model.train()
    model.end_training()
    progress.report(task, ITERATIONS, ITERATIONS)
    return model


def _best_links(aligner: Any, sources: list[list[str]], targets: list[list[str]]) -> Iterator[np.ndarray]:
    for start in range(0, len(sources), _PAIRS_PER_STEP):
        step = slice(start, start + _PAIRS_PER_STEP)
        for _, matrix in aligner.get_best_alignments(sources[step], targets[step]):
            yield np.argwhere(matrix.to_numpy())
        progress.report("Aligning words", min(step.stop, len(sources)), len(sources))


def from_pharaoh(lines: Sequence[str], file: str, source: Words, target: Words) -> np.ndarray:
    """Links such as `0-0 1-2` number whitespace tokens. They hold for every word inside a token."""
    if len(lines) != len(source):
        raise InputError(f"{file} has {len(lines):,} lines, but there are {len(source):,} training pairs.")

    def links(pair: int) -> np.ndarray:
        source_tokens, target_tokens = _token_bounds(source, pair), _token_bounds(target, pair)
        found = []
        for text in lines[pair].split():
            if not (link := _LINK.fullmatch(text)):
                raise InputError(f"{file}, line {pair + 1}: '{text[:40]}' is not a link such as 0-1.")
            left, right = int(link[1]), int(link[2])
            if left + 1 >= len(source_tokens) or right + 1 >= len(target_tokens):
                raise InputError(
                    f"{file}, line {pair + 1}: link {text} lies outside a pair of {len(source_tokens) - 1} "
                    f"and {len(target_tokens) - 1} tokens. Links count from 0, source first."
                )
            for word in range(source_tokens[left], source_tokens[left + 1]):
                found += [(word, target_tokens[right]), (word, target_tokens[right + 1] - 1)]
        return np.array(found, np.int64).reshape(-1, 2)

    return _from_links(source, ((pair, links(pair)) for pair in range(len(lines))))


def _token_bounds(words: Words, sentence: int) -> list[int]:
    """The first word of each whitespace token, and then the number of words."""
    text = words.sentences[sentence]
    starts = words.positions[words.offsets[sentence] : words.offsets[sentence + 1], 0]
    return np.searchsorted(starts, [*(token.start() for token in TOKEN.finditer(text)), len(text)]).tolist()


def _from_links(source: Words, links_of_pairs: Iterable[tuple[int, np.ndarray]]) -> np.ndarray:
    shifted = [np.add(links, (source.offsets[pair], 0)) for pair, links in links_of_pairs]
    source_word, target_word = np.concatenate([np.empty((0, 2), np.int64), *shifted]).T
    alignment = np.tile(np.array([_UNLINKED, 0], np.int32), (len(source.ids), 1))
    np.minimum.at(alignment[:, 0], source_word, target_word)
    np.maximum.at(alignment[:, 1], source_word, target_word + 1)
    return alignment


def project(alignment: np.ndarray, source: Words, entry: np.ndarray, span: np.ndarray) -> np.ndarray:
    """For each source span, the shortest target span with all words linked to it, or (0, 0)."""
    lengths = span[:, 1] - span[:, 0]
    firsts = offsets_of(lengths)[:-1]
    words = np.repeat(source.offsets[entry] + span[:, 0] - firsts, lengths) + np.arange(lengths.sum())
    start = np.minimum.reduceat(alignment[words, 0], firsts)
    end = np.maximum.reduceat(alignment[words, 1], firsts)
    return np.column_stack((np.minimum(start, end), end))
