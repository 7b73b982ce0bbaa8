"""Reports what reading the files changed or left out."""

from collections.abc import Iterator
from itertools import zip_longest

from tmcore.corpus.checks.finding import Finding, example
from tmcore.corpus.model import Corpus, Note, Pairs, counted

_NAMED_FILES = 8


def _describe(note: Note, kept: int) -> tuple[str, bool]:
    """The message, and whether it is a warning. `kept` is the number of pairs that the file gave."""
    match note.kind:
        case "nfc":
            return f"{counted(note.count, 'line')} changed when normalised to Unicode NFC.", False
        case "encoding" if note.detail == "Windows-1252":  # a guess, where UTF-16 is certain
            return "Not UTF-8, so read as Windows-1252. Check that its accented letters are right.", True
        case "encoding":
            return f"Not UTF-8: read as {note.detail}.", False
        case "skipped":
            why = "untranslated, or without one of the languages or with another region's"
            return f"{counted(note.count, 'unit')} skipped: {why}.", note.count > kept
        case "reference":
            return "Used as a further reference, which usually makes the scores look better.", False
        case "title":
            return f"{counted(note.count, 'row')} outside the table left out.", False
        case "reordered":
            return "Its rows were put into the test set's order, by their sources.", False
        case "header":
            return "The first row was taken for a header, although its names are unfamiliar.", False
        case "no-header":
            return "No header was recognised, so the first row counts as a pair.", False
        case _:
            return f"Its name was taken, so it is called {note.detail}.", False


def joined_test_files(test: Pairs) -> Iterator[Finding]:
    """Parts of equal length may be copies of one test set."""
    if len(test.parts) > 1:
        alike = len({part.count for part in test.parts}) < len(test.parts)
        where = ", ".join(f"{part.file} ({part.count:,})" for part in test.parts[:_NAMED_FILES])
        message = f"These {len(test.parts):,} files are scored as one test set. To choose, use --test."
        yield Finding(
            "joined", where, len(test.parts), message + " Are some of them copies?" * alike, (), alike
        )


def reading_notes(corpus: Corpus) -> Iterator[Finding]:
    notes = [*(note for pairs in corpus.splits.values() for note in pairs.notes), *corpus.notes]
    kept = {part.file: part.count for pairs in corpus.splits.values() for part in pairs.parts}
    left_out: dict[tuple[str, str], list[str]] = {}
    for note in {(note.kind, note.file): note for note in notes}.values():
        if note.kind in ("unused", "set-aside"):
            left_out.setdefault((note.kind, note.detail), []).append(note.file)
        else:
            lines = zip_longest(note.lines, note.texts, fillvalue="")
            examples = tuple(example(note.file, int(line), str(text)) for line, text in lines)
            message, warning = _describe(note, kept.get(note.file, 0))
            yield Finding(note.kind, note.file, note.count, message, examples, warning)
    for (kind, reason), files in left_out.items():
        more = f" and {len(files) - _NAMED_FILES:,} more" if len(files) > _NAMED_FILES else ""
        where = ", ".join(files[:_NAMED_FILES]) + more
        yield Finding(kind, where, len(files), f"Not used: {reason.rstrip('.')}.", (), kind == "unused")
