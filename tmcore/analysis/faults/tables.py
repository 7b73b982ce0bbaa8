"""Flags, slips and conventions as tables."""

import numpy as np
import pandas as pd

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.faults import inspection
from tmcore.analysis.faults.flags import FLAGS
from tmcore.analysis.faults.inspection import REFERENCES
from tmcore.analysis.remembering import remembered
from tmcore.errors import check_choice


@remembered
def flags(study: Evaluation) -> pd.DataFrame:
    """How many sentences have each flag, and their share of all, in the references and in each system."""
    rows = [
        (name, flag, int(marked.sum()), marked.mean())
        for name, by_flag in inspection.line_flags(study).items()
        for flag, marked in by_flag.items()
    ]
    return pd.DataFrame(rows, columns=["system", "flag", "sentences", "share"])


@remembered
def flagged(study: Evaluation, system: str | None = None, flag: str | None = None) -> pd.DataFrame:
    """The flagged outputs, with a row for each flag of each. `system` and `flag` default to all of them."""
    check_choice("system", system or REFERENCES, [REFERENCES, *study.systems])
    check_choice("flag", flag or "loop", FLAGS)
    test, lines = study.corpus.test, study.lines.tolist()
    outputs = {REFERENCES: test.target, **study.corpus.systems}
    rows = [
        (lines[row], name, each, test.source[row], test.target[row], outputs[name][row])
        for name in ([system] if system else study.systems)
        for each in ([flag] if flag else FLAGS)
        for row in np.flatnonzero(inspection.line_flags(study)[name][each]).tolist()
    ]
    return pd.DataFrame(rows, columns=["line", "system", "flag", "source", "reference", "output"])


@remembered
def slips(study: Evaluation) -> pd.DataFrame:
    """Each stretch in which a system's lines translate other test lines, or another test set.

    Output line i translates test line i + shift. There is no shift where the lines keep no order.
    """
    rows = [
        (name, slip.first, slip.last, slip.shift or None)
        for name, alignment in inspection.alignments(study).items()
        for slip in alignment.own_slips
    ]
    return pd.DataFrame(rows, columns=["system", "from line", "to line", "shift"]).astype({"shift": "Int64"})


@remembered
def conventions(study: Evaluation) -> pd.DataFrame:
    """The systems that differ from the references by convention, and their chrF without that difference."""
    rows = [
        (name, f"It {found['difference']}.", study.corpus_scores("chrf", [name])[0], found["scores"]["chrf"])
        for name, found in inspection.differing_conventions(study).items()
    ]
    return pd.DataFrame(rows, columns=["system", "difference", "chrf", "chrF without it"])
