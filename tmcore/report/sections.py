"""What a study's report says: its first screen, a chapter for each section, and what was read."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tmcore.analysis.faults.inspection import misaligned
from tmcore.analysis.headline.facts import Facts
from tmcore.analysis.headline.leaks import changes_the_answer
from tmcore.analysis.leakage import without_leaks
from tmcore.analysis.needs import TEST, require
from tmcore.analysis.verdict import verdict_without_leaks
from tmcore.analysis.view import DEFAULT_METRIC, View
from tmcore.analysis.wording import listed
from tmcore.catalogue import Entry, Section, baselines, entries
from tmcore.corpus.checks import Finding
from tmcore.corpus.checks.digest import trivia_line, worth_reading
from tmcore.corpus.model import counted
from tmcore.metrics.options import NGRAM_METRICS
from tmcore.metrics.specs import metric_key
from tmcore.report.document import Block, Chapter
from tmcore.report.tables import labelled
from tmcore.study import Study

_FIRST_WARNINGS = 3
_LEAKS = ("overlap", "source-overlap")


def chosen_metrics(study: Study, added: Sequence[str] = ()) -> tuple[str, list[str]]:
    """Return the metric that leads findings and figures, and all that are shown.

    The first one added leads, if every TM and system has a score under it.
    """
    require(study, TEST)
    added = list(map(metric_key, added))
    for metric in added:
        study.metric(metric)  # a mistyped name fails before the search
    lead = next(iter(added), DEFAULT_METRIC)
    is_complete = not np.isnan(study.corpus_scores(lead, [*study.tms, *study.systems])).any()
    return lead if is_complete else DEFAULT_METRIC, list(dict.fromkeys([*NGRAM_METRICS, *added]))


def _block(entry: Entry) -> Block:
    result, analysis = entry.result(), entry.analysis
    if not analysis.in_report:
        return Block(entry.name, result.answer)
    has_table = len(result.table_to_read) and not analysis.per_sentence
    table = labelled(result.table_to_read, result.metric) if has_table else None
    title = "" if result.answer else analysis.description.removesuffix(".")
    return Block(entry.name, result.answer, result.caption, result.figure(), table, title)


def _lead(view: View, scores: Block) -> Block:
    """The first screen's figure. Where the answer starts from the unleaked lines, so does the figure."""
    if not changes_the_answer(Facts(view, "randomisation")):
        return Block("baselines", figure=scores.figure)
    unleaked = without_leaks(view.study)
    leaked = counted(len(view.study.lines) - len(unleaked.lines), "leaked line")
    caption = f"This figure leaves out the {leaked}. The rest of the report includes the whole test set."
    figure = baselines.scores.result(unleaked, metric=view.metric).figure()
    return Block("baselines", caption=caption, figure=figure)


def lead_and_chapters(view: View, metrics: Sequence[str]) -> tuple[Block, list[Chapter]]:
    """Return the first screen's figure, and the chapters. A folded chapter shows its findings."""
    made = [
        (entry.analysis, _block(entry))
        for entry in entries(view.study, view.metric, view.with_text, metrics)
        if entry.analysis.in_report or entry.analysis.in_findings
    ]
    # A chapter opens with the findings that have a figure.
    made.sort(key=lambda pair: not (pair[0].in_findings and pair[1].figure is not None))
    blocks: dict[Section, list[Block]] = {section: [] for section in Section}
    findings: dict[Section, dict[str, str]] = {section: {} for section in Section}
    for analysis, block in made:
        if analysis is baselines.scores:  # its answer and figure open the report, so only its table is left
            lead = _lead(view, block)
            block = replace(block, answer="", figure=None, title=analysis.description.removesuffix("."))
        elif analysis.in_findings:
            findings[analysis.section].setdefault(analysis.name, block.answer)
        if analysis.in_report:
            blocks[analysis.section].append(block)
    chapters = []
    for section in Section:
        said = list(findings[section].values()) or [_gist(blocks[section])]
        if blocks[section] or (section is Section.SENTENCES and view.with_text):
            chapters.append(Chapter(section.value, blocks[section], " ".join(said)))
    return lead, chapters


def _gist(blocks: Sequence[Block]) -> str:
    """For a chapter that has no finding."""
    if not blocks:
        return "The test sentences, with their translations."
    return f"{blocks[0].title}." if blocks[0].title else blocks[0].answer


def _said(finding: Finding) -> str:
    """A check's examples are never shown: they may quote any pair of the memory."""
    return f"{finding.where}: {finding.message}"


def _group_said(group: Sequence[Finding]) -> str:
    worst = max(group, key=lambda finding: finding.count)
    others = [place for place in dict.fromkeys(each.where for each in group) if place != worst.where]
    return f"{_said(worst)} Likewise {listed(others)}." if others else _said(worst)


def first_warnings(study: Study, answer: str) -> tuple[list[str], str]:
    """Return the gravest warnings that the answer does not give already, and a line that counts the rest."""
    slipped = misaligned(study)
    untold = [
        finding
        for finding in study.checks()
        if finding.warning and finding.where not in slipped and finding.message not in answer
        if not (finding.kind in _LEAKS and " leaks: " in answer)
    ]
    said = [*filter(None, [baselines.zero_bleu(study)]), *map(_group_said, worth_reading(untold))]
    if study.tms and (verdict := verdict_without_leaks(study) or study.verdict()).verdict == "mismatched":
        said.insert(0, f"Train, dev and test do not belong together. {verdict.explanation}")
    said = [f"{study.label(metric)} is withheld. {why}" for metric, why in study.withheld.items()] + said
    rest = len(said[_FIRST_WARNINGS:])
    return said[:_FIRST_WARNINGS], counted(rest, "more warning") if rest else ""


@dataclass(frozen=True)
class DataChapter:
    summary: str
    read: list[str]
    warnings: list[str]
    remarks: list[str]


def data_chapter(study: Study) -> DataChapter:
    findings, read = study.checks(), study.corpus.what_was_read()
    weighty = [finding for group in worth_reading(findings) for finding in group]
    warnings = [_said(finding) for finding in weighty if finding.warning]
    warnings += filter(None, [baselines.zero_bleu(study)])
    remarks = [_said(finding) for finding in weighty if not finding.warning]
    remarks += filter(None, [trivia_line(findings)])
    of_the_test = [f"{line}." for line in read if line.startswith(("Test source", "Reference"))]
    checked = f"The data checks give {counted(len(warnings), 'warning') if warnings else 'no warning'}."
    return DataChapter(" ".join([checked, *of_the_test]), read, warnings, remarks)
