"""Finds the faults in a corpus that would give a wrong answer."""

from tmcore.corpus.checks.finding import Example, Finding
from tmcore.corpus.model import Corpus

__all__ = ["Example", "Finding", "run_checks"]


def run_checks(corpus: Corpus) -> list[Finding]:
    findings = []
    for name, pairs in corpus.splits.items():
        if empty := [
            i for i, (s, t) in enumerate(zip(pairs.source, pairs.target, strict=True)) if not s or not t
        ]:
            examples = tuple(Example(*pairs.origin(i), pairs.source[i], pairs.target[i]) for i in empty[:5])
            findings.append(Finding("empty", name, len(empty), "Pairs with an empty side.", examples))
    return findings
