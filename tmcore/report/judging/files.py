"""Blind comparisons as a file of their own. It holds no score, reference or name of a system."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tmcore.analysis.judging import reading
from tmcore.analysis.judging.codes import Codes, short_digest
from tmcore.analysis.judging.drawing import Comparison, draw_comparisons
from tmcore.analysis.view import View
from tmcore.corpus.protection import output_file, protect_inputs
from tmcore.corpus.returned import MARK
from tmcore.files import write_bytes
from tmcore.report.html_file import SUFFIXES, html_bytes
from tmcore.report.judging.words import words_for
from tmcore.report.tables.spreadsheets import write_text
from tmcore.study import Study

SHEET_SUFFIX = ".xlsx"

Words = Mapping[str, object] | None


def answering_data(
    study: Study, words: Mapping[str, str], drawn: Sequence[Comparison], shown: Sequence[str] = ()
) -> dict[str, Any]:
    """What a page's scripts need in order to take answers. `shown` names the outputs to comment on."""
    codes = Codes(study)
    outputs = list(map(codes.output, shown))
    # A larger draw of the same pair begins alike, so it finds the answers that a browser kept for a smaller.
    key = short_digest(codes.test, *sorted(outputs), *(each.code for each in drawn[:1]))
    about = {
        "key": f"{MARK} {key}",
        "file": {"format": MARK, "version": reading.VERSION, "test": codes.test, "outputs": outputs},
        "words": words,
        "longestName": reading.LONGEST_NAME,
        "longestComment": reading.LONGEST_COMMENT,
    }
    return {"answers": about, "comparisons": list(map(asdict, drawn))}


def comparisons_page(
    study: Study, count: int, between: Sequence[str] = (), words: Words = None, metric: str | None = None
) -> bytes:
    said = words_for(study, words)
    data = answering_data(study, said, draw_comparisons(View.resolve(study, metric), count, between))
    assets = ["answers.css", "answers.js", "comparisons.js"]
    return html_bytes("judging.html", assets, data, title=said["question"], words=said)


def comparisons_sheet(
    study: Study, count: int, between: Sequence[str] = (), words: Words = None, metric: str | None = None
) -> bytes:
    """A row for each comparison. Its code is in a hidden first column, so the rows may be sorted."""
    import xlsxwriter

    said = words_for(study, words)
    drawn = draw_comparisons(View.resolve(study, metric), count, between)
    # A comma would end an item of the cell's list.
    choices = ["1", "2", *(said[name].replace(",", "") for name in ("both", "neither"))]
    question = f"{said['question']} ({' / '.join(choices)})"
    rows = [[reading.sheet_mark(choices), said["source"], "1", "2", question, said["name"]]]
    rows += [[each.code, each.source, *each.candidates] for each in drawn]

    file = io.BytesIO()
    book = xlsxwriter.Workbook(file, {"in_memory": True})
    sheet = book.add_worksheet()
    text = {"text_wrap": True, "valign": "top", "bottom": 4}
    heading, cell = book.add_format(text | {"bold": True, "bottom": 1}), book.add_format(text)
    to_fill = book.add_format(text | {"bg_color": "#FFF6E0", "align": "center"})
    sheet.set_column(0, 0, options={"hidden": True})
    sheet.set_column(1, 3, 42)
    sheet.set_column(reading.ANSWER_COLUMN, reading.NAME_COLUMN, 22)
    sheet.freeze_panes(1, 0)
    for y, row in enumerate(rows):
        write_text(sheet, y, 0, row[0])  # not wrapped, or it would set the row's height
        for x, value in enumerate(row[1:], 1):
            write_text(sheet, y, x, value, cell if y else heading)
        if y:
            sheet.write_blank(y, reading.ANSWER_COLUMN, None, to_fill)
    sheet.write_blank(1, reading.NAME_COLUMN, None, to_fill)
    answers = 1, reading.ANSWER_COLUMN, len(drawn), reading.ANSWER_COLUMN
    sheet.data_validation(*answers, {"validate": "list", "source": choices})
    book.close()
    return file.getvalue()


def write_comparisons(
    study: Study,
    path: str | Path,
    count: int,
    between: Sequence[str] = (),
    words: Words = None,
    metric: str | None = None,
) -> None:
    """Write blind comparisons as a page (.html) or a spreadsheet (.xlsx), for a collaborator to answer.

    Args:
        count: How many sentences to draw. The study's seed decides which.
        between: Up to two systems or TMs. By default they are the best system and the best TM under `metric`.
        words: Replacements for the English words, such as `{"both": "Les deux"}`.
    """
    path = output_file(path, *SUFFIXES, SHEET_SUFFIX)
    protect_inputs(study.corpus, [path])
    make = comparisons_sheet if path.suffix.lower() == SHEET_SUFFIX else comparisons_page
    write_bytes(path, make(study, count, between, words, metric))
