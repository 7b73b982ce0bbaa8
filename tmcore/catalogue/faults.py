"""What is wrong with the data and the outputs, apart from the quality of the translations."""

from functools import partial

import pandas as pd

from tmcore import plots
from tmcore.analysis import checks
from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.faults import inspection, tables
from tmcore.analysis.faults.flags import FLAGS
from tmcore.analysis.faults.inspection import REFERENCES
from tmcore.analysis.needs import SYSTEM
from tmcore.analysis.verdicts import quoted
from tmcore.analysis.view import View
from tmcore.catalogue.registry import Result, Section, analysis
from tmcore.corpus.model import counted

_NOTABLE_SHARE = 0.05
_FLAGS_TOLD = 3
FLAG_CAPTION = " ".join(
    [
        "A flag is a cheap sign that one output is broken.",
        *(f"“{flag.capitalize()}”: it {meaning}." for flag, meaning in FLAGS.items()),
    ]
)


def _worst_flags(table: pd.DataFrame) -> list[str]:
    """For the commonest flags, the system that has each most."""
    notable = table[(table["system"] != REFERENCES) & (table["share"] >= _NOTABLE_SHARE)]
    worst = notable.sort_values("share", ascending=False, kind="stable").groupby("flag", sort=False)
    said = []
    for flag, rows in list(worst)[:_FLAGS_TOLD]:
        system, share = rows.iloc[0][["system", "share"]]
        most = f"“{flag.capitalize()}” marks {share:.0%} of the outputs of {quoted([system])}"
        others = f", and at least {_NOTABLE_SHARE:.0%} in {counted(len(rows) - 1, 'other system')}"
        said.append(f"{most}{others if len(rows) > 1 else ''}.")
    return said


@analysis(Section.SENTENCES, needs={SYSTEM}, quotes_text=False, in_report=True)
def flags(study: Evaluation, view: View) -> Result:
    """How many of each system's outputs loop, lose a number, or look broken in another way."""
    table = tables.flags(study)
    said = _worst_flags(table) or [f"No system has any one flag on {_NOTABLE_SHARE:.0%} of its outputs."]
    said += [f"{quoted(names)} are the same text." for names in inspection.twins(study)]
    counts = table.pivot(index="system", columns="flag", values="sentences")
    overview = counts.loc[[REFERENCES, *view.ranked_systems], list(FLAGS)].rename_axis(columns=None)
    caption = f"Flagged sentences, of {len(study.lines):,}. {FLAG_CAPTION}"
    draw = partial(plots.flags, study, view.metric)
    return Result(table, " ".join(said), caption, draw, overview.reset_index())


@analysis(Section.SENTENCES, needs={SYSTEM}, quotes_text=True, per_sentence=True, prefetch=False)
def flagged(study: Evaluation, view: View, flag: str | None = None) -> Result:
    """The outputs that have a flag."""
    return Result(tables.flagged(study, view.chosen_system, flag), caption=FLAG_CAPTION)


@analysis(Section.BASELINES, needs={SYSTEM}, quotes_text=False)
def slips(study: Evaluation, view: View) -> Result:
    """Where a system's lines translate other test lines, or another test set."""
    slipped = inspection.misaligned(study)
    return Result(
        tables.slips(study),
        f"Misaligned: {quoted(slipped)}."
        if slipped
        else "Every output runs line for line with the test set.",
        "Output line i translates test line i + shift. There is no shift where the lines keep no order.",
    )


@analysis(Section.BASELINES, needs={SYSTEM}, quotes_text=False)
def conventions(study: Evaluation, view: View) -> Result:
    """The systems that differ from the references by convention, and their chrF without that."""
    table = tables.conventions(study)
    if table.empty:
        return Result(table, "No output is written differently from the references throughout.")
    return Result(table, f"Written differently from the references: {quoted(table['system'].tolist())}.")


@analysis(Section.BASELINES, quotes_text=False, before_test=True)
def data_checks(study: Evaluation, view: View) -> Result:
    """Everything that the checks of the data and the outputs found, gravest first."""
    return Result(checks.data_checks(study))
