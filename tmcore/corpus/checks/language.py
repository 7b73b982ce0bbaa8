"""Finds text that is in the other side's language, by comparing its letter sequences with the test set's."""

from collections.abc import Iterator, Sequence

import numpy as np

from tmcore.corpus.checks.aligned import Aligned, spread
from tmcore.corpus.checks.finding import Finding

_MARGIN = 0.1  # of cosine similarity


class Profile:
    """How often a sample of the lines has each run of three characters."""

    def __init__(self, texts: Sequence[str]) -> None:
        sample = " ".join(text[:200] for text in spread(texts, 150)).lower()
        codes = np.frombuffer(sample.encode("utf-32-le", "surrogatepass"), np.uint32).astype(np.int64)
        self.runs, self.counts = np.unique(
            codes[:-2] << 42 | codes[1:-1] << 21 | codes[2:], return_counts=True
        )

    def likeness(self, other: Profile) -> float:
        """The cosine of the square roots of the counts, so that a few common words do not decide."""
        _, own, theirs = np.intersect1d(self.runs, other.runs, assume_unique=True, return_indices=True)
        shared = np.sqrt(self.counts[own] * other.counts[theirs]).sum()
        return float(shared / np.sqrt(max(1, self.counts.sum() * other.counts.sum())))


def swapped_sides(test: Aligned, others: list[Aligned], outputs: list[Aligned]) -> Iterator[Finding]:
    source, target = Profile(test.pairs.source), Profile(test.pairs.target)

    def leaning(texts: Sequence[str]) -> float:
        """Above zero, more like the test set's sources than its references."""
        profile = Profile(texts)
        return profile.likeness(source) - profile.likeness(target)

    def finding(kind: str, text: Aligned, where: str, rows: slice, message: str) -> Finding:
        return Finding(
            kind, where, rows.stop - rows.start, message, text.examples(range(rows.start, rows.stop)), True
        )

    parts = [(split, *part) for split in others for part in split.parts()]
    checked = parts + [(test, *part) for part in test.parts() if len(test.pairs.parts) > 1]
    swapped = [
        (split, where, rows)
        for split, where, rows in checked
        if leaning(split.pairs.target[rows]) - leaning(split.pairs.source[rows]) > 2 * _MARGIN
    ]
    everything = slice(0, len(test.pairs))
    in_source_language = [output for output in outputs if leaning(output.pairs.target) > _MARGIN]
    disagreeing = len(swapped) + len(in_source_language)
    if disagreeing == len(parts) + len(outputs) > 1 and (swapped or len(outputs) > 1):
        message = "Source and target seem to be swapped, compared with all the other files."
        yield finding("swapped", test, test.name, everything, message)
        return
    for part in swapped:
        yield finding("swapped", *part, "Source and target seem to be swapped, compared with the test set.")
    for output in in_source_language:
        yield finding(
            "wrong-language",
            output,
            output.name,
            everything,
            "The output seems to be in the source language.",
        )
