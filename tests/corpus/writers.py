"""Independent writers of each format, from a list of (source, target) pairs in English and French."""

import csv
import io
import json
from xml.sax.saxutils import escape

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq


def delimited(rows, separator=",", **options):
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=separator, **options).writerows(rows)
    return text.getvalue().encode()


def workbook(sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(list(row))
        for row in sheet.iter_rows():
            for cell in row:
                if isinstance(cell.value, str):
                    cell.data_type = "s"
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def records(pairs):
    return [{"translation": {"en": source, "fr": target}} for source, target in pairs]


def parquet(rows):
    content = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows), content)
    return content.getvalue()


def tmx_of(body, srclang="en"):
    return f'<tmx version="1.4"><header srclang="{srclang}"/><body>\n{body}</body></tmx>'


def tu(*variants):
    return (
        "<tu>"
        + "".join(f'<tuv xml:lang="{lang}"><seg>{text}</seg></tuv>' for lang, text in variants)
        + "</tu>\n"
    )


def xliff1_of(body):
    return (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
        f'<file source-language="en" target-language="fr"><body>\n{body}</body></file></xliff>'
    )


def xliff2_of(body):
    return (
        '<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="fr">'
        f"<file>\n{body}</file></xliff>"
    )


def _units(template, pairs):
    return "".join(template.format(escape(source), escape(target)) for source, target in pairs)


WRITERS = {
    "a.csv": lambda pairs: delimited([("source", "target"), *pairs]),
    "semicolons.csv": lambda pairs: delimited([("en", "fr"), *pairs], ";"),
    "a.xlsx": lambda pairs: workbook({"Sheet1": [("English", "French"), *pairs]}),
    "a.jsonl": lambda pairs: "\n".join(json.dumps(r, ensure_ascii=False) for r in records(pairs)).encode(),
    "a.json": lambda pairs: json.dumps(records(pairs), indent=1).encode(),
    "a.parquet": lambda pairs: parquet(records(pairs)),
    "a.tmx": lambda pairs: tmx_of(_units(tu(("en", "{}"), ("fr", "{}")), pairs)).encode(),
    "one.xlf": lambda pairs: xliff1_of(
        _units("<trans-unit><source>{}</source><target>{}</target></trans-unit>\n", pairs)
    ).encode(),
    "two.xlf": lambda pairs: xliff2_of(
        _units("<unit><segment><source>{}</source><target>{}</target></segment></unit>\n", pairs)
    ).encode(),
    "wmt.xml": lambda pairs: (
        "<dataset>"
        + _units(
            '<doc><src lang="en"><seg id="1">{}</seg></src><ref lang="fr"><seg id="1">{}</seg></ref></doc>',
            pairs,
        )
        + "</dataset>"
    ).encode(),
    "a.tsv": lambda pairs: "".join(f"{s}\t{t}\n" for s, t in [("source", "target"), *pairs]).encode(),
}
