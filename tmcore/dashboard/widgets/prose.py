"""Answers, remarks and captions."""

from collections.abc import Sequence

import streamlit as st

from tmcore.dashboard.widgets.terms import explained


def _paragraphs(kind: str, paragraphs: Sequence[str]) -> None:
    content = "".join(f"<p>{explained(paragraph)}</p>" for paragraph in paragraphs)
    st.html(f'<div class="{kind}">{content}</div>')


def answer(*paragraphs: str) -> None:
    """Show a page's finding. The first paragraph is the main one."""
    _paragraphs("answer", paragraphs)


def remarks(*paragraphs: str) -> None:
    """Show lesser findings."""
    _paragraphs("remarks", paragraphs)


def show_caption(words: str) -> None:
    """Say how to read a figure or a table."""
    _paragraphs("caption", [words])
