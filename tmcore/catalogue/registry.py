"""What an analysis is, and the list of them all."""

import inspect
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.needs import TEST, Need, require
from tmcore.analysis.view import View

Variants = Mapping[str, Mapping[str, Any]]  # the end of a name -> the choices that give it

VIEW_CHOICES = ("metric", "system", "tm", "against", "with_text")


class Section(Enum):
    """The report's headings, in their order."""

    BASELINES = "Baselines"
    MISMATCH = "Mismatch"
    SENTENCES = "Sentences"
    SLICES = "Slices"
    SIGNIFICANCE = "Significance"
    JUDGEMENTS = "Judgements"
    SCHEMES = "Schemes"


@dataclass(frozen=True)
class Result:
    table: pd.DataFrame  # what the `Study` method of the same name returns
    answer: str = ""  # the finding, in a plain sentence
    caption: str = ""  # how to read the figure, or else the table
    draw: Callable[[], go.Figure] | None = None
    overview: pd.DataFrame | None = None  # a shorter table, where the whole one is too long to read
    metric: str | None = None  # the one that the table depends on, which sets how it is rounded

    def figure(self) -> go.Figure | None:
        return self.draw() if self.draw else None

    @property
    def table_to_read(self) -> pd.DataFrame:
        return self.table if self.overview is None else self.overview


@dataclass(frozen=True, eq=False)
class Analysis:
    compute: Callable[..., Result] = field(repr=False)
    name: str
    section: Section
    needs: Collection[Need]
    quotes_text: bool
    per_sentence: bool
    in_report: bool
    in_findings: bool
    for_paper: bool
    prefetch: bool
    variants: Callable[[View], Variants] | None

    @property
    def description(self) -> str:
        return (inspect.getdoc(self.compute) or "").partition("\n")[0]

    @property
    def options(self) -> list[str]:
        """Its own parameters, after the study and the view."""
        return list(inspect.signature(self.compute).parameters)[2:]

    def applies_to(self, study: Evaluation) -> bool:
        return all(need.is_met(study) for need in self.needs)

    def result(self, study: Evaluation, **choices: Any) -> Result:
        """Run it. `choices` are those of `View.resolve`, and its own options."""
        require(study, *self.needs)
        view = View.resolve(study, **{name: choices.pop(name) for name in VIEW_CHOICES if name in choices})
        result = self.compute(study, view, **choices)
        is_scored = "metric" in vars(view)  # the view caches what was asked of it
        return replace(result, metric=view.metric if is_scored else None)


ANALYSES: dict[str, Analysis] = {}


def analysis(
    section: Section,
    *,
    quotes_text: bool,
    needs: Collection[Need] = (),
    before_test: bool = False,
    per_sentence: bool = False,
    in_report: bool = False,
    in_findings: bool = False,
    for_paper: bool = False,
    prefetch: bool = True,
    variants: Callable[[View], Variants] | None = None,
) -> Callable[[Callable[..., Result]], Analysis]:
    """Declare a function from a study, a view and any options to a `Result` as an analysis.

    quotes_text: its result holds corpus text, so a figures-only report leaves it out. Any other analysis
        may quote text only where `view.with_text` allows.
    before_test: it also works on a study that has no test set yet.
    per_sentence: its table has a row for each sentence, so it is data rather than something to read.
    in_report: the report shows its answer, figure and table under `section`.
    in_findings: its answer is among those that open the report.
    for_paper: the default export has its figure and, unless it is `per_sentence`, its table.
    prefetch: it is quick enough for the dashboard to compute before anyone asks.
    variants: the forms in which it is reported and exported, such as one for each side.
    """

    def declare(compute: Callable[..., Result]) -> Analysis:
        all_needs = needs if before_test else {*needs, TEST}
        name = compute.__name__.replace("_", "-")
        ANALYSES[name] = Analysis(
            compute,
            name,
            section,
            all_needs,
            quotes_text,
            per_sentence,
            in_report,
            in_findings,
            for_paper,
            prefetch,
            variants,
        )
        return ANALYSES[name]

    return declare


@dataclass(frozen=True)
class Entry:
    """One form of an analysis for one study. Nothing is computed until `result` is called."""

    name: str
    analysis: Analysis
    study: Evaluation
    choices: Mapping[str, Any]

    def result(self) -> Result:
        return self.analysis.result(self.study, **self.choices)


def entries(
    study: Evaluation, metric: str | None = None, with_text: bool = True, metrics: Sequence[str] = ()
) -> Iterator[Entry]:
    """Every form of every analysis that applies to a study, section by section.

    `metric` leads. An analysis that can show several metrics side by side shows `metrics`.
    """
    view = View.resolve(study, metric, with_text=with_text)
    for each in sorted(ANALYSES.values(), key=lambda each: list(Section).index(each.section)):
        if not each.applies_to(study) or (each.quotes_text and not with_text):
            continue
        shared: dict[str, Any] = {"metric": view.metric, "with_text": with_text}
        if metrics and "metrics" in each.options:
            shared["metrics"] = metrics
        for ending, choices in (each.variants(view) if each.variants else {"": {}}).items():
            name = f"{each.name}-{ending}" if ending else each.name
            yield Entry(name, each, study, {**shared, **choices})
