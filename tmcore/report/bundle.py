"""Everything for a paper at once: tables, figures, TM outputs, TMX and the methods paragraph."""

import io
import zipfile
from collections.abc import Collection, Sequence
from pathlib import Path

import pandas as pd

from tmcore import progress
from tmcore.analysis.sentences import all_matches
from tmcore.catalogue import Result, entries
from tmcore.errors import TMLensError, check_choice
from tmcore.output_folder import with_manifest
from tmcore.report import methods
from tmcore.report.file_names import with_safe_names
from tmcore.report.images import IMAGE_FORMATS, figure_images
from tmcore.report.sections import chosen_metrics
from tmcore.report.summary import results_folder, summary, tm_outputs, to_json
from tmcore.report.tables import TABLE_FORMATS, labelled, latex_paragraph, table_bytes
from tmcore.report.tmx import tmx_bytes
from tmcore.study import Study

FORMATS = (*TABLE_FORMATS, *IMAGE_FORMATS)


def matches_tmx(study: Study) -> bytes:
    """Each test sentence's best match in the best TM."""
    corpus, best = study.corpus, all_matches(study).query("rank == 1")
    properties = {name: best[name].tolist() for name in ("test line", "score", "split", "file", "line")}
    properties["test source"] = [corpus.test.source[study.row(line)] for line in best["test line"]]
    sides = best["source"].tolist(), best["target"].tolist()
    return tmx_bytes(*sides, corpus.source_lang, corpus.target_lang, properties)


def memory_tmx(study: Study) -> bytes:
    """All of train, then dev."""
    study.memories.require()
    pairs, splits = study.memories.pairs(study.memories.names[-1]), study.memories.splits
    properties = {"split": [name for name, split in splits.items() for _ in range(len(split))]}
    return tmx_bytes(
        pairs.source, pairs.target, study.corpus.source_lang, study.corpus.target_lang, properties
    )


def _marked_sentences(study: Study) -> pd.DataFrame:
    marks, test = study.annotations, study.corpus.test
    rows = [
        (line, line in marks.starred, marks.notes.get(line, ""), test.source[row], test.target[row])
        for row, line in enumerate(study.lines.tolist())
        if line in marks.starred or line in marks.notes
    ]
    return pd.DataFrame(rows, columns=["line", "starred", "note", "source", "reference"])


def _results(study: Study, added: Sequence[str]) -> dict[str, Result]:
    """Every result that applies, under a name that is safe for a file."""
    lead, metrics = chosen_metrics(study, added)
    named = with_safe_names({entry.name: entry for entry in entries(study, lead, metrics=metrics)})
    results = {}
    for name, entry in named.items():
        results[name] = entry.result()
        progress.report("Computing tables", len(results), len(named))
    return results


def _table_files(study: Study, results: dict[str, Result], formats: Collection[str]) -> dict[str, bytes]:
    tables = {name: labelled(result.table, result.metric) for name, result in results.items()}
    tables["inputs"] = methods.input_hashes(study)
    if len(notes := _marked_sentences(study)):
        tables["notes"] = notes
    wanted = [format for format in TABLE_FORMATS if format in formats]
    return {
        f"tables/{name}.{kind}": table_bytes(table, kind) for name, table in tables.items() for kind in wanted
    }


def _text_files(
    study: Study, added: Sequence[str], formats: Collection[str], memory: bool
) -> dict[str, bytes]:
    for format in formats:
        check_choice("format", format, FORMATS)
    files = {"memory.tmx": memory_tmx(study)} if memory else {}
    metrics = chosen_metrics(study, added)[1]
    paragraph = methods.methods_paragraph(study, metrics)
    files |= {
        "methods.txt": f"{paragraph}\n".encode(errors="replace"),
        "methods.tex": latex_paragraph(paragraph),
        "results.json": to_json(summary(study, metrics)).encode(errors="replace"),
    }
    if study.tms:
        files["matches.tmx"] = matches_tmx(study)
    files |= {f"outputs/{name}": content for name, content in tm_outputs(study).items()}
    return files | _table_files(study, _results(study, added), formats)


def _figure_files(study: Study, added: Sequence[str], formats: Collection[str]) -> dict[str, bytes]:
    wanted = [format for format in IMAGE_FORMATS if format in formats]
    if not wanted:
        return {}
    figures = {name: result.figure() for name, result in _results(study, added).items() if result.draw}
    return {f"figures/{name}": image for name, image in figure_images(figures, wanted).items()}


def export_zip(
    study: Study, metrics: Sequence[str] = (), formats: Collection[str] = FORMATS, memory: bool = False
) -> bytes:
    """What `export_study` writes, as one zip."""
    files = _figure_files(study, metrics, formats) | _text_files(study, metrics, formats, memory)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as packed:
        for name, content in with_manifest(files, "export").items():
            packed.writestr(name, content)
    return file.getvalue()


def export_study(
    study: Study,
    folder: str | Path,
    metrics: Sequence[str] = (),
    formats: Collection[str] = FORMATS,
    memory: bool = False,
    force: bool = False,
) -> list[Path]:
    """Write a study's tables, figures and TM outputs into `folder`, and return their paths.

    `memory` adds all of train and dev as TMX. `force` replaces files that TM Lens did not write.
    """
    out = results_folder(study, folder, "export", force)
    out.check()  # a folder that will not do fails before the work
    files = _text_files(study, metrics, formats, memory)
    try:
        figures = _figure_files(study, metrics, formats)
    except TMLensError as error:  # no kaleido or no browser
        out.publish(files)
        raise type(error)(f"Everything but the figures is now in {folder}. {error}") from error
    return out.publish(files | figures)
