"""Notes in the first format: a folder for each browser, and in it a file named by a digest of the study."""

from pathlib import Path

from tmcore.annotations import Annotations, joined
from tmcore.cache import text_digest
from tmcore.corpus import Corpus, Pairs
from tmcore.corpus.sources import reading
from tmcore.saved import as_json
from tmcore.workspace import private

COOKIE = "tmlens_visitor"
_VERSION = 1
_DIGITS = 32


def all_folders() -> list[Path]:
    """The owner had one for each browser and host name, so all are theirs."""
    return sorted(private.old_notes_folder().glob("[0-9a-f]" * _DIGITS))


def folder_of(cookie: str) -> Path:
    return private.old_notes_folder() / text_digest([cookie])[:_DIGITS]


def files_for(corpus: Corpus, saved: Annotations, folders: list[Path]) -> list[Path]:
    """Find the notes on these splits, for a study that came with the annotations `saved`."""
    if not any(folder.is_dir() for folder in folders):
        return []
    texts = [text_digest(side) for pairs in corpus.splits.values() for side in (pairs.source, pairs.target)]
    start = {"starred": saved.starred, "notes": saved.notes, "title": saved.title, "summary": saved.summary}
    name = text_digest([*texts, as_json(start).decode()])[:_DIGITS]
    return [path for folder in folders if (path := folder / f"{name}.json").is_file()]


def taken_over(path: Path, annotations: Annotations, saved: Annotations, test: Pairs) -> Annotations:
    """Return `annotations` with those in the file, which is left as it is."""
    with reading(str(path)):
        stored = private.parse_json(path, path.read_bytes(), _VERSION)
        old = Annotations.from_json(stored["annotations"], len(test))
    if annotations == saved:  # the file started from these, and also tells which of them were deleted
        return old
    for mark in old.marked_lines(test):
        annotations.add(mark)
    annotations.title = joined(annotations.title, old.title)
    annotations.summary = joined(annotations.summary, old.summary)
    return annotations
