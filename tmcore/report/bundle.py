"""The export: a study's tables, figures, TM outputs, TMX and methods paragraph, as a folder or a zip."""

import io
import zipfile
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from tmcore import progress
from tmcore.errors import InputError, TMLensError, check_choice
from tmcore.output_folder import with_manifest
from tmcore.plain_data import to_json
from tmcore.report import methods
from tmcore.report.exhibits import Exhibit, exhibits
from tmcore.report.images import IMAGE_FORMATS, figure_images
from tmcore.report.sections import chosen_metrics
from tmcore.report.summary import results_folder, summary, tm_outputs
from tmcore.report.tables import TABLE_FORMATS, latex_paragraph
from tmcore.report.tmx import matches_tmx, memory_tmx
from tmcore.study import Study

FORMATS = (*TABLE_FORMATS, *IMAGE_FORMATS)
PAPER_FORMATS = ("csv", "tex", "pdf", "png")


@dataclass(frozen=True)
class Export:
    """What to export. The fields are the parameters of `export_study`."""

    metrics: Sequence[str] = ()
    formats: Collection[str] | None = None
    memory: bool = False
    everything: bool = False
    only: Sequence[str] = ()

    def formats_among(self, offered: Sequence[str]) -> list[str]:
        by_default = FORMATS if self.everything else PAPER_FORMATS
        wanted = by_default if self.formats is None else self.formats
        for format in wanted:
            check_choice("format", format, FORMATS)
        return [format for format in offered if format in wanted]


def _exhibits(study: Study, export: Export) -> dict[str, Exhibit]:
    offered = exhibits(study, export.metrics, export.everything or bool(export.only))
    names = export.only or list(offered)
    made = {}
    for name in names:
        check_choice("table or figure", name, offered)
        made[name] = offered[name]()
        progress.report("Computing tables", len(made), len(names))
    return made


def _study_files(study: Study, export: Export) -> dict[str, bytes]:
    files = {"memory.tmx": memory_tmx(study)} if export.memory else {}
    if export.only:
        return files
    metrics = chosen_metrics(study, export.metrics)[1]
    paragraph = methods.methods_paragraph(study, metrics)
    files |= {
        "methods.txt": f"{paragraph}\n".encode(errors="replace"),
        "methods.tex": latex_paragraph(paragraph),
        "results.json": to_json(summary(study, metrics)).encode(errors="replace"),
    }
    if study.tms:
        files["matches.tmx"] = matches_tmx(study)
    return files | {f"outputs/{name}": content for name, content in tm_outputs(study).items()}


def _table_files(made: dict[str, Exhibit], export: Export) -> dict[str, bytes]:
    return {
        f"tables/{name}.{format}": exhibit.table_bytes(format)
        for format in export.formats_among(TABLE_FORMATS)
        for name, exhibit in made.items()
        if exhibit.table_in(format) is not None
    }


def _figure_files(made: dict[str, Exhibit], export: Export) -> dict[str, bytes]:
    formats = export.formats_among(IMAGE_FORMATS)
    figures = {name: exhibit.draw() for name, exhibit in made.items() if exhibit.draw and formats}
    return {f"figures/{name}": image for name, image in figure_images(figures, formats).items()}


def export_zip(study: Study, export: Export) -> bytes:
    """What `export_study` writes, as one zip."""
    made = _exhibits(study, export)
    files = _study_files(study, export) | _table_files(made, export) | _figure_files(made, export)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as packed:
        for name, content in with_manifest(files, "export").items():
            packed.writestr(name, content)
    return file.getvalue()


def export_study(
    study: Study,
    folder: str | Path,
    metrics: Sequence[str] = (),
    formats: Collection[str] | None = None,
    memory: bool = False,
    *,
    everything: bool = False,
    only: Sequence[str] = (),
    force: bool = False,
) -> list[Path]:
    """Write the tables and figures that a paper needs into `folder`, and return their paths.

    Args:
        metrics: Shown beside chrF, chrF++ and BLEU. The first one leads the figures.
        formats: Some of csv, xlsx, md, tex, svg, pdf and png. The default is csv, tex, pdf and png.
        memory: Also write all of train and dev as TMX.
        everything: Write every table and figure that applies, by default in every format.
        only: Write just the tables and figures of these names, and leave the folder's other files alone.
        force: Also replace files that TM Lens did not write, or that were edited since.
    """
    export = Export(metrics, formats, memory, everything, only)
    out = results_folder(study, folder, " ".join(["export", *only]), force)
    out.check()  # a folder that will not do fails before the work
    made = _exhibits(study, export)
    files = _study_files(study, export) | _table_files(made, export)
    try:
        files |= _figure_files(made, export)
    except TMLensError as error:  # no images extra, or no browser
        out.publish(files)
        raise type(error)(f"Everything but the figures is now in {folder}. {error}") from error
    if not files:
        raise InputError(f"{', '.join(only)} cannot be written as {', '.join(formats or PAPER_FORMATS)}.")
    return out.publish(files)
