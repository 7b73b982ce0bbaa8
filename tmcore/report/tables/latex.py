"""Tables and text as LaTeX."""

import re
from collections.abc import Iterator

import pandas as pd

from tmcore.report.tables.cells import as_cell, one_line
from tmcore.report.tables.rounding import Shown, shown_columns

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


def latex_bytes(frame: pd.DataFrame) -> bytes:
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
    body = _escape_latex(one_line(str(as_cell(text)))).replace(r"\textbar{}", r"\textbar\allowbreak{}")
    return _for_any_engine(f"{body}\n").encode()


def _for_any_engine(body: str) -> str:
    unusual = sorted(set(_BEYOND_PLAIN_LATEX.findall(body)))
    if unusual or r"\textquotedbl" in body:
        codes = "".join(f"\\orcode{{{character}}}{{{ord(character):04X}}}%\n" for character in unusual)
        body = f"\\begingroup\n{_PDFLATEX_SETUP}{codes}\\fi\n{body}\\endgroup\n"
    return body
