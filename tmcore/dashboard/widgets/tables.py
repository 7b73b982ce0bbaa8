"""Tables on a page, and their downloads."""

import html
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, Literal

import pandas as pd
import streamlit as st

from tmcore.dashboard import picks
from tmcore.report.tables import TABLE_FORMATS, column_decimals, labelled, shown_columns, table_bytes

_FORMAT_NAMES = {"csv": "CSV", "xlsx": "Excel", "md": "Markdown", "tex": "LaTeX"}
_FOR_SENTENCES = [format for format in TABLE_FORMATS if format != "tex"]


def _download(name: str, formats: Sequence[str], content: Callable[[str], bytes]) -> None:
    """Offer a table. Nothing is written until a format is clicked."""
    with st.popover("Download", type="tertiary", key=f"download {name}"):
        for format in formats:
            file = f"{name}.{format}"
            label = _FORMAT_NAMES[format]
            st.download_button(
                label, partial(content, format), file, key=file, on_click="ignore", type="tertiary"
            )


def download_sentences(table: Callable[[], pd.DataFrame], name: str) -> None:
    _download(name, _FOR_SENTENCES, lambda format: table_bytes(table(), format))


def download_table(frame: pd.DataFrame, name: str, for_print: Callable[[], Any] | None = None) -> None:
    """Offer a table's formats. `for_print` gives its form for LaTeX, which a table of lines lacks."""
    formats = _FOR_SENTENCES if "line" in frame else TABLE_FORMATS

    def content(format: str) -> bytes:
        return table_bytes(for_print() if for_print and format == "tex" else frame, format)

    _download(name, formats, content)


def number_formats(frame: pd.DataFrame) -> dict[str, Any]:
    decimals = column_decimals(frame.select_dtypes("number"))
    return {
        name: st.column_config.NumberColumn(format=f"%.{decimals[name]}f")
        for name in frame.select_dtypes("float")
    }


def _without_negative_zeros(frame: pd.DataFrame) -> pd.DataFrame:
    """A number just under zero would be shown as -0.00."""
    frame, decimals = frame.copy(), column_decimals(frame.select_dtypes("number"))
    for name in frame.select_dtypes("float"):
        frame[name] = frame[name].mask(frame[name].between(-0.5 * 10.0 ** -decimals[name], 0), 0.0)
    return frame


def show_table(
    frame: pd.DataFrame, name: str, metric: str | None = None, for_print: Callable[[], Any] | None = None
) -> None:
    """A sortable table with its downloads, rounded for `metric`. `name` is unique on the page."""
    shown = labelled(frame, metric)
    height: Literal["content", "auto"] = "content" if len(frame) <= 30 else "auto"
    look: dict[str, Any] = {"height": height, "row_height": 28, "column_config": number_formats(shown)}
    st.dataframe(_without_negative_zeros(shown), hide_index=True, placeholder="–", **look)
    download_table(shown, name, for_print)


def show_links(frame: pd.DataFrame, key: str, column: str) -> None:
    """Show a short table in which a click on a row picks that row's value in `column`."""
    columns = shown_columns(frame)
    kinds = ['class="number"' if each.right else 'dir="auto"' for each in columns]

    def cells(tag: str, texts: Sequence[str]) -> str:
        return "".join(
            f"<{tag} {kind}>{html.escape(each)}</{tag}>" for kind, each in zip(kinds, texts, strict=True)
        )

    rows = zip(frame[column].tolist(), *(each.cells for each in columns), strict=True)
    body = "".join(f"<tr {picks.attribute(key, value)}>{cells('td', texts)}</tr>" for value, *texts in rows)
    head = cells("th", [each.name for each in columns])
    st.html(f'<table class="links"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>')
