"""The report: one HTML file that works offline and makes no request."""

import base64
import gzip
import hashlib
import json
from collections.abc import Sequence
from importlib import resources
from pathlib import Path

import jinja2
from plotly.offline import get_plotlyjs

from tmcore.analysis.view import View
from tmcore.corpus.protection import output_file, protect_inputs
from tmcore.files import write_bytes
from tmcore.report import methods, sections
from tmcore.report.explorer import explorer_data, figure_data, text_statement
from tmcore.report.tables import shown_columns
from tmcore.study import Study

SUFFIXES = (".html", ".htm")

_TEMPLATES = resources.files("tmcore.report") / "templates"
_SCRIPTS = ("figures.js", "sentences.js", "explorer.js", "start.js")


def _asset(name: str) -> str:
    return (_TEMPLATES / name).read_text(encoding="utf-8")


def _policy(scripts: Sequence[str]) -> str:
    """No request of any kind, and no script but ours. Plotly's WebGL needs eval."""
    hashes = (base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts)
    allowed = " ".join(f"'sha256-{digest}'" for digest in hashes)
    return (
        f"default-src 'none'; script-src {allowed} 'unsafe-eval'; style-src 'unsafe-inline'; "
        "img-src data: blob:; base-uri 'none'; form-action 'none'"
    )


def _packed(data: object) -> str:
    """Base64 of gzipped JSON: small, and no sentence in it can end its element."""
    as_json = json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return base64.b64encode(gzip.compress(as_json.encode(errors="replace"), 4, mtime=0)).decode()


def report_bytes(
    study: Study,
    metrics: Sequence[str] = (),
    *,
    title: str | None = None,
    notes: str | None = None,
    figures_only: bool = False,
) -> bytes:
    """`metrics` are added to chrF, chrF++ and BLEU, and the first of them leads the findings and figures.

    The title and notes default to those of the study.
    """
    metric, metrics = sections.chosen_metrics(study, metrics)
    view = View.resolve(study, metric, with_text=not figures_only)
    parts = sections.sections(view, metrics)
    figures = {block.name: block.result.figure() for blocks in parts.values() for block in blocks}
    explorer = explorer_data(study, view)
    drawn = {name: figure_data(figure) for name, figure in figures.items() if figure is not None}
    data = {"figures": drawn, "explorer": explorer}
    scripts = [get_plotlyjs(), "\n".join(map(_asset, _SCRIPTS))]
    templates = jinja2.Environment(autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)
    page = templates.from_string(_asset("report.html")).render(
        study=study,
        title=title or study.annotations.title or study.corpus.name,
        notes=study.annotations.summary if notes is None else notes,
        findings=sections.main_findings(view),
        cautions=sections.cautions(study),
        statement=text_statement(study, metric, figures_only),
        sections=parts,
        view=view,
        explorer=explorer,
        method=methods.methods_paragraph(study, metrics),
        signatures=study.signatures(metrics),
        hashes=methods.input_hashes(study),
        versions=methods.versions(),
        shown_columns=shown_columns,
        policy=_policy(scripts),
        style=_asset("report.css"),
        scripts=scripts,
        data=_packed(data),
    )
    return page.encode(errors="replace")


def write_report(
    study: Study,
    path: str | Path,
    metrics: Sequence[str] = (),
    *,
    title: str | None = None,
    notes: str | None = None,
    figures_only: bool = False,
) -> None:
    """Write `report_bytes` to a file."""
    path = output_file(path, *SUFFIXES)
    protect_inputs(study.corpus, [path])
    write_bytes(path, report_bytes(study, metrics, title=title, notes=notes, figures_only=figures_only))
