"""The shape of every report: a first screen that stands alone, and then folded chapters."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from tmcore.analysis.glossary import Term, terms_in
from tmcore.report.html_file import html_bytes

_ASSETS = ("document.css", "figures.js", "chapters.js")


@dataclass(frozen=True)
class Block:
    """One result. A table that comes with a figure is folded under it."""

    name: str  # unique in the report; a download of its figure has this name
    answer: str = ""
    caption: str = ""
    figure: go.Figure | None = None
    table: pd.DataFrame | None = None  # as a reader should see it: see `tables.labelled`
    title: str = ""

    @property
    def wording(self) -> str:
        """What it says in our own words, in which terms may occur."""
        said = [self.title, self.answer, self.caption]
        if self.table is not None:
            said += map(str, self.table.columns)
        if self.figure is not None:
            layout = self.figure.layout
            said += [layout.xaxis.title.text, layout.yaxis.title.text]
            said += [trace.name for trace in self.figure.data]
        return " ".join(filter(None, said))


@dataclass(frozen=True)
class Chapter:
    heading: str
    blocks: Sequence[Block]
    summary: str = ""  # shown while it is folded

    @property
    def id(self) -> str:
        return "-".join(self.heading.lower().split())

    @property
    def wording(self) -> str:
        return " ".join([self.summary, *(block.wording for block in self.blocks)])


def figure_data(figure: go.Figure) -> dict[str, Any]:
    return json.loads(figure.to_json())


def _first_uses(texts: Sequence[str]) -> list[list[Term]]:
    """For each text, the terms that no earlier one has."""
    found: list[list[Term]] = []
    for text in texts:
        found.append([term for term in terms_in(text) if not any(term in earlier for earlier in found)])
    return found


def document_bytes(
    title: str,
    *,
    about: Sequence[str] = (),
    answer: Sequence[str] = (),
    lead: Block | None = None,
    warnings: Sequence[str] = (),
    notes: str = "",
    statement: str = "",
    chapters: Sequence[Chapter] = (),
    template: str = "document.html",
    assets: Sequence[str] = (),
    data: Mapping[str, object] | None = None,
    **values: object,
) -> bytes:
    """Make a report. Each term is defined where it first occurs, and again at the end.

    Args:
        about: Lines under the title.
        answer: The first screen's paragraphs, the most important first.
        lead: The first screen's figure.
        statement: Says which text the report holds.
        template: One that extends document.html, with the `assets`, `data` and `values` that it needs.
    """
    blocks = [*filter(None, [lead]), *(block for chapter in chapters for block in chapter.blocks)]
    figures = {block.name: figure_data(block.figure) for block in blocks if block.figure is not None}
    first_screen = " ".join([*answer, *warnings, lead.wording if lead else ""])
    texts = [first_screen, *(chapter.wording for chapter in chapters)]
    first_terms, *later_terms = _first_uses(texts)
    return html_bytes(
        template,
        [*_ASSETS, *assets],
        {"figures": figures, **(data or {})},
        title=title,
        about=about,
        answer=answer,
        lead=lead,
        warnings=warnings,
        notes=notes,
        statement=statement,
        first_terms=first_terms,
        chapters=list(zip(chapters, later_terms, strict=True)),
        glossary=terms_in(" ".join(texts)),
        **values,
    )
