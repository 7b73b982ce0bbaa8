"""Tables as CSV, xlsx, Markdown and LaTeX. Users' text stays text in each, and numbers stay numbers."""

import csv
import io
import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count

import numpy as np
import pandas as pd

from tmcore.errors import InputError, check_choice

Cell = str | bool | int | float | None

_SURROGATE = re.compile("[\ud800-\udfff]")  # left by a file name that is not valid UTF-8
_BLANKS = re.compile(r"[\x00-\x20\x7f-\x9f\u2028\u2029]+")


def _cell(value: object) -> Cell:
    if value is None or value is pd.NA or value is pd.NaT:
        return None
    if isinstance(value, np.number | np.bool):
        value = value.item()
    if isinstance(value, int | float):
        return None if math.isnan(value) else value
    return _SURROGATE.sub("\ufffd", str(value))


def _columns(frame: pd.DataFrame) -> list[tuple[str, list[Cell]]]:
    return [(str(_cell(str(name))), list(map(_cell, column.tolist()))) for name, column in frame.items()]


def _one_line(text: str) -> str:
    return _BLANKS.sub(" ", text).strip()


# CSV

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠].|[\t\r]", re.DOTALL)


def _csv(frame: pd.DataFrame) -> bytes:
    """An apostrophe keeps a spreadsheet from running text as a formula; Excel needs the byte-order mark."""
    columns = [
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in (name, *cells)]
        for name, cells in _columns(frame)
    ]
    file = io.StringIO()
    csv.writer(file, quoting=csv.QUOTE_NONNUMERIC).writerows(zip(*columns, strict=True))
    return file.getvalue().encode("utf-8-sig")


# xlsx

_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS, _SHEET_NAME = 1_048_575, 16_384, 32_767, 31


def _sheet_name(name: str, taken: set[str]) -> str:
    """The nearest name that Excel allows."""
    clean = _one_line(re.sub(r"[\[\]:*?/\\'\ud800-\udfff]", " ", name)) or "Table"
    endings = (f" {n}" if n > 1 else "" for n in count(1))
    names = (clean[: _SHEET_NAME - len(ending)] + ending for ending in endings)
    return next(name for name in names if name.lower() not in {"history", *map(str.lower, taken)})


def workbook_bytes(frames: Mapping[str, pd.DataFrame]) -> bytes:
    """One xlsx file with a sheet per table."""
    import xlsxwriter

    file = io.BytesIO()
    book = xlsxwriter.Workbook(file, {"in_memory": True})
    bold = book.add_format({"bold": True, "bottom": 1})
    for title, frame in frames.items():
        if len(frame) > _SHEET_ROWS or frame.shape[1] > _SHEET_COLUMNS:
            raise InputError(f"'{title}' is larger than a sheet, which holds {_SHEET_ROWS:,} rows. Use CSV.")
        sheet = book.add_worksheet(_sheet_name(title, set(book.sheetnames)))
        sheet.freeze_panes(1, 0)
        for x, (name, cells) in enumerate(_columns(frame)):
            width = max(len(cell) for cell in (name, *cells) if isinstance(cell, str))
            if width > _CELL_CHARACTERS:
                raise InputError(
                    f"A text in '{title}' has more than {_CELL_CHARACTERS:,} characters. Use CSV."
                )
            sheet.set_column(x, x, min(max(width + 2, 12), 60))
            for y, cell in enumerate((name, *cells)):
                if isinstance(cell, bool):
                    sheet.write_boolean(y, x, cell)
                elif isinstance(cell, int | float) and math.isfinite(cell):
                    sheet.write_number(y, x, cell)
                elif isinstance(cell, str) and cell.startswith("<r>"):  # else it is taken for raw XML
                    sheet.write_rich_string(y, x, "<", "r", cell[2:])
                elif cell:
                    sheet.write_string(y, x, str(cell), None if y else bold)
    book.close()
    return file.getvalue()


# Tables for reading


@dataclass(frozen=True)
class Shown:
    """A column as a reader sees it: rounded, but not yet escaped."""

    name: str
    cells: list[str]
    numeric: bool
    right: bool  # mostly numbers, so set to the right


_OUT_OF_100 = re.compile(r"chrf|bleu|\bter\b", re.IGNORECASE)
_P_VALUE = re.compile(r"(^|[\s_])p($|[\s_-])", re.IGNORECASE)


def _decimals(name: str, numbers: list[float]) -> int:
    if _P_VALUE.search(name):
        return 4
    if _OUT_OF_100.search(name):
        return 2
    if all(number % 1 == 0 for number in numbers) and "bertscore" not in name.lower():
        return 0
    return 4 if all(abs(number) <= 1.0001 for number in numbers) else 2


def _show(cell: Cell, decimals: int) -> str:
    if cell is None:
        return "–"
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        return "<0.0001" if decimals == 4 and 0 < cell < 0.00005 else f"{cell:z.{decimals}f}"
    return _one_line(str(cell))


def shown_columns(frame: pd.DataFrame) -> list[Shown]:
    columns, result = _columns(frame), []
    names = [name for name, _ in columns]
    # Where each row has its own metric, one column mixes scores out of 100 and out of 1.
    metrics = dict(columns).get("metric", [])
    fine_rows = {y for y, metric in enumerate(metrics) if metric and not _OUT_OF_100.search(str(metric))}
    low = names.index("low") if "low" in names[1:] else 0
    interval = range(low - 1, low + 2) if low else ()  # an estimate and its bounds are rounded alike
    for x, (name, cells) in enumerate(columns):
        pooled = [cell for _, near in columns[low - 1 : low + 2] for cell in near] if x in interval else cells
        decimals = _decimals(name, [c for c in pooled if isinstance(c, float) and math.isfinite(c)])
        shown = [_show(cell, 4 if decimals and y in fine_rows else decimals) for y, cell in enumerate(cells)]
        words = sum(isinstance(cell, str | bool) for cell in cells)
        result.append(Shown(_one_line(name), shown, not words, words <= len(cells) / 2))
    return result


def as_shown(frame: pd.DataFrame) -> pd.DataFrame:
    """Every cell as rounded text, for a table whose columns mix numbers and words."""
    return pd.DataFrame([column.cells for column in shown_columns(frame)], index=frame.columns).T


# Markdown

_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>|~$&#:@]|^[-+=]|(?<=\d)[.)](?= |$)")
# Streamlit replaces :smile:, :material/x:, arrows and dashes, and makes links, after it reads the escapes.
_STREAMLIT_SHORTCUT = re.compile(r"(?<=:)(?=\S)|(?<=[<>~-])(?=\\?[>=-])|(?<=www)(?=\.)|(?<=@)", re.IGNORECASE)
_WORD_JOINER = "\u2060"


def _escape_syntax(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", _one_line(text))


def escape_markdown(text: str) -> str:
    """Text that Markdown, Streamlit's included, shows as it is, on one line."""
    return _STREAMLIT_SHORTCUT.sub(_WORD_JOINER, _escape_syntax(text))


def _markdown(frame: pd.DataFrame) -> bytes:
    columns = []
    for column in shown_columns(frame):
        name = _escape_syntax(column.name)
        cells = column.cells if column.numeric else list(map(_escape_syntax, column.cells))
        width = min(max(3, *map(len, (name, *cells))), 40)
        pad, rule = (str.rjust, "-" * (width - 1) + ":") if column.right else (str.ljust, "-" * width)
        columns.append([pad(cell, width) for cell in (name, rule, *cells)])
    return "".join(f"| {' | '.join(row)} |\n" for row in zip(*columns, strict=True)).encode()


# LaTeX

_LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # else read as an option of the \\ before
    | {
        "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
        "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}",
        '"': r"\textquotedbl{}", "`": r"\textasciigrave{}",
        "Δ": r"$\Delta$", "−": "$-$", "±": r"$\pm$", "≤": r"$\leq$", "≥": r"$\geq$",
    }
)  # fmt: skip
_LIGATURE = re.compile(r"([-',])(?=\1)")
_BEYOND_PLAIN_LATEX = re.compile("[^\n -~¡¿À-ÏÑ-Ýß-ïñ-ýÿ–—‘’“”]")
_PDFLATEX_SETUP = r"""% pdfLaTeX prints the code of a character that it lacks; XeLaTeX uses your font.
\ifdefined\Umathchar\else
\fontencoding{T1}\selectfont
\def\orcode#1#2{\ifcsname u8:\detokenize{#1}\endcsname\else
  \expandafter\def\csname u8:\detokenize{#1}\endcsname{{[}U+#2{]}\allowbreak}\fi}
"""
_WRAP_FROM = 45  # characters
_LINE_CHARACTERS, _PAGE_LINES = 70, 42


def _escape_latex(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", text.translate(_LATEX_ESCAPES))


def _latex_cells(column: Shown) -> list[str]:
    if column.numeric:
        return [cell.replace("-", "$-$").replace("<", "$<$").replace("–", "--") for cell in column.cells]
    return list(map(_escape_latex, column.cells))


def _pages(heights: list[int]) -> Iterator[slice]:
    """Runs of rows that fit a page, since one tabular cannot break."""
    start = used = 0
    for row, height in enumerate(heights):
        if used and used + height > _PAGE_LINES:
            yield slice(start, row)
            start, used = row, 0
        used += height
    yield slice(start, None)


def _latex(frame: pd.DataFrame) -> bytes:
    """A fragment for \\input that needs only booktabs."""
    columns = shown_columns(frame)
    wrapped = [max(map(len, column.cells), default=0) > _WRAP_FROM for column in columns]
    share = max(0.15, (0.95 - 0.12 * wrapped.count(False)) / max(1, sum(wrapped)) - 0.03)
    layout = "".join(
        f"p{{{share:.2f}\\linewidth}}" if wraps else "r" if column.right else "l"
        for column, wraps in zip(columns, wrapped, strict=True)
    )
    header = " & ".join(_escape_latex(column.name) for column in columns)
    rows = [" & ".join(row) + " \\\\\n" for row in zip(*map(_latex_cells, columns), strict=True)]
    heights = [
        1 + int(max(map(len, row)) / (share * _LINE_CHARACTERS)) * any(wrapped)
        for row in zip(*(column.cells for column in columns), strict=True)
    ]
    body = "\n".join(
        f"\\begin{{tabular}}{{{layout or 'l'}}}\n\\toprule\n{header} \\\\\n\\midrule\n"
        f"{''.join(rows[page])}\\bottomrule\n\\end{{tabular}}\n"
        for page in _pages(heights)
    )
    return f"% Needs \\usepackage{{booktabs}}\n{_for_any_engine(body)}".encode()


def latex_paragraph(text: str) -> bytes:
    """A line may break inside a signature."""
    body = _escape_latex(_one_line(str(_cell(text)))).replace(r"\textbar{}", r"\textbar\allowbreak{}")
    return _for_any_engine(f"{body}\n").encode()


def _for_any_engine(body: str) -> str:
    unusual = sorted(set(_BEYOND_PLAIN_LATEX.findall(body)))
    if unusual or r"\textquotedbl" in body:
        codes = "".join(f"\\orcode{{{character}}}{{{ord(character):04X}}}%\n" for character in unusual)
        body = f"\\begingroup\n{_PDFLATEX_SETUP}{codes}\\fi\n{body}\\endgroup\n"
    return body


_WRITERS: dict[str, Callable[[pd.DataFrame], bytes]] = {
    "csv": _csv,
    "xlsx": lambda frame: workbook_bytes({"Table": frame}),
    "md": _markdown,
    "tex": _latex,
}
TABLE_FORMATS = tuple(_WRITERS)


def table_bytes(frame: pd.DataFrame, format: str) -> bytes:
    """The table without its index. CSV and xlsx are unrounded."""
    check_choice("table format", format, TABLE_FORMATS)
    return _WRITERS[format](frame)
