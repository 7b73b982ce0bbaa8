"""Covers, alignment and the writing of schemes, on Multi30k and on the five times larger de-hsb.

Semantic schemes are left out: on a CPU, Multi30k's embeddings alone take several minutes.
"""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.multi30k import write_split
from benchmarks.timing import Row, timed
from tmcore.cache import Results
from tmcore.corpus import Corpus, Pairs, load_corpus
from tmcore.enrichment.enricher import Enricher
from tmcore.enrichment.export import write_schemes
from tmcore.enrichment.schemes import SCHEMES, Scheme

FORMAL = [scheme for scheme in SCHEMES.values() if scheme.coverage == "formal"]
UNALIGNED_FORMAL = [scheme for scheme in FORMAL if not scheme.needs_alignment]


def _described(corpus: Corpus) -> str:
    enricher = _uncached(corpus)
    lengths = np.concatenate([enricher.split(name).words.lengths for name in corpus.splits])
    return f"{corpus.name}, {len(lengths):,} sentences, {lengths.sum():,} words"


def _uncached(corpus: Corpus) -> Enricher:
    return Enricher(corpus, results=Results(on_disk=False))


def _covering(corpus: Corpus) -> float:
    """From text to the covers of every split, indexing included."""
    return timed(lambda: _uncached(corpus).prepare([SCHEMES[1]]), repeats=2)


def _writing(enricher: Enricher, schemes: list[Scheme]) -> float:
    enricher.prepare(schemes)
    with tempfile.TemporaryDirectory() as folder:
        return timed(lambda: write_schemes(enricher, schemes, folder))


def measure(data: Path) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        write_split(data, Path(folder, "Multi30k"))
        multi30k = load_corpus([Path(folder, "Multi30k")], "de", "en")
    larger = load_corpus([data / "de-hsb"], "de", "hsb")

    train = larger.splits["train"]
    fifth = replace(larger, name="a fifth of de-hsb", train=Pairs(train.source[::5], train.target[::5]))

    for corpus, covering, writing in (
        (multi30k, "under 5 s", ""),
        (fifth, "", ""),
        (larger, "linear", "linear"),
    ):
        yield Row("Formal covers", _described(corpus), _covering(corpus), target=covering)
        seconds = _writing(_uncached(corpus), UNALIGNED_FORMAL)
        yield Row(
            f"Writing {len(UNALIGNED_FORMAL)} formal schemes", _described(corpus), seconds, target=writing
        )
    enricher = _uncached(multi30k)
    yield Row("Word alignment", _described(multi30k), timed(lambda: enricher.alignment))
    yield Row(f"Writing all {len(FORMAL)} formal schemes", _described(multi30k), _writing(enricher, FORMAL))
