"""The data checks, each with its example lines."""

import html
from collections.abc import Iterable, Sequence

import streamlit as st

from tmcore.corpus import Corpus
from tmcore.corpus.checks import Example, Finding
from tmcore.corpus.checks.digest import is_trivial, trivia_line, worth_reading
from tmcore.corpus.model import counted
from tmcore.dashboard.widgets import text

_SPLIT_NAMES = {"train": "training pair", "dev": "dev pair", "test": "test sentence"}


def summary(corpus: Corpus, findings: Sequence[Finding]) -> str:
    sizes = [counted(len(pairs), _SPLIT_NAMES[name]) for name, pairs in corpus.splits.items()]
    if corpus.systems:
        sizes.append(counted(len(corpus.systems), "system"))
    held = " and ".join(filter(None, [", ".join(sizes[:-1]), sizes[-1]]))
    if warnings := sum(finding.warning for finding in findings):
        return f"This study has {held}. The data checks gave {counted(warnings, 'warning')}."
    return f"This study has {held}. The data checks found nothing that should distort the scores."


def _example_row(example: Example) -> str:
    texts = (example.text, example.beside)
    cells = "".join(f'<td dir="auto" style="width:40%">{html.escape(side)}</td>' for side in texts)
    return f"<tr><th>Line {example.line:,}<small>{html.escape(example.file)}</small></th>{cells}</tr>"


def _label(finding: Finding) -> str:
    return f"**{text(finding.where)}**: {text(finding.message)}"


def _show_examples(finding: Finding) -> None:
    if finding.examples:
        st.html(f'<table class="segments">{"".join(map(_example_row, finding.examples))}</table>')


def _show_each(findings: Iterable[Finding]) -> None:
    for finding in findings:
        st.markdown(_label(finding))
        _show_examples(finding)


def show_findings(findings: Sequence[Finding]) -> None:
    """Show one box for each kind of finding, gravest first, and one for all the trivia."""
    if not findings:
        st.caption("Nothing to report.")
    kinds = worth_reading(findings)
    for kind in kinds:
        first, *others = sorted(kind, key=lambda finding: -finding.count)
        label = f":orange-badge[Warning] {_label(first)}" if first.warning else _label(first)
        if others:
            label += f" *And {len(others):,} more of this kind.*"
        if first.examples or others:
            with st.expander(label, expanded=first.warning and len(kinds) == 1):
                _show_examples(first)
                _show_each(others)
        else:
            st.container(border=True).caption(label)
    if line := trivia_line(findings):
        with st.expander(text(line)):
            _show_each(filter(is_trivial, findings))
