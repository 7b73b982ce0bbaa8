"""An enriched line, laid out by its parts: the sentence, then each match and translation."""

from html import escape

import streamlit as st

from tmcore.enrichment.markup import SOURCE, TARGET, Part, parts_of

_KINDS = {"": "sentence", SOURCE: "match", TARGET: "translation"}
_STYLE = """<style>
.model-input { display: flex; flex-wrap: wrap; gap: .4rem; }
.model-input > div { padding: .15rem .6rem .25rem; border-radius: 6px; overflow-wrap: anywhere; }
.model-input small { display: block; font-size: .72rem; opacity: .7; }
.model-input .sentence { flex-basis: 100%; font-weight: 600; background: #8881; }
.model-input .match { background: #56B4E922; border-inline-start: 3px solid #0072B2; }
.model-input .translation { background: #E69F001C; border-inline-start: 3px solid #E69F00; }
.model-input mark { background: none; font-weight: 700; text-decoration: underline; }
</style>"""


def _block(part: Part) -> str:
    kind = _KINDS[part.tag]
    pieces = [
        f"<mark>{escape(piece)}</mark>" if at == 1 else escape(piece) for at, piece in enumerate(part.pieces)
    ]
    heading = kind if part.tag else "sentence to translate"
    return f'<div class="{kind}"><small>{heading}</small><div dir="auto">{"".join(pieces)}</div></div>'


def show_model_input(line: str) -> None:
    st.html(f'{_STYLE}<div class="model-input">{"".join(map(_block, parts_of(line)))}</div>')
