"""Scores and significance beside sacrebleu."""

import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import sacrebleu
from sacrebleu.significance import PairedTest

from benchmarks.timing import Row, timed
from tmcore.cache import Results
from tmcore.corpus import Corpus, load_corpus
from tmcore.study import Study


def _systems_only(corpus: Corpus) -> Study:
    bare = Corpus(corpus.name, corpus.source_lang, corpus.target_lang, corpus.test, systems=corpus.systems)
    return Study(bare, results=Results(on_disk=False))


def _our_test(corpus: Corpus) -> None:
    study = _systems_only(corpus)
    for metric in "bleu", "chrf":
        study.intervals(metric)
        study.comparisons(metric, test="bootstrap")


def _their_test(corpus: Corpus) -> None:
    metrics = {"BLEU": sacrebleu.BLEU(), "chrF": sacrebleu.CHRF()}
    PairedTest(list(corpus.systems.items()), metrics, [corpus.test.target], "bs", 1000)()


def _our_ter(corpus: Corpus) -> None:
    _systems_only(corpus).corpus_scores("ter", list(corpus.systems))


def _their_ter(corpus: Corpus) -> None:
    metric = sacrebleu.TER(references=[corpus.test.target])
    for output in corpus.systems.values():
        metric.corpus_score(output, None)


def measure(data: Path) -> Iterator[Row]:
    logging.getLogger("sacrebleu").setLevel(logging.ERROR)
    for name in "es-tar", "de-rm":
        corpus, shown = load_corpus(data / name), f"{name}, five systems"
        ours, theirs = timed(partial(_our_test, corpus), 3), timed(partial(_their_test, corpus), 2)
        yield Row("BLEU, chrF, 1,000 bootstrap samples", shown, ours, "sacrebleu PairedTest", theirs, "5×")
        ours, theirs = timed(partial(_our_ter, corpus), 3), timed(partial(_their_ter, corpus))
        yield Row("TER", shown, ours, "sacrebleu", theirs, "2×")
