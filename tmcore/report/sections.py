"""What the report says: its findings, and a section of results under each heading."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tmcore.analysis.view import DEFAULT_METRIC, View
from tmcore.catalogue import Entry, Result, Section, entries
from tmcore.catalogue.baselines import zero_bleu
from tmcore.metrics.options import NGRAM_METRICS
from tmcore.metrics.specs import metric_key
from tmcore.report.tables import labelled
from tmcore.study import Study


@dataclass(frozen=True)
class Block:
    name: str
    result: Result
    table: pd.DataFrame | None


def chosen_metrics(study: Study, added: Sequence[str] = ()) -> tuple[str, list[str]]:
    """Return the metric that leads findings and figures, and all that are shown.

    The first one added leads, if every TM and system has a score under it.
    """
    added = list(map(metric_key, added))
    for metric in added:
        study.metric(metric)  # a mistyped name fails before the search
    lead = next(iter(added), DEFAULT_METRIC)
    is_complete = not np.isnan(study.corpus_scores(lead, [*study.tms, *study.systems])).any()
    return lead if is_complete else DEFAULT_METRIC, list(dict.fromkeys([*NGRAM_METRICS, *added]))


def main_findings(view: View) -> list[str]:
    """The answer of each analysis that opens the report, in its first form."""
    first: dict[str, Entry] = {}
    for entry in entries(view.study, view.metric, view.with_text):
        if entry.analysis.in_findings:
            first.setdefault(entry.analysis.name, entry)
    return [entry.result().answer for entry in first.values()]


def cautions(study: Study) -> list[str]:
    """A check's examples are never shown: they may quote any pair of the memory."""
    said = [f"{finding.where}: {finding.message}" for finding in study.checks() if finding.warning]
    return [*said, *study.withheld.values(), *filter(None, [zero_bleu(study)])]


def sections(view: View, metrics: Sequence[str]) -> dict[str, list[Block]]:
    """The blocks under each heading. The page itself fills `Sentences`, which the reader steers."""
    study = view.study
    made: dict[Section, list[Block]] = {section: [] for section in Section}
    for entry in entries(study, view.metric, view.with_text, metrics):
        if entry.analysis.in_report:
            result = entry.result()
            has_table = len(result.table_to_read) and not entry.analysis.per_sentence
            table = labelled(result.table_to_read, result.metric) if has_table else None
            made[entry.analysis.section].append(Block(entry.name, result, table))
    has_sentences = view.with_text or bool(study.tms and study.systems)
    return {
        section.value: blocks
        for section, blocks in made.items()
        if blocks or (section is Section.SENTENCES and has_sentences)
    }
