"""What the report says: its findings, and sections that each give an answer, figures and tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import pandas as pd

from tmcore.analysis import factors_findings, findings
from tmcore.analysis.factors_sources import from_study
from tmcore.analysis.slices import length_unit
from tmcore.plots.scores import MAX_GROUPS_SHOWN, MAX_SYSTEMS_IN_BARS
from tmcore.report import catalogue
from tmcore.study import Study


@dataclass(frozen=True)
class Block:
    answer: str = ""
    figures: Sequence[str] = ()  # names in the catalogue; two stand side by side
    caption: str = ""
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)  # by caption


def main_findings(study: Study, metric: str) -> list[str]:
    said = [findings.baselines(study, metric)]
    if not study.tms and len(study.systems) > 1:
        said.append(findings.significance(study, metric))
    if study.tms and study.systems:
        said.append(findings.share(study, None, study.best_tm(metric), metric))
    if study.tms:
        said += [findings.data_match(study), findings.leaks(study)]
    said.append(findings.lengths(study, metric))
    if study.has_schemes():
        said.append(factors_findings.headline(from_study(study)))
    return said


def cautions(study: Study) -> list[str]:
    """A check's examples are never shown: they may quote any pair of the memory."""
    said = [f"{finding.where}: {finding.message}" for finding in study.checks() if finding.warning]
    return [*said, *study.withheld.values(), *filter(None, [findings.zero_bleu(study)])]


def _baselines(study: Study, metric: str, metrics: Sequence[str]) -> Iterator[Block]:
    table = study.scores(metrics).drop(columns="kind")
    for offset, end in enumerate(("low", "high"), start=list(table).index(metric) + 1):
        table.insert(offset, f"{metric} {end}", study.intervals(metric)[end])
    caption = (
        "A translation memory (TM) returns the translation of the most similar source sentence. Its oracle "
        "picks by the reference instead: the best that any look-up could do. The dashed line is the best TM."
    )
    tables = {"Corpus scores. Low and high bound the 95% interval.": findings.with_metric_labels(table)}
    yield Block(findings.baselines(study, metric), ["baselines"], caption * bool(study.tms), tables)


def _mismatch(study: Study, metric: str, with_text: bool) -> Iterator[Block]:
    if "all" in study.memories.names:
        tables = {
            "Gaps in mean best-match chrF between memories of equal size.": study.control(),
            f"Two signs of mismatch in the TMs' scores, in {study.label(metric)}.": study.signs(metric),
        }
        caption = "If the splits came from one source, a test sentence would find as close a match in either."
        yield Block(findings.data_match(study), ["control"], caption, tables)
    else:
        yield Block(findings.data_match(study))
    yield Block(
        figures=["match-distribution-source", "match-distribution-target"],
        caption="How close each test sentence's best match is, on the source side and on the target side.",
    )
    if with_text:
        caption = "The target side's characters that most set the test set and the memory apart."
        tables = {"Test words that a memory lacks.": study.unseen_words()}
        yield (
            Block("", ["differences"], caption, tables) if len(study.differences()) else Block(tables=tables)
        )
    caption = "TM quality against memory size."
    caption += " A dev set like train lies on train's curve." * ("all" in study.memories.names)
    yield Block(figures=["size-curve"], caption=caption)
    without = {f"{study.label(metric)} with and without those sentences.": study.scores_without_leaks(metric)}
    yield Block(findings.leaks(study), tables=without if len(study.leaks()) else {})


def _slices(study: Study, metric: str, with_text: bool) -> Iterator[Block]:
    titles = {"length": f"source length in {length_unit(study)}", "match": "source match score"}
    for by in catalogue.usable_groupings(study):
        if by not in titles and not with_text:
            continue  # a label's values may be corpus text
        table, title = study.slices(by, metric), titles.get(by, by.removeprefix("label:"))
        wide = {"name": table["name"].unique()} | {
            f"{group} ({rows['sentences'].iloc[0]:,})": rows["score"].to_numpy()
            for group, rows in list(table.groupby("group", sort=False))[:MAX_GROUPS_SHOWN]
        }
        groups, most = table["group"].nunique(), MAX_SYSTEMS_IN_BARS
        caption = f"The figure shows the best {most} systems. " * (len(study.systems) > most)
        caption += f"The largest {MAX_GROUPS_SHOWN} of {groups:,} groups." * (groups > MAX_GROUPS_SHOWN)
        tables = {f"{study.label(metric)} by {title}, with each group's size.": pd.DataFrame(wide)}
        yield Block(
            f"By {title}: {findings.by_group(study, table, metric)}", [f"slices-{by}"], caption, tables
        )


def _significance(study: Study, metric: str, metrics: Sequence[str]) -> Iterator[Block]:
    table = catalogue.comparisons(study, metrics).drop(columns="p uncorrected")
    caption = (
        "Differences with paired 95% intervals. p is by approximate randomisation, with Holm's correction."
    )
    tables = {caption: table.rename(columns={"delta": "difference"})}
    yield Block(findings.significance(study, metric), ["comparisons"], tables=tables)


def _schemes(study: Study) -> Iterator[Block]:
    experiment = from_study(study)
    answer = f"{factors_findings.headline(experiment)} {factors_findings.effects(experiment)}"
    caption = " ".join(["A point is a scheme, and a box holds the middle half of them.", *experiment.notes])
    tables = {factors_findings.method(experiment): factors_findings.labelled(experiment, study.schemes())}
    yield Block(answer, ["schemes"], caption, tables)


def sections(study: Study, metric: str, metrics: Sequence[str], with_text: bool) -> dict[str, list[Block]]:
    """By heading. The page itself fills `Sentences`, which the reader steers."""
    made = {"Baselines": list(_baselines(study, metric, metrics))}
    if study.tms:
        made["Mismatch"] = list(_mismatch(study, metric, with_text))
    if with_text or (study.tms and study.systems):
        made["Sentences"] = []
    made["Slices"] = list(_slices(study, metric, with_text))
    if study.systems and len(study.names) > 1:
        made["Significance"] = list(_significance(study, metric, metrics))
    if study.has_schemes():
        made["Schemes"] = list(_schemes(study))
    return made
