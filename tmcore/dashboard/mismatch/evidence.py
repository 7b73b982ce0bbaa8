"""The questions behind the verdict, each with its answer, and one typical sentence."""

import html

import pandas as pd
import streamlit as st

from tmcore import plots
from tmcore.analysis.before_test import held_out
from tmcore.analysis.controls import CONTROLS
from tmcore.analysis.highlights import ADDED, DROPPED, highlights
from tmcore.analysis.memories import SIDES
from tmcore.analysis.mismatch import typical_rows
from tmcore.catalogue import mismatch
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.jobs import run
from tmcore.dashboard.mismatch.chips import shaded
from tmcore.study import Study

_ASKED_FOR = "typical sentences asked for"
_SIGN_QUESTIONS = (
    (
        "Does looking sentences up in dev beat looking them up in train?",
        "The TM’s score from dev, minus from train.",
    ),
    ("Does adding train to dev make the look-up worse?", "The TM’s score from both, minus from dev alone."),
)


def show_evidence(study: Study) -> None:
    result = ui.result_of(mismatch.control, study)
    if len(result.table):
        _show_controls(result.table)
        ui.show_figure(plots.control(study), caption=result.caption, name="control")
    _show_typical(study)
    if mismatch.signs.applies_to(study):
        _show_signs(study)
    if fold := ui.unfolded("The figures behind the answers", "controls"):
        with fold:
            ui.show_table(result.table, "control")
            if mismatch.signs.applies_to(study):
                ui.show_table(ui.result_of(mismatch.signs, study).table, "signs")


def _answer(answer: str, gap: float, low: float, high: float) -> str:
    return f"<b>{answer.capitalize()}.</b> {gap:+z.1f} chrF <small>({low:+z.1f} to {high:+z.1f})</small>"


def _show_questions(headings: list[str], rows: list[tuple[str, str, list[str]]]) -> None:
    """Each row is a question, how it is measured, and its answers as HTML."""
    head = (
        "".join(f"<td><small>{heading}</small></td>" for heading in ["", *headings]) if any(headings) else ""
    )
    body = "".join(
        f"<tr><th>{question}<small>{how}</small></th>{''.join(f'<td>{each}</td>' for each in answers)}</tr>"
        for question, how, answers in rows
    )
    st.html(f'<table class="segments questions"><tr>{head}</tr>{body}</table>')


def _show_controls(table: pd.DataFrame) -> None:
    rows = []
    for question, found in table.groupby("control", sort=False):
        by_side = found.set_index("side")[["answer", "gap", "low", "high"]]
        answers = [_answer(*by_side.loc[side]) if side in by_side.index else "–" for side in SIDES]
        rows.append((question, CONTROLS[question].method, answers))
    _show_questions([f"{side.capitalize()} side (95% interval)" for side in SIDES], rows)


def _show_signs(study: Study) -> None:
    st.subheader("Do the TMs show it?", anchor=False)
    result = ui.result_of(mismatch.signs, study)
    found = result.table[["present", "difference", "low", "high"]].itertuples(index=False)
    answers = [[_answer("yes" if present else "no", *figures)] for present, *figures in found]
    _show_questions([], [(*asked, each) for asked, each in zip(_SIGN_QUESTIONS, answers, strict=True)])
    ui.show_caption(result.caption)


def _show_typical(study: Study) -> None:
    split, asking = held_out(study)
    rows = run(typical_rows, study)
    if not len(rows):
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(f"A typical {split} sentence, and its closest matches", anchor=False)
        asked_for = st.session_state.get(_ASKED_FOR, 0) + st.button("Show another")
        st.session_state[_ASKED_FOR] = asked_for
    result = ui.result_of(
        mismatch.typical_sentence, study, line=int(asking.lines[rows[asked_for % len(rows)]])
    )
    by_side = [found.set_index("split") for _, found in result.table.groupby("side")]
    head = "".join(f"<th>{found['side'].iloc[0].capitalize()} side</th>" for found in by_side)
    body = "".join(
        f"<tr><th>{name.capitalize() if name == split else f'Closest in {name}'}</th>"
        f"{''.join(_sentence_cell(found, name, split) for found in by_side)}</tr>"
        for name in result.table["split"].unique()
    )
    st.html(f'<table class="segments typical"><tr><th></th>{head}</tr>{body}</table>')
    ui.show_caption(f"What a match shares with the {split} sentence is shaded. {result.caption}")


def _sentence_cell(found: pd.DataFrame, name: str, asked: str) -> str:
    if name not in found.index:
        return "<td><small>No match.</small></td>"
    line, score, sentence = found.loc[name, ["line", "match score", "sentence"]]
    if name == asked:
        return f'<td><div dir="auto">{html.escape(sentence)}</div><small>line {line:,}</small></td>'
    shown = "".join(
        html.escape(piece) if kind == ADDED or piece.isspace() else shaded(piece)
        for piece, kind in highlights(sentence, found.loc[asked, "sentence"])
        if kind != DROPPED
    )
    return f'<td><div dir="auto">{shown}</div><small>line {line:,}, match score {score:.0f}</small></td>'
