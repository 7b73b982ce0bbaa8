"""Any text as LaTeX that prints it, under pdfLaTeX and XeLaTeX alike."""

import re

from tmcore.report.tables.cells import as_cell, one_line

_LATEX_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # else read as an option of the \\ before
    | {
        "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
        "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}",
        '"': r"\textquotedbl{}", "`": r"\textasciigrave{}",
        "Δ": r"$\Delta$", "−": "$-$", "±": r"$\pm$", "≤": r"$\leq$", "≥": r"$\geq$",
        "↑": r"$\uparrow$", "↓": r"$\downarrow$", "†": r"$\dagger$",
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
# Upper bounds on the widths of Computer Modern's characters, in ems. Times is narrower.
_WIDTHS = {
    " .,:;'!il[]|j": 0.36,
    "frst()I-": 0.42,
    "0123456789/–aceogz": 0.52,
    "bdhknpquvxy": 0.58,
    "MW@—": 1.06,
}
_WIDTH_OF = {character: width for characters, width in _WIDTHS.items() for character in characters}
_OTHER_WIDTH, _CODE_WIDTH = 0.86, 5.4  # the second for a character printed as its code


def ems(text: str) -> float:
    """The most room that a text can take on one line."""
    codes = sum(ord(character) not in _LATEX_ESCAPES for character in _BEYOND_PLAIN_LATEX.findall(text))
    return sum(_WIDTH_OF.get(character, _OTHER_WIDTH) for character in text) + codes * _CODE_WIDTH


def escape(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", text.translate(_LATEX_ESCAPES))


def latex_paragraph(text: str) -> bytes:
    """A line may break inside a signature."""
    body = escape(one_line(str(as_cell(text)))).replace(r"\textbar{}", r"\textbar\allowbreak{}")
    return for_any_engine(f"{body}\n").encode()


def for_any_engine(body: str) -> str:
    unusual = sorted(set(_BEYOND_PLAIN_LATEX.findall(body)))
    if unusual or r"\textquotedbl" in body:
        codes = "".join(f"\\orcode{{{character}}}{{{ord(character):04X}}}%\n" for character in unusual)
        body = f"\\begingroup\n{_PDFLATEX_SETUP}{codes}\\fi\n{body}\\endgroup\n"
    return body
