"""All of a study's checks: those of its data, and what inspecting its outputs found."""

import json
from collections.abc import Iterator
from dataclasses import asdict

import numpy as np
import pandas as pd

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.faults import inspection
from tmcore.analysis.faults.inspection import REFERENCES
from tmcore.analysis.remembering import remembered
from tmcore.analysis.verdicts import sentence
from tmcore.analysis.wording import listed
from tmcore.corpus import Corpus
from tmcore.corpus.checks import Finding, run_checks
from tmcore.corpus.checks.aligned import Aligned, aligned_output
from tmcore.corpus.checks.digest import by_weight
from tmcore.corpus.checks.finding import example
from tmcore.corpus.model import EXAMPLES

# flag -> the kind of finding, what it says, and the share of the lines from which it is a warning
_FLAG_FINDINGS = {
    "empty": ("empty", "outputs are empty.", 0.02),
    "copy": ("copied", "outputs are a copy of the source.", 0.05),
    "loop": ("loop", "outputs loop, repeating a few words over and over.", 0.1),
    "stutter": ("stutter", "outputs repeat a few letters over and over inside a word.", 0.1),
    "script": ("script", "outputs are in another script than the references.", 0.05),
    "number": ("number", "outputs lose or change a number.", 0.15),
    "short": ("short", "outputs are under half as long as expected.", 0.2),
    "long": ("long", "outputs are over twice as long as expected.", 0.2),
}
_ALWAYS_COUNTED = ("empty", "copy")  # a few of any other flag are in the table of flags alone
_SLIPS_DESCRIBED = 3


@remembered
def checks(study: Evaluation) -> list[Finding]:
    """The checks of the data and of the outputs, gravest first. They always read the whole test set."""
    if study.whole is not study:
        return [
            finding for finding in checks(study.whole) if finding.kind not in ("overlap", "source-overlap")
        ]

    def compute() -> list[dict[str, object]]:
        findings = run_checks(study.corpus)
        if study.systems:
            if in_test := _slipped_references(study):
                findings = [*in_test, *(each for each in findings if not is_slip_of_test_set(each))]
            findings += [*_slipped_outputs(study), *_conventions(study), *_flags(study), *_twins(study)]
        return list(map(asdict, by_weight(findings)))

    what = "checks", _beside_texts(study.corpus), inspection.scorers(study)
    return list(map(Finding.from_dict, inspection.cached_json(study, what, compute)))


def data_checks(study: Evaluation) -> pd.DataFrame:
    """Every finding of the checks, without its example lines."""
    rows = [(each.warning, each.where, each.kind, each.count, each.message) for each in checks(study)]
    return pd.DataFrame(rows, columns=["warning", "where", "kind", "count", "message"])


def is_slip_of_test_set(finding: Finding) -> bool:
    """A test set that was joined from several files is named with the file, as in "test (news.tsv)"."""
    return finding.kind in ("slipped", "unaligned") and finding.where.partition(" (")[0] == "test"


def _beside_texts(corpus: Corpus) -> object:
    """What the checks read besides the text of the splits and systems."""
    origins = [
        (pairs.notes, [(part.file, part.count, list(part.lines or ())) for part in pairs.parts])
        for pairs in corpus.splits.values()
    ]
    # As JSON, so that a saved study, whose tuples come back as lists, has the same key.
    return json.dumps([origins, corpus.labels, corpus.notes], default=asdict)


def _slipped_references(study: Evaluation) -> list[Finding]:
    """The outputs place a slip of the test set more exactly than the check by lengths does."""
    slips = [slip for each in inspection.alignments(study).values() for slip in each.slips]
    slips = [slip for slip in slips if slip.kind == "references"]
    if not slips:
        return []
    slip = max(slips, key=lambda slip: slip.size)
    examples = Aligned("test", study.corpus.test).examples(range(slip.first - 1, slip.last))
    return [Finding("slipped", "test", slip.size, sentence(slip.described()), examples, warning=True)]


def _slipped_outputs(study: Evaluation) -> Iterator[Finding]:
    for name, alignment in inspection.alignments(study).items():
        if slips := alignment.own_slips:
            said = [sentence(slip.described()) for slip in slips[:_SLIPS_DESCRIBED]]
            if len(slips) > _SLIPS_DESCRIBED:
                said.append(f"It slips {len(slips):,} times in all.")
            said.append("It gets no verdict.")
            if name in (scores := inspection.realigned_scores(study)):
                said.append(f"After tmlens clean --realign it would score {scores[name]:.1f} chrF.")
            kind = "slipped" if any(slip.shift for slip in slips) else "unaligned"
            examples = aligned_output(study.corpus, name).examples(range(slips[0].first - 1, slips[0].last))
            count = min(len(study.corpus.test), sum(slip.size for slip in slips))
            yield Finding(kind, name, count, " ".join(said), examples, warning=True)


def _conventions(study: Evaluation) -> Iterator[Finding]:
    references = study.corpus.test.target
    for name, found in inspection.differing_conventions(study).items():
        output, rows = study.output(name), found["rows"]
        scores = [
            f"{score:.1f} {study.label(metric)}, not {study.corpus_scores(metric, [name])[0]:.1f}"
            for metric, score in found["scores"].items()
        ]
        message = (
            f"The output is written differently from the references: it {found['difference']}. "
            f"With that difference ignored it would score {', and '.join(scores)}."
        )
        examples = tuple(example(name, row + 1, references[row], output[row]) for row in rows[:EXAMPLES])
        yield Finding("convention", name, len(rows), message, examples, warning=True)


def _flags(study: Evaluation) -> Iterator[Finding]:
    slipped = inspection.misaligned(study)
    for name, by_flag in inspection.line_flags(study).items():
        for flag, (kind, what, warn_from) in _FLAG_FINDINGS.items():
            # A slip spoils the flags that compare an output with its test line, and a loop explains a length.
            if name == REFERENCES or (name in slipped and flag in ("number", "short", "long")):
                continue
            marked = by_flag[flag]
            rows = np.flatnonzero(marked & ~inspection.repeating(study, name) if flag == "long" else marked)
            for finding in aligned_output(study.corpus, name).report(kind, rows, what, warn_from):
                if flag in _ALWAYS_COUNTED or (finding.warning and finding.count > 2):
                    yield finding


def _twins(study: Evaluation) -> Iterator[Finding]:
    for first, *others in inspection.twins(study):
        message = f"It is the same text as {listed(others)}. Is one of them the wrong file?"
        yield Finding("same-text", first, len(others), message, warning=True)
