import csv
import io
import shutil
import string
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tmcore.errors import InputError
from tmcore.report.tables import TABLE_FORMATS, escape_markdown, table_bytes, workbook_bytes

HOSTILE = [
    "<b>x</b>", "![](x.png)", "=1+1", "50% & _a_", "[1] a", "* a", "a|b", "a\\|b", "$x$ #1 ~^{", "\\input{x}",
    "@SUM(1)", "- Hola", "{=1+1}", "<r>x</r>", "1.50", "NA", "&amp;", '"a" -- `b', "mailto:x",
]  # fmt: skip
TEXTS = pd.DataFrame({"=name_1": HOSTILE, "[n]": -np.arange(1, len(HOSTILE) + 1) / 3}, index=HOSTILE)
MARKDOWN = MarkdownIt().enable(["table", "strikethrough"])


def markdown_texts(markdown):
    inlines = [token.children for token in MARKDOWN.parse(markdown) if token.type == "inline"]
    assert {child.type for children in inlines for child in children} <= {"text"}
    return ["".join(child.content for child in children) for children in inlines]


def compiled_text(frame, folder, engine="pdflatex"):
    if not (shutil.which(engine) and shutil.which("pdftotext")):
        pytest.skip(f"needs {engine} and pdftotext")
    (folder / "table.tex").write_bytes(table_bytes(frame, "tex"))
    (folder / "paper.tex").write_text(
        r"\documentclass[11pt]{article}\usepackage{booktabs,longtable}\textwidth=455pt\oddsidemargin=0pt"
        r"\begin{document}\input{table}\end{document}"
    )
    done = subprocess.run([engine, "-halt-on-error", "paper"], cwd=folder, input=b"", capture_output=True)
    assert done.returncode == 0, done.stdout[-600:]
    assert b"Overfull" not in done.stdout, done.stdout[-600:]
    return subprocess.check_output(["pdftotext", "-layout", "paper.pdf", "-"], cwd=folder).decode()


def test_csv_defuses_formulas_and_keeps_numbers_whole():
    content = table_bytes(TEXTS, "csv")
    assert content.startswith(b"\xef\xbb\xbf")
    header, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig")), quoting=csv.QUOTE_NONNUMERIC)
    assert header == ["'=name_1", "[n]"]
    assert [row[0] for row in rows] == [f"'{text}" if text[0] in "=@-" else text for text in HOSTILE]
    assert [row[1] for row in rows] == TEXTS["[n]"].tolist()


def test_xlsx_holds_text_as_text_and_numbers_as_numbers():
    sheet = openpyxl.load_workbook(io.BytesIO(table_bytes(TEXTS, "xlsx"))).active
    assert [(c.value, c.data_type, c.hyperlink) for c in sheet["A"]] == [
        (t, "s", None) for t in ["=name_1", *HOSTILE]
    ]
    assert [cell.value for cell in sheet["B"][1:]] == pytest.approx(TEXTS["[n]"].tolist(), rel=1e-15)


def test_sheet_names_become_legal_and_distinct():
    names = ["a/b", "A:B", "", "History", "x" * 40, "x" * 41]
    book = openpyxl.load_workbook(io.BytesIO(workbook_bytes(dict.fromkeys(names, TEXTS))))
    assert book.sheetnames == ["a b", "A B 2", "Table", "History 2", "x" * 31, "x" * 29 + " 2"]


@pytest.mark.parametrize("column", [["x" * 32_768], np.zeros(1_048_576)])
def test_xlsx_refuses_what_it_would_cut(column):
    with pytest.raises(InputError, match="Use CSV"):
        table_bytes(pd.DataFrame({"a": column}), "xlsx")


def test_markdown_table_shows_the_text():
    assert markdown_texts(table_bytes(TEXTS, "md").decode())[::2] == ["=name_1", *HOSTILE]


@given(st.text(string.punctuation + "a1 \n"))
def test_escaped_markdown_shows_the_text(text):
    assert "".join(markdown_texts(escape_markdown(text))).replace("\u2060", "") == " ".join(text.split())


@pytest.mark.parametrize(
    "shortcut", [":heart_eyes:", ":+1:", ":material/home:", ":red[a]", "->", "<-", "--", ">=", "www.", "://"]
)
def test_streamlit_shortcuts_are_broken_up(shortcut):
    escaped = escape_markdown(f"a {shortcut} b")
    assert shortcut not in (escaped if "[" in shortcut else markdown_texts(escaped)[0])


def test_rounding_suits_each_column():
    frame = pd.DataFrame(
        {
            "BLEU": [0.576, -0.001, np.nan],
            "BERTScore": [0.90904, 1.0, 0.5],
            "p": [1 / 1001, 1e-9, 1.0],
            "count": [1003.0, np.nan, 2.0],
            "significant": [True, False, None],
        }
    )
    assert markdown_texts(table_bytes(frame, "md").decode())[5:] == [
        *["0.58", "0.9090", "0.0010", "1003", "yes"],
        *["0.00", "1.0000", "<0.0001", "–", "no"],
        *["–", "0.5000", "1.0000", "2", "–"],
    ]


def test_bertscore_rows_keep_their_decimals_beside_other_metrics():
    frame = pd.DataFrame({"metric": ["chrF", "BERTScore"], "delta": [4.812, 0.00312]})
    assert markdown_texts(table_bytes(frame, "md").decode())[3::2] == ["4.81", "0.0031"]


@pytest.mark.parametrize("format", TABLE_FORMATS)
def test_odd_frames_are_written(format):
    odd = pd.DataFrame([[np.inf, pd.NA, "\x00\udc80\n", ["a"]]], columns=["a", "a", 3, ""], dtype=object)
    assert table_bytes(odd, format) != table_bytes(odd[:0], format)


@pytest.mark.slow
@pytest.mark.parametrize("engine", ["pdflatex", "xelatex"])
def test_latex_compiles_and_shows_the_text(tmp_path, engine):
    shown = compiled_text(TEXTS, tmp_path, engine)
    for text in ["<b>x</b>", "![](x.png)", "=1+1", "50% &", "[1] a", "* a", "a|b", "\\input{x}", '"a" --']:
        assert text.replace(" ", "") in shown.replace(" ", "")


@pytest.mark.slow
def test_latex_compiles_with_any_script_and_length(tmp_path):
    characters = [*map(chr, [*range(0x500), *range(0x1E00, 0x2200), 0xFEFF]), "😀", "我今天很高兴" * 20]
    lines = ["".join(characters[i : i + 8]) for i in range(0, len(characters), 8)]
    shown = compiled_text(
        pd.DataFrame({"Δ": [*lines, *["a long sentence " * 9] * 1500, "the end ᐊ"]}), tmp_path
    )
    assert "the end [U+140A]" in shown


def test_unknown_format_lists_the_choices():
    with pytest.raises(InputError, match="csv, xlsx, md, tex"):
        table_bytes(TEXTS, "ods")
