"""A study's report: one HTML file that works offline, and in which its reader can answer."""

from collections.abc import Sequence
from pathlib import Path

from tmcore.analysis.headline import headline_parts
from tmcore.analysis.judging.drawing import draw_comparisons
from tmcore.analysis.needs import TEST, require
from tmcore.analysis.view import View
from tmcore.corpus import Corpus
from tmcore.corpus.model import counted
from tmcore.corpus.protection import output_file, protect_inputs
from tmcore.errors import InputError
from tmcore.files import write_bytes
from tmcore.report import methods, sections
from tmcore.report.document import document_bytes
from tmcore.report.explorer import explorer_data, outputs_shown, text_statement
from tmcore.report.html_file import SUFFIXES
from tmcore.report.judging.files import Words, answering_data
from tmcore.report.judging.words import words_for
from tmcore.study import Study


def _about(corpus: Corpus) -> list[str]:
    sizes = (f"{name}\N{NO-BREAK SPACE}{len(pairs):,}" for name, pairs in corpus.splits.items())
    languages = f"{corpus.source_lang} to {corpus.target_lang}"
    return [" · ".join([languages, *sizes]), *filter(None, [corpus.description])]


def _assets(with_text: bool, with_comparisons: bool) -> list[str]:
    """The scripts start in this order."""
    assets = ["sentences.css"]
    if with_text:
        assets += ["answers.css", "answers.js", "search.js", "cards.js", "list.js"]
    if with_comparisons:
        assets.append("comparisons.js")
    return [*assets, "explorer.js"]


def report_bytes(
    study: Study,
    metrics: Sequence[str] = (),
    *,
    title: str | None = None,
    notes: str | None = None,
    figures_only: bool = False,
    judge: int = 0,
    between: Sequence[str] = (),
    words: Words = None,
) -> bytes:
    """Make the report. `write_report` describes the arguments."""
    require(study, TEST)
    if judge and figures_only:
        raise InputError("Blind comparisons quote sentences, so a figures-only report cannot have them.")
    said = words_for(study, words)
    metric, metrics = sections.chosen_metrics(study, metrics)
    view = View.resolve(study, metric, with_text=not figures_only)
    drawn = draw_comparisons(view, judge, between) if judge else []
    lead, chapters = sections.lead_and_chapters(view, metrics)
    answer, explorer = headline_parts(view), explorer_data(study, view)
    warnings, more_warnings = sections.first_warnings(study, " ".join(answer))
    answering = answering_data(study, said, drawn, outputs_shown(view)) if view.with_text else {}
    statement = text_statement(study, metric, figures_only)
    if drawn:
        statement += f" It also holds {counted(len(drawn), 'blind comparison')}."
    return document_bytes(
        title or study.annotations.title or study.corpus.name,
        about=_about(study.corpus),
        answer=answer,
        lead=lead,
        warnings=warnings,
        notes=study.annotations.summary if notes is None else notes,
        statement=statement,
        chapters=chapters,
        template="report.html",
        assets=_assets(view.with_text, bool(drawn)),
        data={"explorer": explorer, **answering},
        more_warnings=more_warnings,
        view=view,
        explorer=explorer,
        comparisons=drawn,
        words=said,
        inputs=sections.data_chapter(study),
        method=methods.methods_paragraph(study, metrics),
        signatures=study.signatures(metrics),
        hashes=methods.input_hashes(study),
        versions=methods.versions(),
    )


def write_report(
    study: Study,
    path: str | Path,
    metrics: Sequence[str] = (),
    *,
    title: str | None = None,
    notes: str | None = None,
    figures_only: bool = False,
    judge: int = 0,
    between: Sequence[str] = (),
    words: Words = None,
) -> None:
    """Write one HTML file with the findings, figures, sentences and method.

    Args:
        metrics: Added to chrF, chrF++ and BLEU. The first of them leads the findings and figures.
        title, notes: By default, those of the study.
        figures_only: Leave out all corpus text.
        judge: The number of blind comparisons to add.
        between: Up to two systems or TMs to compare blind. By default, the best system and the best TM.
        words: Replacements for the English words that ask for answers, such as `{"both": "Les deux"}`.
    """
    path = output_file(path, *SUFFIXES)
    protect_inputs(study.corpus, [path])
    content = report_bytes(
        study,
        metrics,
        title=title,
        notes=notes,
        figures_only=figures_only,
        judge=judge,
        between=between,
        words=words,
    )
    write_bytes(path, content)
