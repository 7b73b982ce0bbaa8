"""The page of the list that holds the open sentence."""

import html
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from tmcore.analysis.sentence_list import SentenceList
from tmcore.dashboard import picks
from tmcore.dashboard.widgets import download_sentences
from tmcore.plots.scores import score_text

ROW_PICK, LINE = "row", "line"
_PAGE = 10
_SHOWN_CHARACTERS = 160


def open_line(line: int) -> None:
    st.session_state[LINE] = line


def step_button(label: str, lines: np.ndarray, position: int, **options: Any) -> None:
    """A button that opens the list's sentence at `position`, if there is one."""
    exists = 0 <= position < len(lines)
    line = int(lines[position]) if exists else None
    st.button(label, key=f"step {label}", on_click=open_line, args=[line], disabled=not exists, **options)


def _row_html(sentences: SentenceList, row: int, numbers: list[str], is_open: bool) -> str:
    study = sentences.view.study
    line, test, marks = int(study.lines[row]), study.corpus.test, study.annotations
    signs = "★" if line in marks.starred else ""
    if line in marks.notes:
        signs += f' <span title="{html.escape(marks.notes[line])}">✎</span>'
    source, reference = (html.escape(side[row][:_SHOWN_CHARACTERS]) for side in (test.source, test.target))
    cells = [
        f"<td>{line}<div>{signs}</div></td>",
        f'<td><div dir="auto">{source}</div><div dir="auto" class="quiet">{reference}</div></td>',
        *(f'<td class="number">{number}</td>' for number in numbers),
    ]
    return f'<tr class="{"open" if is_open else ""}" {picks.attribute(ROW_PICK, line)}>{"".join(cells)}</tr>'


def _number_columns(
    sentences: SentenceList, rows: np.ndarray, extra: pd.DataFrame | None
) -> dict[str, list[str]]:
    view, numbers = sentences.view, sentences.numbers().iloc[rows]
    columns = {}
    if extra is not None:
        given = extra.drop_duplicates("line").set_index("line").reindex(numbers["line"])
        for name, values in given.items():
            columns[str(name)] = [
                score_text(v, 1) if isinstance(v, float) else html.escape(str(v)) for v in values
            ]
    elif "match" in numbers:
        columns["match score"] = [f"{score:.0f}" for score in numbers["match"]]
    if "difference" in numbers:
        signed = (f"{each:+z.{view.decimals}f}".replace("+nan", "–") for each in numbers["difference"])
        columns[f"{view.label} difference"] = list(signed)
    if "score" in numbers:
        columns[view.label] = [score_text(score, view.decimals) for score in numbers["score"]]
    return columns


def show_rows(
    sentences: SentenceList, rows: np.ndarray, position: int | None, extra: pd.DataFrame | None
) -> None:
    """Show the page of `rows` around `position`, which is that of the open sentence."""
    lines, start = sentences.view.study.lines, (position or 0) // _PAGE * _PAGE
    page = rows[start : start + _PAGE]
    if len(page):
        columns = _number_columns(sentences, page, extra)
        head = "".join(f'<th class="number">{html.escape(name)}</th>' for name in columns)
        body = "".join(
            _row_html(sentences, row, [cells[at] for cells in columns.values()], start + at == position)
            for at, row in enumerate(page)
        )
        st.html(
            f'<table class="links sentences"><thead><tr><th>line</th><th>source and reference</th>{head}</tr>'
            f"</thead><tbody>{body}</tbody></table>"
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(f"{len(rows):,} of {len(lines):,} sentences")
        step_button("Earlier", lines[rows], start - _PAGE, type="tertiary", icon=":material/expand_less:")
        step_button("Later", lines[rows], start + _PAGE, type="tertiary", icon=":material/expand_more:")
        download_sentences(partial(sentences.table, rows), "sentences")
