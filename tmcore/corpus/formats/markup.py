"""TMX, XLIFF and WMT XML, streamed a unit at a time."""

import io
import re
from collections.abc import Iterator
from typing import Any, NoReturn

from lxml import etree
from lxml.etree import _Element as Element

from tmcore.corpus.formats.sheet import Declared, Sheet, SheetBuilder
from tmcore.corpus.formats.text import decode_lines
from tmcore.corpus.model import Note
from tmcore.corpus.sources import DataFile
from tmcore.errors import InputError

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# What these hold is formatting code of the original document, not text.
_NATIVE_CODE = {"bpt", "ept", "it", "ph", "ut", "x", "bx", "ex", "sc", "ec", "sm", "em"}
_BREAK = re.compile(
    r'lb|tab|x-br|x-tab|xlf:lb|<br\b.*|\\(line|par|tab)\s*|&nbsp;|<mq:ch val="\s"\s*/>', re.IGNORECASE
)
_FORBIDDEN = re.compile(  # XML allows these control characters neither as they are nor by number
    r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#x0*(?:[0-8bcef]|1[\da-f]|fff[ef]);"
    r"|&#0*(?:[0-8]|1[124-9]|2\d|3[01]);",
    re.IGNORECASE,
)
_UNTRANSLATED_STATES = {"new", "needs-translation", "initial", "NotStarted", "PreTranslated"}
_CONFIRMED_STATES = {"translated", "reviewed", "signed-off", "final"}
_PRE_FILLS = {"fuzzy-match", "mt-suggestion", "tm-suggestion", "leveraged-mt"}
_MEMOQ = "{MQXliff}"


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _is_deleted(element: Element) -> bool:
    """A tracked deletion, of Trados or of memoQ."""
    return element.get("mtype") == "x-sdl-deleted" or element.get(f"{_MEMOQ}tctype") == "del"


def _stands_for_space(code: Element) -> bool:
    marks = [code.text, *(code.get(key) for key in ("ctype", "type", "subType", "equiv", "equiv-text"))]
    if key := code.get("dataRef"):
        unit = next(code.iterancestors("{*}unit"), code)
        marks += [data.text for data in unit.iter("{*}data") if data.get("id") == key]
    return any(mark.isspace() or mark == "\\n" or _BREAK.fullmatch(mark) for mark in marks if mark)


def _inner_text(element: Element) -> str:
    text = element.text or ""
    for child in element:
        tag, tail = _tag(child), child.tail or ""
        if tag == "cp":
            text += chr(int(child.get("hex", ""), 16)).encode(errors="replace").decode()
        elif tag not in _NATIVE_CODE and not _is_deleted(child):
            text += _inner_text(child)
        elif text.endswith(" "):
            tail = tail.removeprefix(" ")
        elif not tail.startswith(" ") and tag in _NATIVE_CODE and _stands_for_space(child):
            text += " "
        text += tail
    return text


def _text(element: Element | None) -> str:
    return "" if element is None else _inner_text(element).strip()


def _column(builder: SheetBuilder, language: str, kind: str = "") -> str:
    """One column a language, however the tag is capitalised."""
    base, *rest = re.split("[-_]", language.strip())
    tag = "-".join([base.lower(), *(part.upper() if len(part) == 2 else part.title() for part in rest)])
    if (tag or kind) not in builder.declared:
        builder.declared[tag or kind] = Declared(kind, tag)
    return tag or kind


def _join_bare_tags(builder: SheetBuilder) -> None:
    """The column `de` takes in the units of `de-DE` and `de-AT`. With one region, the two become one."""
    for bare in [tag for tag in builder.columns if "-" not in tag and tag in builder.declared]:
        regional = [tag for tag in builder.columns if tag.startswith(f"{bare}-")]
        rows = list(zip(builder.columns[bare], *(builder.columns[tag] for tag in regional), strict=True))
        if not regional or any(row[0] is not None and row.count(None) < len(regional) for row in rows):
            continue  # where a unit has both, they are different texts
        builder.columns[bare] = [next((cell for cell in row if cell is not None), None) for row in rows]
        if len(regional) == 1:
            builder.columns[regional[0]] = builder.columns.pop(bare)
            if kind := builder.declared.pop(bare).kind:
                builder.declared[regional[0]] = Declared(kind, regional[0])


def _add_tmx_unit(builder: SheetBuilder, unit: Element) -> None:
    record: dict[str, str] = {}
    for variant in unit.iterchildren("{*}tuv"):
        segment = next(variant.iterchildren("{*}seg"), None)
        if segment is not None and (language := variant.get(_XML_LANG) or variant.get("lang")):
            column = language if language in builder.declared else _column(builder, language)
            record.setdefault(column, _text(segment))
    builder.add(unit.sourceline, record if any(record.values()) else dict.fromkeys(record, ""))


def _xliff_segments(unit: Element) -> Iterator[tuple[Element, Element | None]]:
    if _tag(unit) == "unit":  # version 2
        for segment in unit.iterchildren("{*}segment"):
            if (source := segment.find("{*}source")) is not None:
                yield source, segment.find("{*}target")
        return
    source, target = unit.find("{*}source"), unit.find("{*}target")
    marked = "{*}mrk[@mtype='seg']"
    pieces = {} if target is None else {piece.get("mid"): piece for piece in target.iterfind(f".//{marked}")}
    if pieces and (segments := unit.findall(f"{{*}}seg-source//{marked}")):
        yield from ((segment, pieces.get(segment.get("mid"))) for segment in segments)
    elif source is not None:
        yield source, target


def _is_pre_filled(target: Element, unit: Element) -> bool:
    """Whether the target is a copy or a suggestion that no translator has confirmed."""
    if _tag(target) == "mrk":
        target = next(target.iterancestors("{*}target"))
    state = target.get("state") or target.getparent().get("state") or unit.get(f"{_MEMOQ}status")
    is_suggestion = target.get("state-qualifier") in _PRE_FILLS and state not in _CONFIRMED_STATES
    return state in _UNTRANSLATED_STATES or is_suggestion


def _add_xliff_unit(builder: SheetBuilder, unit: Element) -> None:
    inherited: dict[str, str] = {}
    for element in (*reversed(list(unit.iterancestors())), unit):
        inherited.update(element.attrib)
    if inherited.get("translate") == "no":
        return
    source_lang = inherited.get("source-language") or inherited.get("srcLang", "")
    target_lang = inherited.get("target-language") or inherited.get("trgLang", "")
    for source, target in _xliff_segments(unit):
        if not (text := _text(source)):
            if len(source):  # only placeholders: a row without a target, so that it is counted
                builder.add(source.sourceline, {_column(builder, source_lang, "source"): ""})
            continue
        record: dict[str, str | None] = {_column(builder, source_lang, "source"): text}
        translation = _text(target)
        if target is not None:
            target_lang = target_lang or target.get(_XML_LANG, "")
            if _is_pre_filled(target, unit):
                translation = ""
        if translation or target_lang:
            own_language = "" if target_lang.lower() == source_lang.lower() else target_lang
            record[_column(builder, own_language, "target")] = translation or None
        builder.add(source.sourceline, record)


def _add_wmt_document(builder: SheetBuilder, document: Element) -> None:
    labels = {"document": document.get("id"), **{key: document.get(key) for key in ("domain", "origlang")}}
    languages = [reference.get("lang", "") for reference in document.iterchildren("ref")]
    versions: dict[str, dict[str | None, Element]] = {}
    # As in sacrebleu, a test suite is not scored, even where it has references.
    for version in document.iterchildren("src", "hyp", *([] if document.get("testsuite") else ["ref"])):
        language = version.get("lang", "")
        if version.tag == "src":
            name, kind = f"src {language}", "source"
        elif version.tag == "ref":
            name, kind = " ".join(filter(None, ["ref", version.get("translator"), language])), "reference"
        else:
            name, kind = version.get("system") or "hyp", "system"
            if language not in languages:  # WMT's own files misspell it
                language = next(iter(languages), language)
            if len(set(languages)) > 1:
                name += f" {language}"
        builder.declared.setdefault(name, Declared(kind, language))
        versions[name] = {seg.get("id", f"#{n}"): seg for n, seg in enumerate(version.iter("seg"))}
    builder.declared.update({key: Declared("labels") for key, value in labels.items() if value})
    source = next((versions[name] for name in versions if builder.declared[name].kind == "source"), {})
    for key, segment in source.items():
        record = {name: _text(segments[key]) for name, segments in versions.items() if key in segments}
        builder.add(segment.sourceline, record | {name: value for name, value in labels.items() if value})


_UNITS = {
    "tu": _add_tmx_unit,
    "trans-unit": _add_xliff_unit,
    "unit": _add_xliff_unit,
    "doc": _add_wmt_document,
}


def _read_units(file: str, stream: Any, encoding: str | None) -> tuple[SheetBuilder, Element]:
    """Return the units, and what is left of the document."""
    builder = SheetBuilder(file)
    units = etree.iterparse(
        stream,
        tag=[f"{{*}}{tag}" for tag in _UNITS],
        encoding=encoding,
        resolve_entities="internal",
        load_dtd=False,
        no_network=True,
        huge_tree=True,  # XLIFF may embed the whole original document
        remove_comments=True,
        remove_pis=True,
    )
    for _, unit in units:
        _UNITS[_tag(unit)](builder, unit)
        unit.clear()
        previous = unit.getprevious()
        if previous is not None and previous.tag == unit.tag:
            unit.getparent().remove(previous)
    return builder, units.root


def _read_document(file: DataFile) -> tuple[SheetBuilder, Element, tuple[Note, ...]]:
    with file.open() as stream:
        head = stream.read(100).lower()
    is_wide = b"\0" in head[:4]  # UTF-16 need not be declared
    is_resaved = b"utf-16" in head  # an editor has saved it as UTF-8, and kept the declaration
    with file.open() as stream:
        try:
            builder, root = _read_units(file.name, stream, "utf-8" if is_resaved else None)
        except etree.XMLSyntaxError as error:
            if error.code != etree.ErrorTypes.ERR_INVALID_CHAR:
                _refuse(file.name, error)
            return _read_without_control_characters(file)
    encoding = "UTF-16" if is_wide else (root.getroottree().docinfo.encoding or "UTF-8").upper()
    is_usual = is_resaved or encoding in ("UTF-8", "UTF8", "US-ASCII")
    return builder, root, () if is_usual else (Note("encoding", file.name, len(builder.lines), (), encoding),)


def _read_without_control_characters(file: DataFile) -> tuple[SheetBuilder, Element, tuple[Note, ...]]:
    """Translation tools export Word's control characters, which must not cost the whole file."""
    lines, notes = decode_lines(file)
    text, count = _FORBIDDEN.subn(" ", "\n".join(lines))
    try:
        builder, root = _read_units(file.name, io.BytesIO(text.encode()), "utf-8")
    except etree.XMLSyntaxError as error:
        _refuse(file.name, error)
    return builder, root, (*notes, Note("control", file.name, count))


def _refuse(file: str, error: etree.XMLSyntaxError) -> NoReturn:
    cause = re.sub(r",? line \d+, column \d+$", "", error.msg or "").strip()
    raise InputError(f"{file}, line {error.lineno or 1:,}: malformed XML ({cause}).") from error


def read_markup(file: DataFile) -> Sheet:
    builder, root, notes = _read_document(file)
    if not builder.columns:
        has = (
            "its units have no <seg>" if builder.lines else "it has no TMX, XLIFF or WMT unit with text in it"
        )
        raise InputError(f"{file.name} yields no pairs: {has}.")
    header = root.find("{*}header")
    if header is not None and (column := _column(builder, header.get("srclang", ""))) in builder.columns:
        builder.declared[column] = Declared("source", column)
    _join_bare_tags(builder)
    sheet = builder.finish(notes)
    sheet.fill_main_references()
    return sheet
