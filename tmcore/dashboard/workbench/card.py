"""One sentence from top to bottom: source, reference, the TM's match, the compared outputs, and the rest."""

import html
from collections.abc import Iterable, Iterator

import pandas as pd
import streamlit as st

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.faults.flags import FLAGS
from tmcore.analysis.faults.inspection import REFERENCES, line_flags, misaligned
from tmcore.analysis.highlights import highlighted_html
from tmcore.analysis.judging.keeping import KeptComment, kept
from tmcore.analysis.sentence_list import SentenceList
from tmcore.analysis.sentences import matches
from tmcore.analysis.view import View
from tmcore.dashboard.notes import note_box
from tmcore.dashboard.widgets import unfolded
from tmcore.plots.scores import score_text
from tmcore.plots.theme import BLUE, ORANGE

_EMPTY = '<i class="quiet">(empty)</i>'
_NO_MATCH = '<i class="quiet">Nothing in the memory reaches the threshold.</i>'


def _quiet(words: str) -> str:
    return f'<span class="quiet" title="{html.escape(words)}">{html.escape(words)}</span>'


def _text(content: str, language: str = "") -> str:
    return f'<div class="text" dir="auto" lang="{html.escape(language)}">{content or _EMPTY}</div>'


def _part(role: str, texts: str, aside: str = "", score: str = "", colour: str = "") -> str:
    """`texts` and `aside` are HTML."""
    heading = f'<b>{html.escape(role)}</b>{aside}<span class="score">{html.escape(score)}</span>'
    style = f' style="--side: {colour}"' if colour else ""
    return f'<div class="part"{style}><div class="role">{heading}</div>{texts}</div>'


def _show(parts: Iterable[str]) -> None:
    st.html(f'<div class="card">{"".join(parts)}</div>')


def show_legend(against: str) -> None:
    st.html(
        f'<div class="legend quiet">Against {against}: <ins>added</ins>, <mark>moved</mark>, '
        '<del title="Point at a wedge to read what is missing."></del>&nbsp;dropped</div>'
    )


def _flags(view: View, name: str, row: int) -> str:
    flags = line_flags(view.study).get(name, {})
    raised = {flag: f"It {FLAGS[flag]}." for flag, rows in flags.items() if rows[row]}
    if name in misaligned(view.study):
        raised["misaligned"] = "A stretch of this system’s lines translates other test lines."
    return "".join(f'<span class="flag" title="{meaning}">{flag}</span>' for flag, meaning in raised.items())


def _output(view: View, name: str, row: int, colour: str = "") -> str:
    study = view.study
    marked = highlighted_html(study.output(name)[row], study.corpus.test.target[row])
    score = study.metric(view.metric).sentence_scores(study.statistics(view.metric, [name])[0][[row]])[0]
    aside = _quiet("the match’s translation") if name in study.tms else _flags(view, name, row)
    shown = f"{score_text(score, view.decimals)} {view.label}"
    content = _text(marked if study.output(name)[row] else "", study.corpus.target_lang)
    return _part(name, content, aside, shown, colour)


def _match(study: Evaluation, query: str, match: dict, with_target: bool) -> str:
    corpus = study.corpus
    texts = _text(highlighted_html(match["source"], query), corpus.source_lang)
    if with_target:
        texts += _text(html.escape(match["target"]), corpus.target_lang)
    role = f"{'Closest match' if match['rank'] == 1 else 'Match'} in {match['split']}"
    where = _quiet(f"line {match['line']:,} of {match['file']}")
    return _part(role, texts, where, f"match score {match['score']:.1f}")


def show_matches(study: Evaluation, query: str, found: pd.DataFrame) -> None:
    """Show matched pairs, each source marked against the query."""
    parts = [_match(study, query, match, with_target=True) for match in found.to_dict("records")]
    _show(parts or [_part("No match", _NO_MATCH)])


def _main_parts(sentences: SentenceList, line: int) -> Iterator[str]:
    view, study = sentences.view, sentences.view.study
    corpus, row = study.corpus, study.row(line)
    source, colours = corpus.test.source[row], dict(zip(sentences.names, (BLUE, ORANGE), strict=False))
    labels = ", ".join(filter(None, (values[row] for values in corpus.labels.values())))
    yield _part("Source", _text(html.escape(source), corpus.source_lang), _quiet(labels))
    reference = _text(html.escape(corpus.test.target[row]), corpus.target_lang)
    yield _part("Reference", reference, _flags(view, REFERENCES, row))
    for further in filter(None, (lines[row] for lines in corpus.extra_references)):
        yield _part("Further reference", _text(html.escape(further), corpus.target_lang))
    for name in sentences.shown_names:
        if name in study.tms:
            found = matches(study, line, name).to_dict("records")
            yield (
                _match(study, source, found[0], with_target=False) if found else _part("No match", _NO_MATCH)
            )
        yield _output(view, name, row, colours.get(name, ""))


def _comments(view: View, line: int) -> Iterator[str]:
    """Collaborators' comments are also part of the line's note. One that was deleted there is not shown."""
    annotations = view.study.annotations
    for at, comment in kept(annotations, KeptComment):
        if at == line and comment.note and comment.note in annotations.notes.get(line, ""):
            said = comment.note.removeprefix(f"{comment.person}: ")
            yield _part(comment.person, _text(html.escape(said)), _quiet("comment"))


def show_sentence(sentences: SentenceList, line: int) -> None:
    view, study = sentences.view, sentences.view.study
    _show([*_main_parts(sentences, line), *_comments(view, line)])
    show_legend("the reference or source")
    note_box(line)
    ranked = view.ranked_systems if study.systems else []
    others = [name for name in [*ranked, *study.tms, *study.oracles] if name not in sentences.shown_names]
    if others and (place := unfolded(f"The other {len(others)} translations", "other translations")):
        with place:
            _show(_output(view, name, study.row(line)) for name in others)
    if sentences.tms and (place := unfolded("More matches", "more matches")):
        with place:
            source = study.corpus.test.source[study.row(line)]
            show_matches(study, source, matches(study, line, sentences.tms[0]))
