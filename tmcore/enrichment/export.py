"""Enriched splits as the line-aligned text files that NMT toolkits read."""

import io
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tmcore import progress
from tmcore.enrichment.enricher import Enricher
from tmcore.enrichment.schemes import Scheme
from tmcore.errors import InputError
from tmcore.files import lines_to_bytes, write_bytes


@dataclass(frozen=True)
class _File:
    name: str
    content: bytes
    dropped: int = 0


def _files(enricher: Enricher, schemes: Sequence[Scheme]) -> Iterator[_File]:
    corpus = enricher.corpus
    if corpus.source_lang.lower() == corpus.target_lang.lower():
        raise InputError(f"Both sides are called '{corpus.source_lang}', so their files would have one name.")
    task, total = "Writing the schemes", len(corpus.splits) * len(schemes)
    for index, (split, pairs) in enumerate(corpus.splits.items()):
        queries, target = enricher.split(split), lines_to_bytes(pairs.target)
        for done, scheme in enumerate(schemes, start=index * len(schemes) + 1):
            enriched = queries.enriched(scheme.number)
            stem = f"{scheme.name}/{split}"
            yield _File(f"{stem}.{corpus.source_lang}", lines_to_bytes(enriched.lines), enriched.dropped)
            yield _File(f"{stem}.{corpus.target_lang}", target)
            progress.report(task, done, total)


def write_schemes(enricher: Enricher, schemes: Sequence[Scheme], folder: str | Path) -> int:
    """Write `folder/scheme-NN/<split>.<lang>`. Returns how many matches the length cap dropped."""
    enricher.prepare(schemes)
    dropped = 0
    for file in _files(enricher, schemes):
        write_bytes(Path(folder, file.name), file.content)
        dropped += file.dropped
    return dropped


def zip_schemes(enricher: Enricher, schemes: Sequence[Scheme]) -> bytes:
    """The same files as a zip."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for file in _files(enricher, schemes):
            archive.writestr(file.name, file.content)
    return buffer.getvalue()
