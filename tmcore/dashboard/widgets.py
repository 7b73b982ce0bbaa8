"""Widgets that pages share. Users' text goes through `text` or `html.escape`, so it is never markup."""

import html
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, Literal

import pandas as pd
import plotly.graph_objects as go
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tmcore.analysis.view import View
from tmcore.catalogue import Analysis, Result
from tmcore.dashboard import picks, state
from tmcore.dashboard.figure_downloads import download_figure
from tmcore.dashboard.jobs import run
from tmcore.dashboard.prefetch import prefetch
from tmcore.dashboard.terms import explained
from tmcore.errors import MissingExtraError, MissingInput, TMLensError
from tmcore.metrics.specs import METRICS
from tmcore.report.tables import TABLE_FORMATS, column_decimals, labelled, shown_columns, table_bytes
from tmcore.report.tables import escape_markdown as text
from tmcore.study import Study

_FORMAT_NAMES = {"csv": "CSV", "xlsx": "Excel", "md": "Markdown", "tex": "LaTeX"}
_FOR_SENTENCES = [format for format in TABLE_FORMATS if format != "tex"]
_SELECTING_TOOLS = [["select2d", "lasso2d", "zoom2d", "resetScale2d"]]
_METRIC_HELP = "  \n".join(f"**{spec.label}** {spec.help}" for spec in METRICS.values())
_TM_HELP = (
    "A translation memory (TM) answers each test sentence with the translation of the closest sentence in "
    "dev, in train or in all of both. The default is the one that scores best."
)


@contextmanager
def showing_errors() -> Iterator[None]:
    try:
        yield
    except MissingExtraError as error:
        st.info(text(str(error)))
    except MissingInput as error:
        st.info(f"{text(str(error))} You can add files on the Data page.")
    except TMLensError as error:
        st.error(text(str(error)))


def page_header(title: str, question: str) -> None:
    picks.listen()
    with st.container(horizontal=True, key="page-header"):
        st.title(title, anchor=False, width="content")
        st.caption(question, width="content")


def searched_study() -> Study:
    """The open study, once its searches are done."""
    study = state.current_study()
    run(study.scores, ["chrf"])
    prefetch(study)
    return study


def require(condition: object, what_to_add: str) -> None:
    """The empty state of a page."""
    if not condition:
        st.info(f"{what_to_add} You can add files on the Data page.")
        st.stop()


def _paragraphs(kind: str, paragraphs: Sequence[str]) -> None:
    content = "".join(f"<p>{explained(paragraph)}</p>" for paragraph in paragraphs)
    st.html(f'<div class="{kind}">{content}</div>')


def answer(*paragraphs: str) -> None:
    """Show a page's finding. The first paragraph is the main one."""
    _paragraphs("answer", paragraphs)


def remarks(*paragraphs: str) -> None:
    """Show lesser findings."""
    _paragraphs("remarks", paragraphs)


def show_caption(words: str) -> None:
    """Say how to read a figure or a table."""
    _paragraphs("caption", [words])


def choose(label: str, options: Sequence[Any], key: str, default: Any = None, **more: Any) -> Any:
    """A choice that the address keeps, and that pages with the same `key` share."""
    index = list(options).index(default) if default in options else 0
    return st.selectbox(label, options, index, key=key, bind="query-params", **more)


def choose_metric(study: Study) -> str:
    return choose("Metric", study.metrics, "metric", format_func=study.label, help=_METRIC_HELP)


def choose_tm(view: View) -> str:
    return choose("Memory", list(view.study.tms), "tm", view.tm, help=_TM_HELP)


def choose_system(view: View) -> str:
    return choose("System", view.ranked_systems, "system", view.system)


def choose_rival(view: View, label: str, key: str, default: str, names: Sequence[str]) -> str:
    """Offer those of `names` that can be compared with the view's system."""
    return choose(label, [name for name in names if name != view.system], key, default)


def scored_view(study: Study, metric: str) -> View:
    """Return the defaults under a metric, once its scores are in."""
    require_scores(study, metric)
    return View.resolve(study, metric)


def choose_view(study: Study) -> View:
    """Offer the metrics, and return the defaults under the chosen one."""
    return scored_view(study, choose_metric(study))


def view_beside_answer(study: Study) -> tuple[View, DeltaGenerator]:
    """Offer the metrics at the right. Return the view, and the place at the left for the answer."""
    lead, controls = st.columns([4, 1], gap="medium")
    with controls:
        metric = choose_metric(study)
    return scored_view(study, metric), lead


def result_of(analysis: Analysis, study: Study, **choices: Any) -> Result:
    """Run an analysis with a progress bar. If the study lacks what it needs, the page ends by saying so."""
    return run(analysis.result, study, **choices)


def show_result(result: Result, name: str) -> None:
    """Show a result's figure, caption and table. `name` is that of their downloads."""
    if (figure := result.figure()) is not None:
        show_figure(figure, caption=result.caption, name=name)
    else:
        show_caption(result.caption)
    if len(result.table_to_read):
        show_table(result.table_to_read, name, result.metric)


def show_clickable(result: Result, key: str, mark: str) -> None:
    """Show a result's figure, whose clicks are picks under `key`. `mark` is, say, "a bar"."""
    if (figure := result.figure()) is not None:
        show_figure(figure, key, f"{result.caption} Click {mark} for its sentences.", key)


def show_folded(label: str, analysis: Analysis, study: Study, **choices: Any) -> None:
    """Offer an analysis in a fold, if the study has what it needs."""
    if analysis.applies_to(study) and (fold := unfolded(label, analysis.name)):
        with fold:
            result = result_of(analysis, study, **choices)
            remarks(result.answer)
            show_result(result, analysis.name)


def scroll_to(key: str, cause: object, block: str = "start") -> None:
    """Bring the container with this key into view, once for each new `cause`."""
    script = (
        f'/* {id(cause)} */ document.querySelector(".st-key-{key}").scrollIntoView({{block: "{block}"}});'
    )
    st.html(f'<script class="unseen">{script}</script>', unsafe_allow_javascript=True)


def unfolded(label: str, key: str) -> DeltaGenerator | None:
    """Show a fold, and return it only if it is open, so that what it hides costs nothing."""
    fold = st.expander(label, key=f"fold {key}", on_change="rerun")
    return fold if fold.open else None


def require_scores(study: Study, metric: str) -> None:
    """Score everything under `metric`, and stop with the reason where that cannot be trusted."""
    run(study.scores, [metric])
    if metric in study.withheld:
        st.warning(text(f"{study.label(metric)} is withheld. {study.withheld[metric]}"))
        st.stop()


def open_tab(names: Sequence[str], key: str = "tab") -> tuple[str, Any]:
    """The name and container of the open tab. The others are not computed."""
    tabs = st.tabs(names, key=key, on_change="rerun", bind="query-params")
    return next(((name, tab) for name, tab in zip(names, tabs, strict=True) if tab.open), (names[0], tabs[0]))


def show_open_tab(tabs: Mapping[str, Callable[[], None]], key: str) -> None:
    """Offer these tabs by name, and call the function of the open one."""
    name, tab = open_tab(list(tabs), key)
    with tab, showing_errors():
        tabs[name]()


def show_figure(
    figure: go.Figure,
    key: str = "",
    caption: str = "",
    name: str = "",
    for_download: Callable[[], go.Figure | None] | None = None,
) -> None:
    """Show a figure over its caption and its downloads.

    Args:
        key: Makes its clicks and outlines picks under this key.
        name: That of the downloaded file.
        for_download: Draws the figure to download, if that is not the shown one.
    """
    config: dict[str, Any] = {"displayModeBar": False}
    if figure.layout.dragmode in ("select", "lasso"):
        config = {"modeBarButtons": _SELECTING_TOOLS}
    elif figure.layout.dragmode is None:
        figure.layout.dragmode = False  # a slip of the hand must not zoom into rows of names
    if key:
        figure.layout.meta = {"pick": key}
    figure.layout.datarevision = 1  # or the browser draws it twice, since streamlit copies its data
    st.plotly_chart(figure, theme=None, config=config, alt=caption or None)
    with st.container(horizontal=True):
        show_caption(caption)
        download_figure(figure, name, for_download)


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
    """Offer a table's formats. LaTeX gets the table that `for_print` gives, and no table of test lines."""
    formats = _FOR_SENTENCES if "line" in frame else TABLE_FORMATS
    _download(
        name,
        formats,
        lambda format: table_bytes(for_print() if for_print and format == "tex" else frame, format),
    )


def number_formats(frame: pd.DataFrame) -> dict[str, Any]:
    decimals = column_decimals(frame.select_dtypes("number"))
    return {
        name: st.column_config.NumberColumn(format=f"%.{decimals[name]}f")
        for name in frame.select_dtypes("float")
    }


def show_table(
    frame: pd.DataFrame, name: str, metric: str | None = None, for_print: Callable[[], Any] | None = None
) -> None:
    """A sortable table with its downloads, rounded for `metric`. `name` is unique on the page."""
    shown = labelled(frame, metric)
    height: Literal["content", "auto"] = "content" if len(frame) <= 30 else "auto"
    formats = number_formats(shown)
    st.dataframe(shown, hide_index=True, height=height, row_height=28, column_config=formats, placeholder="–")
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
