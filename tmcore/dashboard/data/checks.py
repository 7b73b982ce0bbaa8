"""The data checks, each with its example lines."""

import html
from collections.abc import Sequence

import streamlit as st

from tmcore.corpus import Corpus
from tmcore.corpus.checks import Example, Finding
from tmcore.corpus.model import counted
from tmcore.dashboard.widgets import text

_SPLIT_NAMES = {"train": "training pair", "dev": "dev pair", "test": "test sentence"}
_OPEN_WARNINGS = 3


def summary(corpus: Corpus, findings: Sequence[Finding]) -> str:
    *first, last = [counted(len(pairs), _SPLIT_NAMES[name]) for name, pairs in corpus.splits.items()] + (
        [counted(len(corpus.systems), "system")] if corpus.systems else []
    )
    warnings = sum(finding.warning for finding in findings)
    verdict = (
        f"gave {counted(warnings, 'warning')}" if warnings else "found nothing that should distort the scores"
    )
    return f"This study has {', '.join(first)} and {last}. The data checks {verdict}."


def _example_row(example: Example) -> str:
    texts = (example.text, example.beside)
    cells = "".join(f'<td dir="auto" style="width:40%">{html.escape(side)}</td>' for side in texts)
    return f"<tr><th>Line {example.line:,}<small>{html.escape(example.file)}</small></th>{cells}</tr>"


def show_findings(findings: Sequence[Finding]) -> None:
    """Warnings come first."""
    if not findings:
        st.caption("Nothing to report.")
    for at, finding in enumerate(findings):
        mark = ":orange-badge[Warning] " if finding.warning else ""
        label = f"{mark}**{text(finding.where)}**: {text(finding.message)}"
        if finding.examples:
            with st.expander(label, expanded=finding.warning and at < _OPEN_WARNINGS):
                st.html(f'<table class="segments">{"".join(map(_example_row, finding.examples))}</table>')
        else:
            st.container(border=True).caption(label)
