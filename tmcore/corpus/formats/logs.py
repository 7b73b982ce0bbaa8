"""What decoders and evaluation tools write: fairseq, n-best lists, COMET, lm-eval and LLaMA-Factory."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tmcore.corpus import limits
from tmcore.corpus.formats.sheet import Cells, Declared, Sheet, SheetBuilder
from tmcore.errors import InputError
from tmcore.languages import is_language

FAIRSEQ_LINE = re.compile(r"^(?:([ST])-(\d+)\t|([HD])-(\d+)\t\S+(?:\t|$))(.*)", re.MULTILINE)
NBEST_LINE = re.compile(r"(\d+) ?\|\|\| ?(.*?) ?(?:\|\|\|.*)?")
_COMET_LINE = re.compile(r"(?:(.+?)\s+)?Segment (\d+)\s+score:\s*(\S+)\s*")
_FAIRSEQ_COLUMNS = {"S": "source", "T": "reference", "H": "output", "D": "output"}
_TALK_DETAILS = re.compile(
    r"\s*</?(doc|url|keywords|speaker|talkid|title|description|reviewer|translator)\b[^>]*>"
)
_OUTPUT = Declared("system")


def _check_numbering(file: str, numbers: list[int]) -> None:
    for number, following in pairwise(numbers):
        if following != number + 1:
            raise InputError(f"{file} has no doc_id {number + 1:,}, although it has later ones.")


def _by_number(file: str, records: dict[int, tuple[int, dict[str, str]]]) -> SheetBuilder:
    """One row for each sentence number. A sentence that the decoder skipped keeps its place."""
    builder = SheetBuilder(file)
    limits.check_count(file, max(records, default=0), 1000 * len(records), "sentence numbers")
    for number in range(max(records, default=-1) + 1):
        builder.add(*records.get(number, (0, {})))
    return builder


def read_fairseq(file: str, lines: list[str]) -> Sheet:
    """Take each sentence's first hypothesis, detokenised where the log has that too."""
    found: dict[int, tuple[int, dict[str, str]]] = {}
    for at, line in enumerate(lines, 1):
        if match := FAIRSEQ_LINE.match(line):
            _, by_letter = found.setdefault(int(match[2] or match[4]), (at, {}))
            by_letter.setdefault(match[1] or match[3], match[5])
    records = {
        number: (at, {name: by_letter[key] for key, name in _FAIRSEQ_COLUMNS.items() if key in by_letter})
        for number, (at, by_letter) in found.items()
    }
    builder = _by_number(file, records)
    builder.declared = {"source": Declared("source"), "reference": Declared("reference"), "output": _OUTPUT}
    return builder.finish()


def read_nbest(file: str, lines: list[str]) -> Sheet:
    """Take the first candidate of each sentence, from lines such as `0 ||| text ||| features`."""
    records: dict[int, tuple[int, dict[str, str]]] = {}
    for at, line in enumerate(lines, 1):
        if match := NBEST_LINE.fullmatch(line):
            records.setdefault(int(match[1]), (at, {"": match[2].strip()}))
        elif line.strip():
            raise InputError(f"{file}, line {at:,}: not of the form NUMBER ||| TEXT, as the first line is.")
    if 0 not in records:  # numbered from 1
        records = {number - 1: record for number, record in records.items()}
    return _by_number(file, records).finish()


def read_comet(file: str, lines: list[str]) -> Sheet | None:
    """Read what `comet-score` prints as a table of line, system and score. Return None for other text."""
    builder = SheetBuilder(file)
    for at, line in enumerate(lines, 1):
        if "Segment" in line and (match := _COMET_LINE.fullmatch(line)):
            builder.add(at, {"system": match[1] or "", "line": str(int(match[2]) + 1), "score": match[3]})
    return builder.finish() if builder.lines else None


def read_system_scores(file: str, lines: list[str]) -> Sheet | None:
    """Read the `.seg.score` files of WMT's metrics data: a system and a score on each line."""
    if not file.endswith(".seg.score"):
        return None
    builder = SheetBuilder(file)
    for at, line in enumerate(lines, 1):
        if len(cells := line.rsplit(None, 1)) == 2:
            builder.add(at, {"system": cells[0], "score": cells[1]})
    return builder.finish()


def without_talk_details(lines: list[str]) -> Sheet | None:
    """IWSLT's train.tags files put each talk's address, title and so on between the sentences."""
    if not lines or not re.match(r"\s*<(url|doc)\b", lines[0]):
        return None
    numbers = [at for at, line in enumerate(lines, 1) if not _TALK_DETAILS.match(line)]
    return Sheet({"": [lines[at - 1] for at in numbers]}, numbers)


def _stripped(cells: Cells) -> Cells:
    return [cell and cell.strip() for cell in cells]


def _lm_eval_columns(sheet: Sheet) -> Iterator[tuple[str, Cells, Declared]]:
    """The source is the field of the document that the prompt quotes."""
    columns = sheet.columns
    references = _stripped(columns["target"])
    prompts = next((cells for name, cells in columns.items() if name.startswith("arguments")), [""])
    fields = {name: _stripped(cells) for name, cells in columns.items() if name.startswith("doc.")}
    languages = {name: re.sub(r".*\.(sentence_)?", "", name) for name in fields}
    languages = {name: tag for name, tag in languages.items() if is_language(tag)}
    targets = [name for name, cells in fields.items() if cells == references]
    quoted = [
        n for n, cells in fields.items() if n not in targets and (cells[0] or "\0") in (prompts[0] or "")
    ]
    if quoted:
        source = max(quoted, key=lambda name: len(fields[name][0] or ""))
        yield "source", fields[source], Declared("source", languages.get(source, ""))
    yield "reference", references, Declared("reference", languages.get(targets[0], "") if targets else "")
    yield "output", _stripped(columns.get("filtered_resps") or columns["resps"]), _OUTPUT


def from_evaluation_log(file: str, sheet: Sheet) -> Sheet:
    """Reduce the records of lm-evaluation-harness or LLaMA-Factory to source, reference and output."""
    names = sheet.columns.keys()
    numbers = [(cell or "").removesuffix(".0") for cell in sheet.columns.get("doc_id", [])]
    if {"doc_id", "target", "resps"} <= names and all(map(str.isdecimal, numbers)):
        rows: dict[int, int] = {}
        for row, number in enumerate(numbers):  # each filter repeats every document
            rows.setdefault(int(number), row)
        _check_numbering(file, sorted(rows))
        sheet = sheet.select([rows[number] for number in sorted(rows)])
        found = list(_lm_eval_columns(sheet))
    elif names == {"label", "predict"} or names >= {"prompt", "label", "predict"}:
        found = [
            ("label", _stripped(sheet.columns["label"]), Declared("reference")),
            ("predict", _stripped(sheet.columns["predict"]), _OUTPUT),
        ]
    else:
        if {"is_bad_source", "original_target"} <= names:  # WMT24++ keeps the reference before post-editing
            sheet.declared["original_target"] = Declared("notes")
        return sheet
    columns = {name: cells for name, cells, _ in found}
    return Sheet(columns, sheet.lines, {name: declared for name, _, declared in found}, sheet.notes)
