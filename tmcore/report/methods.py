"""How the results were made: a paragraph to paste, and the inputs' hashes and the versions behind it."""

import hashlib
import platform
from collections.abc import Iterator, Sequence
from importlib import metadata

import pandas as pd

from tmcore import __version__
from tmcore.analysis.comparison import ALPHA
from tmcore.analysis.faults.inspection import misaligned
from tmcore.analysis.floor_outputs import FLOORS
from tmcore.analysis.unleaked import NEAR
from tmcore.analysis.view import View
from tmcore.analysis.wording import listed
from tmcore.files import lines_to_bytes
from tmcore.metrics.options import NGRAM_METRICS
from tmcore.retrieval.options import MATCHER_LABELS
from tmcore.study import Study

_MEMORIES = {"dev": "the development set", "train": "the training set", "all": "both"}
_LIBRARIES = ("sacrebleu", "numpy", "numba", "scipy", "pandas", "plotly")


def _retrieval(study: Study) -> str:
    memories = [
        _MEMORIES[name] + (f" ({len(study.memories.splits[name]):,} pairs)" if name != "all" else "")
        for name in study.memories.names
    ]
    threshold = study.memories.matcher("source").threshold
    return (
        "Following Knowles and Littell (2022), a translation-memory (TM) baseline translates each test "
        "sentence with the target of the pair whose source is most similar to it by "
        f"{MATCHER_LABELS[study.settings.match]} ({study.signatures([])['match']}). "
        "The search is exact, the earliest pair wins a tie, and a match "
        f"{f'under {threshold:g}' if threshold else 'of 0'} gives an empty output. "
        f"We search {listed(memories)}. "
        "An oracle matches the reference against the targets instead, with no threshold."
    )


def methods_paragraph(study: Study, metrics: Sequence[str] = NGRAM_METRICS) -> str:
    """Plain text with the signatures. It holds no corpus text."""
    corpus, settings, signatures = study.corpus, study.settings, study.signatures(metrics)
    scored = [f"{study.label(metric)} ({signatures[metric]})" for metric in metrics]
    said = [_retrieval(study)] if study.tms else []
    said.append(
        f"We report corpus-level {', '.join(scored[:-1])}{' and ' * (len(scored) > 1)}{scored[-1]} on "
        f"{len(corpus.test):,} test sentences from {corpus.source_lang} to {corpus.target_lang}"
        f"{', after Unicode NFC normalisation' * corpus.nfc}. "
        "The chrF and BLEU scores and their signatures are those of sacreBLEU (Post, 2018). "
        f"Intervals are 95% percentile intervals from {settings.samples:,} bootstrap samples."
    )
    if study.systems and len(study.names) > 1:
        against = "the best TM" if study.tms else View.resolve(study).against
        said.append(
            f"Each system is compared with {against} by a two-sided approximate randomisation test, with "
            "Holm's correction for the number of systems. We call it better or worse only if p is at most "
            f"{ALPHA} and the 95% interval of the difference excludes zero."
        )
    if slipped := misaligned(study):
        said.append(f"We test no output whose lines are misaligned with the test set ({len(slipped)} here).")
    if floors := [FLOORS[name] for name in study.floor_names]:
        said.append(f"As floors we score {listed(floors)}.")
    if settings.without_leaks:
        said.append(
            f"We leave out the {len(study.whole.lines) - len(study.lines):,} test sentences whose source or "
            f"reference has a chrF of {NEAR:g} or more with a training or development pair."
        )
    return " ".join([*said, f"Results were computed with TM Lens ({signatures['study']})."])


def _inputs(study: Study) -> Iterator[tuple[str, Sequence[str]]]:
    corpus = study.whole.corpus
    for name, pairs in corpus.splits.items():
        yield f"{name}, source", pairs.source
        yield f"{name}, target", pairs.target
    for number, references in enumerate(corpus.extra_references, start=2):
        yield f"reference {number}", [text or "" for text in references]
    yield from ((f"system {name}", lines) for name, lines in corpus.systems.items())
    yield from ((f"labels {name}", lines) for name, lines in corpus.labels.items())
    for metric, by_system in corpus.own_scores.items():
        yield from ((f"{metric} of {name}", list(map(str, scores))) for name, scores in by_system.items())


def input_hashes(study: Study) -> pd.DataFrame:
    """Of each input as it was read, so equal to `sha256sum` of a clean text file whatever the format was."""
    rows = [
        (name, len(lines), hashlib.sha256(lines_to_bytes(lines)).hexdigest())
        for name, lines in _inputs(study)
    ]
    return pd.DataFrame(rows, columns=["input", "lines", "SHA-256"])


def versions() -> str:
    libraries = (f"{name} {metadata.version(name)}" for name in _LIBRARIES)
    return ", ".join([f"TM Lens {__version__}", f"Python {platform.python_version()}", *libraries])
