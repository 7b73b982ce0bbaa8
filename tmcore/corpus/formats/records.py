"""JSON Lines, JSON and Parquet, flat or nested as Hugging Face exports them."""

import io
import json
import re
from collections.abc import Iterator
from typing import Any

from tmcore.corpus import limits
from tmcore.corpus.formats.logs import from_evaluation_log
from tmcore.corpus.formats.sheet import Sheet, SheetBuilder
from tmcore.corpus.formats.text import decode_lines
from tmcore.corpus.sources import DataFile, reading
from tmcore.errors import InputError

_SURROGATE = re.compile("[\ud800-\udfff]")
_parse = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None, strict=False).decode


def _fields(value: object, name: str = "") -> Iterator[tuple[str, str | None]]:
    """`{"translation": {"en": ...}}` gives `en`; `{"refs": [a, b]}` gives `refs` and `refs 2`."""
    if isinstance(value, dict):
        languages, texts = value.get("language"), value.get("translation")
        if isinstance(languages, list) and isinstance(texts, list):  # Hugging Face's variable languages
            by_language: dict[str, list[object]] = {}
            for language, text in zip(languages, texts, strict=True):
                by_language.setdefault(str(language), []).append(text)
            value = {k: v for k, v in value.items() if k not in ("language", "translation")} | by_language
        prefix = "" if name.lower() in ("", "translation", "translations") else f"{name}."
        for key, inner in value.items():
            yield from _fields(inner, f"{prefix}{key.strip()}")
    elif isinstance(value, list):
        for number, inner in enumerate(value, 1):
            yield from _fields(inner, name if name and number == 1 else f"{name} {number}".strip())
    elif isinstance(value, tuple):  # an entry of a Parquet map
        yield from _fields(value[1], str(value[0]))
    elif isinstance(value, bytes):  # some writers store text so; sound and pictures hold zero bytes
        yield name, None if b"\0" in value else value.decode()
    else:
        yield name or "1", None if value is None else str(value)


def _pandas_records(value: dict[str, Any]) -> list[object]:
    """Those of `DataFrame.to_json`, by columns (its default), by index or split. Otherwise none."""
    if {"columns", "data"} <= value.keys() and all(isinstance(row, list) for row in value["data"]):
        return [dict(zip(value["columns"], row, strict=True)) for row in value["data"]]
    if all(map(str.isdecimal, value)):
        return list(value.values())
    if not all(isinstance(inner, dict) for inner in value.values()):
        return []
    rows = dict.fromkeys(row for inner in value.values() for row in inner)
    if not all(map(str.isdecimal, rows)):
        return []
    return [{name: inner.get(row) for name, inner in value.items()} for row in rows]


def _whole_document(value: object) -> list[object]:
    """The records of `[...]`, of `{"data": [...]}` or of `{"en": [...], "de": [...]}`."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if records := _pandas_records(value):
        return records
    lists = {key: inner for key, inner in value.items() if isinstance(inner, list) and inner}
    nested = {key: inner for key, inner in lists.items() if isinstance(inner[0], dict)}
    if len(nested) > 1:  # one list a split
        return [{"split": key, **record} for key, records in nested.items() for record in records]
    if nested:
        return next(iter(nested.values()))
    if len(lists) == len(value) and len(set(map(len, lists.values()))) == 1:
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    return [value]


def _records(name: str, all_lines: list[str], one_a_line: bool) -> Iterator[tuple[int, object]]:
    lines = {number: line for number, line in enumerate(all_lines, 1) if line.strip()}
    first = next(iter(lines.values()), "").strip()
    number = 1
    try:
        if not first or ((one_a_line or len(lines) > 1) and first[0] + first[-1] in ("{}", "[]", '""')):
            for number, line in lines.items():
                yield number, _parse(line)
        elif one_a_line and len(first) > 1:
            number = next(iter(lines))
            yield number, _parse(first)
        else:
            yield from enumerate(_whole_document(_parse("\n".join(all_lines))), 1)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{name}, line {number + error.lineno - 1:,}: not valid JSON ({error.msg})."
        ) from error


def _with_lists(sheet: Sheet) -> Sheet:
    sheet.lists = {name: second for name in sheet.columns if (second := f"{name} 2") in sheet.columns}
    return sheet


def read_json(file: DataFile, one_a_line: bool) -> Sheet:
    lines, notes = decode_lines(file)
    may_be_broken = any("\\ud" in line or "\\uD" in line for line in lines)
    builder = SheetBuilder(file.name)
    with reading(file.name):
        for number, record in _records(file.name, lines, one_a_line):
            fields = dict(_fields(record))
            if may_be_broken and any(_SURROGATE.search(f"{key}{value}") for key, value in fields.items()):
                raise InputError(f"{file.name}, line {number:,}: half of a character (a lone surrogate).")
            builder.add(number, fields)
    return from_evaluation_log(file.name, _with_lists(builder.finish(notes)))


def read_parquet(file: DataFile) -> Sheet:
    import pyarrow.parquet as pq

    builder = SheetBuilder(file.name)
    limit, unpacked = limits.unpacked_limit(file.size), 0
    with reading(file.name):
        parquet = pq.ParquetFile(io.BytesIO(file.read()))
        limits.check_count(file.name, parquet.metadata.num_rows, limits.MAX_LINES, "rows")
        for batch in parquet.iter_batches(batch_size=1024):
            unpacked += batch.nbytes
            limits.check_unpacked(file.name, unpacked, limit)
            for record in batch.to_pylist():
                builder.add(len(builder.lines) + 1, dict(_fields(record)))
    return _with_lists(builder.finish())
