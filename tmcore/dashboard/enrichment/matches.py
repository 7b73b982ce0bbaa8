"""One sentence and its matches. A match has one colour in the sentence, in itself and in its translation."""

from dataclasses import dataclass
from html import escape
from itertools import cycle, pairwise
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from tmcore.enrichment.enricher import Enricher
from tmcore.enrichment.schemes import SCHEMES
from tmcore.enrichment.tables import cover_statistics, match_table
from tmcore.plots.theme import PALETTE

_SENTENCE_WORDS = 7  # about this many make a good example
_STYLE = """<style>
.cover { font-size: 1.35rem; line-height: calc(1.5em + var(--bars)); padding-bottom: calc(var(--bars) / 2); }
.cover span { padding-bottom: var(--bars); }
.covers { table-layout: fixed; }
.segments.covers thead th:nth-child(-n+2) { width: 18%; }
.segments.covers thead th { width: auto; border-top: none; font-weight: 400; opacity: .7; }
.segments.covers tbody th { border-inline-start: 5px solid var(--match); }
.segments.covers mark { background: color-mix(in srgb, var(--match) 28%, transparent); }
.segments.covers mark { text-decoration: none; }
.matches { max-height: 26rem; overflow-y: auto; }
.covers .dropped { opacity: .5; }
</style>"""


@dataclass(frozen=True)
class Example:
    sentence: str
    words: list[list[int]]  # the start and end of each, in characters
    matches: pd.DataFrame
    line: str
    covered: int

    @property
    def summary(self) -> str:
        if self.matches.empty:
            return "Nothing in the training split matches this sentence, so the model gets it alone."
        count = len(self.matches)
        subject = "One match from train covers" if count == 1 else f"{count} matches from train cover"
        summary = f"{subject} {self.covered} of the {len(self.words)} words of this sentence."
        if dropped := int((~self.matches["kept"]).sum()):
            summary += f" The cap on a line's length leaves out {dropped}."
        return summary


def example_line(enricher: Enricher) -> int:
    """The index of a short test sentence with two short matches, or of the nearest thing to one."""
    test = enricher.split("test")
    covers = test.covers("formal")
    match_words = np.bincount(covers.query, enricher.source.lengths[covers.entry], len(covers.sizes))
    bulk = match_words + 4 * np.abs(test.words.lengths - _SENTENCE_WORDS)
    return int(np.lexsort((bulk, np.abs(covers.sizes - 2), covers.sizes == 0))[0])


def example(enricher: Enricher, scheme_number: int, test_line: int, typed: str) -> Example:
    """Enrich the typed sentence, or the test line if nothing is typed."""
    query = (
        enricher.new_sentences([typed]) if typed else enricher.split("test").part(test_line - 1, test_line)
    )
    enriched = query.enriched(scheme_number)
    matches = match_table(query, SCHEMES[scheme_number].covers).assign(kept=enriched.kept)
    words = query.words.positions.tolist()
    spans = matches[["query_start", "query_end"]].to_numpy().tolist()
    covered = sum(any(start <= at < end for start, end in spans) for at, _ in words)
    return Example(query.words.sentences[0], words, matches, enriched.lines[0], covered)


def statistics(enricher: Enricher, kinds: list[str]) -> pd.DataFrame:
    return cover_statistics(enricher.split("test"), kinds)


def _coloured(shown: Example) -> list[dict[Any, Any]]:
    rows = zip(shown.matches.to_dict("records"), cycle(PALETTE))
    return [match | {"colour": colour} for match, colour in rows]


def show_cover(shown: Example) -> None:
    """The sentence, with a bar under the span of each match. Bars that would touch get lanes of their own."""
    lanes: list[list[dict[Any, Any]]] = []
    for match in sorted(_coloured(shown), key=lambda match: match["query_start"]):
        lane = next((lane for lane in lanes if lane[-1]["query_end"] <= match["query_start"]), None)
        if lane is None:
            lanes.append(lane := [])
        lane.append(match)

    def piece(start: int, end: int) -> str:
        # Backgrounds, unlike boxes, leave the order and shaping of right-to-left text alone.
        bars = ",".join(
            f"linear-gradient({match['colour']} 0 0) left 0 bottom {7 * height}px / 100% 5px no-repeat"
            for height, lane in enumerate(reversed(lanes))
            for match in lane
            if match["query_start"] <= start < match["query_end"]
        )
        return f'<span style="background:{bars or "none"}">{escape(shown.sentence[start:end])}</span>'

    cuts = sorted({at for word in shown.words for at in word})
    pieces = "".join(piece(start, end) for start, end in pairwise(cuts))
    st.html(f'{_STYLE}<div class="cover" dir="auto" style="--bars:{7 * len(lanes)}px">{pieces}</div>')


def _marked(match: dict[Any, Any], side: str) -> str:
    text, start, end = match[side], match[f"{side}_start"], match[f"{side}_end"]
    return f"{escape(text[:start])}<mark>{escape(text[start:end])}</mark>{escape(text[end:])}"


def _row(match: dict[Any, Any]) -> str:
    reason = "Same words" if match["cover"] == "formal" else "Close meaning"
    details = [
        f"{match['file']}, line {match['line']:,}",
        *([] if match["kept"] else ["over the length cap"]),
    ]
    if match["cover"] == "semantic":
        details.insert(0, f"cosine {match['cosine']:.2f}")
    heading = reason + "".join(f"<small>{escape(detail)}</small>" for detail in details)
    covers = f"<mark>{escape(match['query'][match['query_start'] : match['query_end']])}</mark>"
    cells = "".join(
        f'<td dir="auto">{cell}</td>' for cell in (covers, _marked(match, "source"), _marked(match, "target"))
    )
    kind = "kept" if match["kept"] else "dropped"
    return f'<tr class="{kind}" style="--match:{match["colour"]}"><th>{heading}</th>{cells}</tr>'


def show_matches(shown: Example) -> None:
    if rows := "".join(map(_row, _coloured(shown))):
        head = "".join(f"<th>{name}</th>" for name in ("Chosen for", "Covers", "Match", "Its translation"))
        table = f'<table class="segments covers"><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table>'
        st.html(f'<div class="matches" tabindex="0">{table}</div>')
