"""Sentence pairs as TMX 1.4, the exchange format of translators' tools."""

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from importlib import metadata

import pandas as pd

from tmcore.analysis.sentences import all_matches
from tmcore.errors import InputError
from tmcore.study import Study

_SPECIAL = re.compile('[&<>"\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]')
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\r": "&#13;"}


def _escape(text: str) -> str:
    """XML cannot hold most control characters: the blank ones become a space, the others U+FFFD."""
    return _SPECIAL.sub(lambda c: _ENTITIES.get(c[0], " " if c[0].isspace() else "\ufffd"), text)


def tmx_chunks(
    sources: Sequence[str],
    targets: Sequence[str],
    source_lang: str,
    target_lang: str,
    properties: Mapping[str, Sequence[object]] | None = None,
) -> Iterator[bytes]:
    """The file unit by unit. Each property has a value per unit; None and NaN are left out."""
    properties = properties or {}
    for name, values in [("targets", targets), *properties.items()]:
        if len(values) != len(sources):
            raise InputError(f"Cannot write TMX: {len(sources):,} sources, but {len(values):,} of '{name}'.")
    source_tag, target_tag = (_escape(lang.replace("_", "-")) for lang in (source_lang, target_lang))
    # TMX keeps types that start with "x-" for a tool's own use.
    types = [_escape("x-" + "-".join(name.removeprefix("x-").split())) for name in properties]
    yield (
        '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
        f'<header creationtool="TM Lens" creationtoolversion="{metadata.version("tmlens")}" '
        f'segtype="sentence" o-tmf="TM Lens" adminlang="en" srclang="{source_tag}" datatype="plaintext"/>\n'
        "<body>\n"
    ).encode()
    for source, target, *values in zip(sources, targets, *properties.values(), strict=True):
        props = "".join(
            f'  <prop type="{kind}">{_escape(str(value))}</prop>\n'
            for kind, value in zip(types, values, strict=True)
            if not pd.isna(value)
        )
        yield (
            f'<tu>\n{props}  <tuv xml:lang="{source_tag}"><seg>{_escape(source)}</seg></tuv>\n'
            f'  <tuv xml:lang="{target_tag}"><seg>{_escape(target)}</seg></tuv>\n</tu>\n'
        ).encode()
    yield b"</body>\n</tmx>\n"


def tmx_bytes(
    sources: Sequence[str],
    targets: Sequence[str],
    source_lang: str,
    target_lang: str,
    properties: Mapping[str, Sequence[object]] | None = None,
) -> bytes:
    file = io.BytesIO()
    file.writelines(tmx_chunks(sources, targets, source_lang, target_lang, properties))
    return file.getvalue()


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
