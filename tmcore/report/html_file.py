"""One HTML file that holds its own styles, scripts and data. It works offline and makes no request."""

import base64
import gzip
import hashlib
import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import resources

import jinja2
from plotly.offline import get_plotlyjs

from tmcore.report.tables import shown_columns

SUFFIXES = (".html", ".htm")


def _joined(names: Sequence[str]) -> str:
    folder = resources.files("tmcore.report") / "templates"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("tmcore.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals["shown_columns"] = shown_columns
    return templates


def _policy(script: str, with_figures: bool) -> str:
    """Allow no request of any kind, and no script but ours. Plotly needs eval."""
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    scripts = f"'sha256-{digest}' 'unsafe-eval'" if with_figures else f"'sha256-{digest}'"
    return (
        f"default-src 'none'; script-src {scripts}; style-src 'unsafe-inline'; "
        "img-src data: blob:; base-uri 'none'; form-action 'none'"
    )


def _packed(text: str) -> str:
    """Gzip and base64 keep the file small, and no sentence in the result can end its element."""
    return base64.b64encode(gzip.compress(text.encode(errors="replace"), 4, mtime=0)).decode()


@cache
def _packed_plotly() -> str:
    return _packed(get_plotlyjs())


def html_bytes(template: str, assets: Sequence[str], data: Mapping[str, object], **values: object) -> bytes:
    """Fill a template that extends frame.html.

    `assets` names its style sheets and scripts, and the scripts are started with `data`.
    """
    with_figures = "figures" in data
    script = _joined(["page.js", *(name for name in assets if name.endswith(".js"))])
    page = _templates().get_template(template)
    return page.render(
        policy=_policy(script, with_figures),
        style=_joined(["page.css", *(name for name in assets if name.endswith(".css"))]),
        script=script,
        packed_plotly=_packed_plotly() if with_figures else "",
        packed_data=_packed(json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":"))),
        **values,
    ).encode(errors="replace")
