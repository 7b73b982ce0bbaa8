"""Enriched splits as the line-aligned text files that NMT toolkits read."""

import io
import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from tmcore import progress
from tmcore.enrichment.enricher import Enricher, Queries
from tmcore.enrichment.schemes import Scheme
from tmcore.errors import InputError
from tmcore.files import lines_to_bytes
from tmcore.output_folder import DigestingFile, OutputFolder

_LINES_PER_STEP = 2000  # enriched text is tens of times larger than the corpus, so it is never held whole


def write_schemes(
    enricher: Enricher, schemes: Sequence[Scheme], folder: str | Path, force: bool = False
) -> int:
    """Write `folder/scheme-NN/<split>.<lang>`, and return how many matches the length cap dropped.

    Without `force`, nothing is written if that would replace a file that the user made or edited.
    """
    corpus = enricher.corpus
    if corpus.source_lang.lower() == corpus.target_lang.lower():
        raise InputError(f"Both sides are called '{corpus.source_lang}', so their files would have one name.")
    languages = corpus.source_lang, corpus.target_lang
    outputs = {}
    for scheme in schemes:
        output = OutputFolder(folder, f"enrich {scheme.name}", force=force, inputs=corpus.read_from)
        names = [f"{scheme.name}/{split}.{language}" for split in corpus.splits for language in languages]
        output.check(names)
        outputs[scheme] = output, names
    enricher.prepare(schemes)
    with ExitStack() as stack:
        create = {
            scheme: stack.enter_context(output.writing(names)) for scheme, (output, names) in outputs.items()
        }
        dropped = 0
        for split, pairs in corpus.splits.items():
            with ExitStack() as open_files:
                sources = {
                    scheme: open_files.enter_context(
                        create[scheme](f"{scheme.name}/{split}.{corpus.source_lang}")
                    )
                    for scheme in schemes
                }
                dropped += _write_sources(enricher.split(split), sources)
            target = lines_to_bytes(pairs.target)
            for scheme in schemes:
                with create[scheme](f"{scheme.name}/{split}.{corpus.target_lang}") as file:
                    file.write(target)
    return dropped


def _write_sources(queries: Queries, files: Mapping[Scheme, DigestingFile]) -> int:
    dropped, total = 0, len(queries.words)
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
