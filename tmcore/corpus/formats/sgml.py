"""The SGML of WMT and NIST, and the XML of IWSLT and mteval. Neither needs to be well formed."""

import html
import re

from tmcore.corpus.formats.sheet import Cells, Declared, Sheet
from tmcore.errors import InputError

START = re.compile(
    r"\s*(<[?!][^>]*>\s*)*(<mteval\b[^>]*>\s*)?<((src|ref|tst)set\b|doc\b[^>]*\bdocid\b|seg\b)", re.IGNORECASE
)
_TAG = re.compile(
    r"<(?P<tag>srcset|refset|tstset|doc)\b(?P<about>[^>]*)>"
    r"|<seg\b(?P<segment>[^>]*?)(?:/>|>(?P<text>.*?)(?=</seg\s*>|<seg\b|</doc\s*>|\Z))",
    re.IGNORECASE | re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_ENTITY = re.compile(r"&(amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);")  # so that `?a=1&copy=2` stays as it is
_KINDS = {"srcset": "source", "refset": "reference", "tstset": "system"}


def _attributes(text: str) -> dict[str, str]:
    return {name.lower(): "".join(values) for name, *values in _ATTRIBUTE.findall(text)}


def _text(segment: str) -> str:
    one_line = re.sub(r"\s*\n\s*", " ", segment).strip(" \t")
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), one_line)


def read_sgml(file: str, lines: list[str]) -> Sheet:
    """Give a column to each translator or system. Rows carry their document and segment as an id."""
    content = "\n".join(lines)
    versions: dict[tuple[str, str], dict[str, str]] = {}  # kind and name -> id -> text
    first_lines: dict[str, int] = {}
    in_set: dict[str, str] = {}
    document: dict[str, str] = {}
    kind, line, counted_to = "", 1, 0
    for found in _TAG.finditer(content):
        line += content.count("\n", counted_to, found.start())
        counted_to = found.start()
        if (tag := (found["tag"] or "").lower()) in _KINDS:
            kind, in_set = _KINDS[tag], _attributes(found["about"])
        elif tag:
            document = _attributes(found["about"])
        else:
            name = in_set.get("refid") or document.get("sysid") or in_set.get("sysid") or kind
            texts = versions.setdefault((kind, kind if kind == "source" else name), {})
            key = f"{document.get('docid', '')}/{_attributes(found['segment']).get('id', len(texts))}"
            while key in texts:  # some files use an id twice
                key += "+"
            texts[key] = _text(found["text"] or "")
            first_lines.setdefault(key, line)
    if not versions:
        raise InputError(f"{file} has no <seg> with text in it.")

    sheet = Sheet(lines=list(first_lines.values()), ids=list(first_lines))
    for (kind, name), texts in versions.items():
        column = "" if len(versions) == 1 else f"{name} ({kind})" if name in sheet.columns else name
        cells: Cells = [texts.get(key) for key in first_lines]
        sheet.columns[column], sheet.declared[column] = cells, Declared(kind)
    sheet.fill_main_references()
    return sheet
