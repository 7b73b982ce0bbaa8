"""Enriched splits as the line-aligned text files that NMT toolkits read."""

import io
import tempfile
import zipfile
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from tmcore import progress
from tmcore.corpus.protection import protect_inputs
from tmcore.enrichment.enricher import Enricher, Queries
from tmcore.enrichment.schemes import Scheme
from tmcore.errors import InputError
from tmcore.files import atomic_write, lines_to_bytes, write_bytes

_LINES_PER_STEP = 2000  # enriched text is tens of times larger than the corpus, so it is never held whole


def write_schemes(enricher: Enricher, schemes: Sequence[Scheme], folder: str | Path) -> int:
    """Write `folder/scheme-NN/<split>.<lang>`. Returns how many matches the length cap dropped."""
    corpus = enricher.corpus
    if corpus.source_lang.lower() == corpus.target_lang.lower():
        raise InputError(f"Both sides are called '{corpus.source_lang}', so their files would have one name.")
    protect_inputs(corpus, (path for scheme in schemes for path in Path(folder, scheme.name).glob("*")))
    enricher.prepare(schemes)
    dropped = 0
    for split, pairs in corpus.splits.items():
        paths = {scheme: Path(folder, scheme.name, f"{split}.{corpus.source_lang}") for scheme in schemes}
        dropped += _write_sources(enricher.split(split), paths)
        target = lines_to_bytes(pairs.target)
        for path in paths.values():
            write_bytes(path.with_name(f"{split}.{corpus.target_lang}"), target)
    return dropped


def _write_sources(queries: Queries, paths: dict[Scheme, Path]) -> int:
    dropped, total = 0, len(queries.words)
    with ExitStack() as stack:
        files = {scheme: stack.enter_context(atomic_write(path)) for scheme, path in paths.items()}
        for start in range(0, total, _LINES_PER_STEP):
            stop = min(start + _LINES_PER_STEP, total)
            part = queries.part(start, stop)
            for scheme, file in files.items():
                enriched = part.enriched(scheme.number)
                file.write(lines_to_bytes(enriched.lines))
                dropped += enriched.dropped
            progress.report(f"Writing the {queries.name} files", stop, total)
    return dropped


def zip_schemes(enricher: Enricher, schemes: Sequence[Scheme]) -> bytes:
    """The same files as a zip."""
    buffer = io.BytesIO()
    with (
        tempfile.TemporaryDirectory() as folder,
        zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        write_schemes(enricher, schemes, folder)
        for path in sorted(Path(folder).glob("*/*")):
            archive.write(path, path.relative_to(folder))
    return buffer.getvalue()
