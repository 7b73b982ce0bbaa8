"""Everything for a paper at once: tables, figures, TM outputs, TMX and the methods paragraph."""

import io
import zipfile
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from pathlib import Path

from tmcore import progress
from tmcore.analysis.findings import with_metric_labels
from tmcore.corpus.sources import EXPORT_MARK
from tmcore.errors import InputError, TMLensError, check_choice
from tmcore.files import lines_to_bytes
from tmcore.report import catalogue, methods
from tmcore.report.file_names import with_safe_names
from tmcore.report.images import IMAGE_FORMATS, figure_images
from tmcore.report.summary import summary, tm_outputs, to_json, write_results
from tmcore.report.tables import TABLE_FORMATS, latex_paragraph, table_bytes
from tmcore.report.tmx import tmx_bytes
from tmcore.study import Study

FORMATS = (*TABLE_FORMATS, *IMAGE_FORMATS)


def matches_tmx(study: Study) -> bytes:
    """Each test sentence's best match in the best TM."""
    corpus, best = study.corpus, catalogue.all_matches(study).query("rank == 1")
    properties = {name: best[name].tolist() for name in ("test line", "score", "split", "file", "line")}
    properties["test source"] = [corpus.test.source[line - 1] for line in best["test line"]]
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


def _table_files(study: Study, added: Sequence[str], formats: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    makers = with_safe_names(catalogue.tables(study, added) | {"inputs": lambda: methods.input_hashes(study)})
    for done, (name, make) in enumerate(makers.items()):
        progress.report("Writing tables", done, len(makers))
        try:
            table = with_metric_labels(make())
        except InputError:  # it needs a split or a system that this study lacks
            continue
        for format in formats:
            yield f"tables/{name}.{format}", table_bytes(table, format)
    progress.report("Writing tables", len(makers), len(makers))


def _text_files(
    study: Study, added: Sequence[str], formats: Collection[str], memory: bool
) -> dict[str, bytes]:
    for format in formats:
        check_choice("format", format, FORMATS)
    files = {"memory.tmx": memory_tmx(study)} if memory else {}
    metrics = catalogue.chosen_metrics(study, added)[1]
    paragraph = methods.methods_paragraph(study, metrics)
    files |= {
        "methods.txt": f"{paragraph}\n".encode(errors="replace"),
        "methods.tex": latex_paragraph(paragraph),
        "results.json": to_json(summary(study, metrics)).encode(errors="replace"),
    }
    if study.tms:
        files["matches.tmx"] = matches_tmx(study)
    files |= {f"outputs/{name}": content for name, content in tm_outputs(study).items()}
    if wanted := [format for format in TABLE_FORMATS if format in formats]:
        files.update(_table_files(study, added, wanted))
    return files


def _figure_files(study: Study, added: Sequence[str], formats: Collection[str]) -> dict[str, bytes]:
    wanted = [format for format in IMAGE_FORMATS if format in formats]
    makers = catalogue.figures(study, catalogue.chosen_metrics(study, added)[0]) if wanted else {}
    images = figure_images({name: make() for name, make in makers.items()}, wanted)
    return {f"figures/{name}": image for name, image in images.items()}


def export_zip(
    study: Study, metrics: Sequence[str] = (), formats: Collection[str] = FORMATS, memory: bool = False
) -> bytes:
    """What `export_study` writes, as one zip."""
    files = _figure_files(study, metrics, formats) | _text_files(study, metrics, formats, memory)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as packed:
        for name, content in (files | {EXPORT_MARK: lines_to_bytes(files)}).items():
            packed.writestr(name, content)
    return file.getvalue()


def export_study(
    study: Study,
    folder: str | Path,
    metrics: Sequence[str] = (),
    formats: Collection[str] = FORMATS,
    memory: bool = False,
) -> list[Path]:
    """Write the files and return their paths. Only with `memory` is the whole memory among them."""
    folder = Path(folder).expanduser()
    write = partial(write_results, study, folder)
    write({})  # so that a folder that will not do fails before the work
    written = write(_text_files(study, metrics, formats, memory))
    try:
        figures = _figure_files(study, metrics, formats)
    except TMLensError as error:  # no kaleido or no browser
        raise type(error)(f"Everything but the figures is now in {folder}. {error}") from error
    return written + write(figures)
