"""TMX, XLIFF and WMT XML, streamed a unit at a time."""

import re
from collections.abc import Iterator

from lxml import etree
from lxml.etree import _Element as Element

from tmcore.corpus.formats.sheet import Declared, NoPairsError, Sheet, SheetBuilder
from tmcore.corpus.model import Note
from tmcore.corpus.sources import DataFile
from tmcore.errors import InputError

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# What these hold is formatting code of the original document, not text.
_NATIVE_CODE = {"bpt", "ept", "it", "ph", "ut", "x", "bx", "ex", "sc", "ec", "sm", "em"}
_BREAK = re.compile(
    r'lb|tab|x-br|x-tab|xlf:lb|<br\b.*|\\(line|par|tab)\s*|&nbsp;|<mq:ch val="\s"\s*/>', re.IGNORECASE
)
_UNTRANSLATED_STATES = {"new", "needs-translation", "initial"}


def _tag(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _inner_text(element: Element) -> str:
    text = element.text or ""
    for child in element:
        tag, tail = _tag(child), child.tail or ""
        if tag == "cp":
            text += chr(int(child.get("hex", ""), 16)).encode(errors="replace").decode()
        elif tag not in _NATIVE_CODE and child.get("mtype") != "x-sdl-deleted":
            text += _inner_text(child)
        elif text.endswith(" "):
            tail = tail.removeprefix(" ")
        elif not tail.startswith(" "):
            marks = (child.text, child.get("ctype"), child.get("type"), child.get("subType"))
            text += " " if any(_BREAK.fullmatch(mark or "") for mark in marks) else ""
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
    """Units in `en` belong with those in `en-US`, unless there is another region or a unit has both."""
    for bare in [tag for tag in builder.columns if "-" not in tag and tag in builder.declared]:
        regional = [tag for tag in builder.columns if tag.startswith(f"{bare}-")]
        if len(regional) == 1:
            pairs = list(zip(builder.columns[bare], builder.columns[regional[0]], strict=True))
            if all(None in pair for pair in pairs):
                builder.columns[regional[0]] = [b if a is None else a for a, b in pairs]
                del builder.columns[bare]
                if kind := builder.declared.pop(bare).kind:
                    builder.declared[regional[0]] = Declared(kind, regional[0])


def _add_tmx_unit(builder: SheetBuilder, unit: Element) -> None:
    record: dict[str, str] = {}
    for variant in unit.iterchildren("{*}tuv"):
        if language := variant.get(_XML_LANG) or variant.get("lang"):
            column = language if language in builder.declared else _column(builder, language)
            record.setdefault(column, _text(next(variant.iterchildren("{*}seg"), None)))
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
            continue
        record: dict[str, str | None] = {_column(builder, source_lang, "source"): text}
        translation = _text(target)
        if target is not None:
            target_lang = target_lang or target.get(_XML_LANG, "")
            state = target.get("state") or target.getparent().get("state")
            if state in _UNTRANSLATED_STATES and translation == text:  # a placeholder copy
                translation = ""
        if translation or target_lang:
            own_language = "" if target_lang.lower() == source_lang.lower() else target_lang
            record[_column(builder, own_language, "target")] = translation or None
        builder.add(source.sourceline, record)


def _add_wmt_document(builder: SheetBuilder, document: Element) -> None:
    labels = {"document": document.get("id"), **{key: document.get(key) for key in ("domain", "origlang")}}
    languages = [reference.get("lang", "") for reference in document.iterchildren("ref")]
    versions: dict[str, dict[str | None, Element]] = {}
    for version in document.iterchildren("src", "ref", "hyp"):
        language = version.get("lang", "")
        if version.tag == "src":
            name, kind = f"src {language}", "source"
        elif version.tag == "ref":
            name, kind = f"ref {version.get('translator', '')} {language}", "reference"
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


def read_markup(file: DataFile) -> Sheet:
    builder = SheetBuilder(file.name)
    with file.open() as stream:
        head = stream.read(100).lower()
    wide = b"\0" in head[:4]  # UTF-16 need not be declared
    resaved = b"utf-16" in head  # an editor has saved it as UTF-8, and kept the declaration
    with file.open() as stream:
        units = etree.iterparse(
            stream,
            tag=[f"{{*}}{tag}" for tag in _UNITS],
            encoding="utf-8" if resaved else None,
            resolve_entities="internal",
            load_dtd=False,
            no_network=True,
            huge_tree=True,  # XLIFF may embed the whole original document
            remove_comments=True,
            remove_pis=True,
        )
        try:
            for _, unit in units:
                _UNITS[_tag(unit)](builder, unit)
                unit.clear()
                previous = unit.getprevious()
                if previous is not None and previous.tag == unit.tag:
                    unit.getparent().remove(previous)
        except etree.XMLSyntaxError as error:
            cause = re.sub(r",? line \d+, column \d+$", "", error.msg or "").strip()
            raise InputError(f"{file.name}, line {error.lineno or 1:,}: malformed XML ({cause}).") from error
    if not builder.columns:
        raise NoPairsError(f"{file.name} yields no pairs: it has no TMX, XLIFF or WMT unit with text in it.")
    header = units.root.find("{*}header")
    if header is not None and (column := _column(builder, header.get("srclang", ""))) in builder.columns:
        builder.declared[column] = Declared("source", column)
    _join_bare_tags(builder)
    encoding = "UTF-16" if wide else (units.root.getroottree().docinfo.encoding or "UTF-8").upper()
    note = Note("encoding", file.name, len(builder.lines), (), encoding)
    return builder.finish(() if resaved or encoding in ("UTF-8", "UTF8", "US-ASCII") else (note,))
