"""A study's flags, slips and conventions, each found once and cached."""

import json
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from itertools import compress
from typing import Any

import numpy as np

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.faults.conventions import find_conventions, without
from tmcore.analysis.faults.flags import FLAGS, Flagger
from tmcore.analysis.faults.slips import NO_OUTPUT, Slip, SlipFinder
from tmcore.analysis.remembering import remembered
from tmcore.cache import Arrays, key_of
from tmcore.metrics.base import Metric

REFERENCES = "(references)"  # their name beside the systems'


@dataclass(frozen=True)
class Alignment:
    slips: list[Slip]
    output_rows: np.ndarray  # for each test line, the position of the output line that translates it

    @property
    def own_slips(self) -> list[Slip]:
        """Those that are the output's fault, not the test set's."""
        return [slip for slip in self.slips if slip.kind != "references"]


def _cached(study: Evaluation, what: object, compute: Callable[[], Arrays]) -> Arrays:
    return study.results.get(key_of(what, study.splits_digest, study.systems_digest), compute)


def _as_array(data: object) -> np.ndarray:
    return np.frombuffer(json.dumps(data).encode(), np.uint8)


def cached_json(study: Evaluation, what: object, compute: Callable[[], object]) -> Any:
    """Cache plain data that depends on the study's texts, and otherwise only on `what`."""
    return json.loads(_cached(study, what, lambda: {"json": _as_array(compute())})["json"].tobytes())


def scorers(study: Evaluation) -> list[Metric]:
    """The metrics whose scores a finding about an output may quote."""
    return [study.metric("chrf"), study.metric("bleu")] if study.systems else []


@remembered
def line_flags(study: Evaluation) -> dict[str, dict[str, np.ndarray]]:
    """For the references and each system, and for each flag, which test rows have it."""

    def compute() -> Arrays:
        test = study.corpus.test
        flagger = Flagger(test.source, test.target, study.memories.unspaced["target"])
        flags = [flagger.of_references, *map(flagger.of_output, study.corpus.systems.values())]
        return {"flags": np.packbits(flags, axis=2)}

    flags = np.unpackbits(_cached(study, list(FLAGS), compute)["flags"], axis=2, count=len(FLAGS)).view(bool)
    names = [REFERENCES, *study.systems]
    return {name: dict(zip(FLAGS, each.T, strict=True)) for name, each in zip(names, flags, strict=True)}


def repeating(study: Evaluation, system: str) -> np.ndarray:
    """Which of a system's lines loop or stutter."""
    return line_flags(study)[system]["loop"] | line_flags(study)[system]["stutter"]


@remembered
def alignments(study: Evaluation) -> dict[str, Alignment]:
    """How each system's lines run against the whole test set, leaked lines included."""
    if study.whole is not study:
        return alignments(study.whole)
    if not study.systems:
        return {}

    def compute() -> Arrays:
        finder = SlipFinder(study.corpus.test.source, study.corpus.test.target)
        found = [finder.align(lines, repeating(study, name)) for name, lines in study.corpus.systems.items()]
        return {
            "slips": _as_array([list(map(asdict, slips)) for slips, _ in found]),
            "rows": np.array([rows for _, rows in found], np.int32),
        }

    stored = _cached(study, "slips", compute)
    found = zip(study.systems, json.loads(stored["slips"].tobytes()), stored["rows"], strict=True)
    return {name: Alignment([Slip(**slip) for slip in slips], rows) for name, slips, rows in found}


def misaligned(study: Evaluation) -> list[str]:
    """The systems in which a stretch of lines translates other test lines, or another test set."""
    return [name for name, alignment in alignments(study).items() if alignment.own_slips]


def marked_names(study: Evaluation, names: Iterable[str]) -> list[str]:
    """For a table to read: the names, with "(misaligned)" after those that are."""
    slipped = misaligned(study)
    return [f"{name} (misaligned)" if name in slipped else name for name in names]


def realigned_rows(study: Evaluation, system: str) -> np.ndarray:
    """For each line of the whole test set, the row of the output that translates it, or -1 if none does."""
    return alignments(study)[system].output_rows


@remembered
def realigned_scores(study: Evaluation) -> dict[str, float]:
    """The chrF of each output that slips, once realigned, on the test lines that it translates.

    An output that translates under half of them has none.
    """
    rows = {name: realigned_rows(study, name)[study.lines - 1] for name in misaligned(study)}
    shifted = [name for name in rows if any(slip.shift for slip in alignments(study)[name].own_slips)]
    outputs = study.whole.corpus.systems
    mended = {
        name: [outputs[name][row] for row in rows[name].tolist()]
        for name in shifted
        if np.mean(rows[name] != NO_OUTPUT) >= 0.5
    }
    found = study.statistics_of("chrf", mended).items()
    return {name: study.metric("chrf").corpus_score(each[rows[name] != NO_OUTPUT]) for name, each in found}


@remembered
def differing_conventions(study: Evaluation) -> dict[str, dict[str, Any]]:
    """For each system that has one: the `difference`, the `rows` with it, and its `scores` without it."""

    def compute() -> dict[str, dict[str, Any]]:
        slipped = misaligned(study)
        found = {name: _conventions_of(study, name) for name in study.systems if name not in slipped}
        return {name: each for name, each in found.items() if each}

    return cached_json(study, ("conventions", scorers(study)), compute) if study.systems else {}


def _conventions_of(study: Evaluation, system: str) -> dict[str, Any] | None:
    output = study.output(system)
    # A loop would pass for a stock phrase, and the source's language for another spelling.
    usable = ~repeating(study, system) & ~line_flags(study)[system]["copy"]
    lines = list(compress(output, usable))
    references = [list(compress(stream, usable)) for stream in study.references]
    if len(set(lines)) < len(set(study.corpus.test.target)) / 2:
        return None
    conventions = find_conventions(lines, references, study.settings.lowercase)
    if not conventions:
        return None
    mended, streams = without(conventions, output), [without(conventions, each) for each in study.references]
    before, after = zip(output, study.references[0], strict=True), zip(mended, streams[0], strict=True)
    # chrF hardly minds added words, so alone it would make them look harmless.
    metrics = ["chrf", "bleu"] if any(convention.adds_words for convention in conventions) else ["chrf"]
    statistics = {name: study.metric(name).statistics({system: mended}, streams)[system] for name in metrics}
    return {
        "difference": "; it ".join(convention.description for convention in conventions),
        "rows": [row for row, (old, new) in enumerate(zip(before, after, strict=True)) if old != new],
        "scores": {name: study.metric(name).corpus_score(statistics[name]) for name in metrics},
    }


def twins(study: Evaluation) -> list[list[str]]:
    """Groups of systems that are the same text."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for name, lines in study.corpus.systems.items():
        groups.setdefault(tuple(map(str.strip, lines)), []).append(name)
    return [names for names in groups.values() if len(names) > 1]
