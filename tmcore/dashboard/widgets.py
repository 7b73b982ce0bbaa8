"""Widgets that pages share. Users' text goes through `text` or `html.escape`, so it is never markup."""

import html
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, Literal

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from tmcore.analysis.view import View
from tmcore.catalogue import Analysis, Result
from tmcore.dashboard import state
from tmcore.dashboard.figure_downloads import download_figure
from tmcore.dashboard.jobs import run
from tmcore.dashboard.prefetch import prefetch
from tmcore.errors import MissingExtraError, MissingInput, TMLensError
from tmcore.metrics.specs import METRICS
from tmcore.report.tables import TABLE_FORMATS, column_decimals, labelled, table_bytes
from tmcore.report.tables import escape_markdown as text
from tmcore.study import Study

_FORMAT_NAMES = {"csv": "CSV", "xlsx": "Excel", "md": "Markdown", "tex": "LaTeX"}
_PLOT_CONFIG = {"displaylogo": False, "toImageButtonOptions": {"format": "svg"}}
_SCROLL_SCRIPT = """<script>/* SELECTION */ {
  const foot = document.querySelector(".st-key-under-selectable-figure");
  if (foot.getBoundingClientRect().top > 0.6 * innerHeight) foot.scrollIntoView({block: "center"});
}</script>"""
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
    st.title(title, anchor=False)
    st.caption(question)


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


def answer(sentence: str) -> None:
    st.html(f'<p class="answer">{html.escape(sentence)}</p>')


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


def choose_view(study: Study) -> View:
    """Offer the metrics, and return the defaults under the chosen one once its scores are in."""
    metric = choose_metric(study)
    require_scores(study, metric)
    return View.resolve(study, metric)


def result_of(analysis: Analysis, study: Study, **choices: Any) -> Result:
    """Run an analysis with a progress bar. If the study lacks what it needs, the page ends by saying so."""
    return run(analysis.result, study, **choices)


def show_result(result: Result, name: str) -> None:
    """Show a result's figure, caption and table. `name` is that of the table's downloads."""
    if (figure := result.figure()) is not None:
        show_figure(figure)
    st.caption(text(result.caption))
    if len(result.table_to_read):
        show_table(result.table_to_read, name, result.metric)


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


def show_figure(figure: go.Figure) -> None:
    st.plotly_chart(figure, config=_PLOT_CONFIG)
    download_figure(figure)


def select_in_figure(figure: go.Figure, key: str) -> list[int]:
    """The `customdata` of the marks that were clicked, boxed or lassoed."""
    has_tools = figure.layout.dragmode == "select"
    figure.layout.dragmode = "pan"  # streamlit ignores clicks while the box or lasso tool is on
    config = _PLOT_CONFIG | {"displayModeBar": has_tools, "modeBarButtonsToRemove": ["autoScale2d", "zoom2d"]}
    points = st.plotly_chart(figure, key=key, on_select="rerun", config=config).selection.points
    chosen = sorted({point["customdata"] for point in points if "customdata" in point})
    with st.container(horizontal=True, vertical_alignment="center", key="under-selectable-figure"):
        tools = ", or take the box or lasso from the toolbar" * has_tools
        st.caption(f"Click a {'mark' if has_tools else 'bar'} for its sentences{tools}.")
        download_figure(figure)
        if chosen:  # a new script runs once, and brings the sentences into view
            st.html(
                _SCROLL_SCRIPT.replace("SELECTION", str(hash(tuple(chosen)))),
                unsafe_allow_javascript=True,
                width=1,
            )
    return chosen


def download_table(frame: pd.DataFrame, name: str) -> None:
    with st.popover("Download", type="tertiary", key=f"download {name}"):
        for kind in TABLE_FORMATS:
            content = partial(table_bytes, frame, kind)
            st.download_button(
                _FORMAT_NAMES[kind],
                content,
                f"{name}.{kind}",
                key=f"{name}.{kind}",
                on_click="ignore",
                type="tertiary",
            )


def number_formats(frame: pd.DataFrame) -> dict[str, Any]:
    decimals = column_decimals(frame.select_dtypes("number"))
    return {
        name: st.column_config.NumberColumn(format=f"%.{decimals[name]}f")
        for name in frame.select_dtypes("float")
    }


def show_table(frame: pd.DataFrame, name: str, metric: str | None = None) -> None:
    """A sortable table with its downloads, rounded for `metric`. `name` is unique on the page."""
    shown = labelled(frame, metric if isinstance(metric, str) else None)
    height: Literal["content", "auto"] = "content" if len(frame) <= 16 else "auto"
    st.dataframe(shown, hide_index=True, height=height, column_config=number_formats(shown), placeholder="–")
    download_table(shown, name)
