"""The test sentences behind a word, an n-gram or a band of word frequency."""

from collections import Counter

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.vocabulary import dictionary_words, words_by_frequency


def holding(study: Evaluation, ngram: str) -> list[int]:
    """The lines whose reference has these words in a row."""
    words = dictionary_words(ngram)

    def holds(reference: str) -> bool:
        return (
            words[0] in reference.lower()
            and f" {' '.join(words)} " in f" {' '.join(dictionary_words(reference))} "
        )

    lines = zip(study.lines.tolist(), study.corpus.test.target, strict=True)
    return [line for line, reference in lines if words and holds(reference)]


def missing_a_word(study: Evaluation, name: str, band: str) -> list[int]:
    """The lines on which an output lacks a word of its reference that lies in this band of frequency."""
    wanted = words_by_frequency(study)[band]
    lines = zip(study.lines.tolist(), study.corpus.test.target, study.output(name), strict=True)
    return [
        line
        for line, reference, output in lines
        if (needed := Counter(word for word in dictionary_words(reference) if word in wanted))
        and needed - Counter(dictionary_words(output))
    ]
