"""Finds the faults in a corpus that would give a wrong answer."""

from collections.abc import Iterator

from tmcore.corpus.checks import content
from tmcore.corpus.checks.aligned import Aligned, aligned_output
from tmcore.corpus.checks.alignment import slips
from tmcore.corpus.checks.digest import by_weight
from tmcore.corpus.checks.finding import Example, Finding
from tmcore.corpus.checks.language import swapped_sides
from tmcore.corpus.checks.reading import joined_test_files, reading_notes
from tmcore.corpus.model import UNNAMED_LANGUAGES, Corpus
from tmcore.languages import is_unspaced

__all__ = ["Example", "Finding", "run_checks"]


def _findings(corpus: Corpus) -> Iterator[Finding]:
    memories = [Aligned(name, pairs) for name, pairs in corpus.splits.items() if name != "test"]
    test = Aligned("test", corpus.test)
    outputs = [aligned_output(corpus, name) for name in corpus.systems]
    splits = [*memories, test] if corpus.has_source and corpus.has_references else memories
    tokenised = content.tokenised_share(corpus.test.target)
    if splits:
        yield from swapped_sides(splits[-1], splits[:-1], outputs)
    for split in splits:
        yield from slips(split)
        yield from content.empty_sides(split)
        yield from content.repeats(split)
        yield from content.length_ratios(split)
        yield from content.copied_sources(split)
        yield from content.subword_marks(split, split.pairs.source, split.pairs.target, warn_from=0.01)
    for memory in memories:
        yield from content.overlap(test, memory)
        yield from content.tokenisation(memory, tokenised, is_output=False)
    for output in outputs:
        yield from content.output_faults(output, test)
        yield from content.subword_marks(output, output.pairs.target, warn_from=0)
        yield from content.decoder_marks(output, corpus.test.target)
        yield from content.tokenisation(output, tokenised, is_output=True)
    if corpus.target_lang in UNNAMED_LANGUAGES and is_unspaced(corpus.test.target):
        message = "The target is written without spaces. Name its language, so that BLEU can split its words."
        yield Finding("unnamed-language", "test", len(corpus.test), message, warning=True)
    yield from joined_test_files(corpus.test)
    yield from reading_notes(corpus)


def run_checks(corpus: Corpus) -> list[Finding]:
    """Check the splits, and the form of the outputs. The gravest findings come first."""
    return by_weight(_findings(corpus))
