"""Finds the faults in a corpus that would give a wrong answer."""

from collections.abc import Iterator

from tmcore.corpus.checks import content
from tmcore.corpus.checks.aligned import Aligned
from tmcore.corpus.checks.alignment import slips
from tmcore.corpus.checks.finding import Example, Finding
from tmcore.corpus.checks.language import swapped_sides
from tmcore.corpus.checks.reading import joined_test_files, reading_notes
from tmcore.corpus.model import UNNAMED_LANGUAGES, Corpus, Pairs, Part
from tmcore.languages import is_unspaced

__all__ = ["Example", "Finding", "run_checks"]


def _findings(corpus: Corpus) -> Iterator[Finding]:
    splits = [Aligned(name, pairs) for name, pairs in corpus.splits.items()]
    *memories, test = splits
    outputs = [
        Aligned(name, Pairs(corpus.test.source, lines, (Part(name, len(lines)),)))
        for name, lines in corpus.systems.items()
    ]
    yield from swapped_sides(test, memories, outputs)
    for split in splits:
        yield from slips(split, "target", "source")
        yield from content.empty_sides(split)
        yield from content.repeats(split)
        yield from content.length_ratios(split)
        yield from content.copied_sources(split)
        yield from content.subword_marks(split, split.pairs.source, split.pairs.target, warn_from=0.01)
    for memory in memories:
        yield from content.overlap(test, memory)
        yield from content.tokenisation(memory, corpus.test.target, is_output=False)
    for output in outputs:
        yield from slips(output, "output", "source")
        yield from content.output_faults(output, test)
        yield from content.subword_marks(output, output.pairs.target, warn_from=0)
        yield from content.decoder_marks(output, corpus.test.target)
        yield from content.tokenisation(output, corpus.test.target, is_output=True)
    if corpus.target_lang in UNNAMED_LANGUAGES and is_unspaced(corpus.test.target):
        message = "The target is written without spaces. Name its language, so that BLEU can split its words."
        yield Finding("unnamed-language", "test", len(corpus.test), message, warning=True)
    yield from joined_test_files(corpus.test)
    yield from reading_notes(corpus)


def run_checks(corpus: Corpus) -> list[Finding]:
    """Warnings first."""
    return sorted(_findings(corpus), key=lambda finding: not finding.warning)
