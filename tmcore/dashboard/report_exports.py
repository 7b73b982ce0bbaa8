"""The Report page's exports, and its table of several studies."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import Any

import pandas as pd
import streamlit as st

from tmcore.corpus.archive import SUFFIX
from tmcore.corpus.sources import in_memory
from tmcore.dashboard import state
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.figure_downloads import can_draw_images
from tmcore.dashboard.jobs import run
from tmcore.metrics.options import NGRAM_METRICS
from tmcore.metrics.specs import metric_label
from tmcore.report.bundle import FORMATS, PAPER_FORMATS, Export, export_zip
from tmcore.report.exhibits import Exhibit, exhibits
from tmcore.report.file_names import with_safe_names
from tmcore.report.methods import methods_paragraph
from tmcore.report.sections import chosen_metrics
from tmcore.report.side_by_side import side_by_side
from tmcore.report.tables import TABLE_FORMATS, as_shown
from tmcore.study import Study


def file_name(study: Study, ending: str) -> str:
    [stem] = with_safe_names({study.corpus.name: study})
    return stem + ending


def prepared_download(label: str, name: str, make: Callable[..., bytes], *arguments: Any) -> None:
    """For a file that takes a while, so that it shows progress and any error."""
    if st.button(label):
        content = run(make, *arguments)
        st.download_button(ui.text(f"Download {name}"), content, name, on_click="ignore", type="primary")


def show_exports(study: Study, added: Sequence[str]) -> None:
    st.subheader("For a paper", anchor=False)
    st.caption(
        "The main tables and figures, the methods paragraph, the TM outputs as text and the matches as TMX. "
        "The last two quote the memory."
    )
    offered = FORMATS if can_draw_images() else TABLE_FORMATS
    usual = [format for format in offered if format in PAPER_FORMATS]
    formats = st.pills("Formats", offered, selection_mode="multi", default=usual)
    everything = st.checkbox("Add every other table and figure", help="Some tables quote the corpus.")
    memory = bool(study.tms) and st.checkbox("Add all of train and dev as TMX")
    export = Export(tuple(added), tuple(formats), memory, everything)
    prepared_download("Prepare the zip", file_name(study, "-export.zip"), export_zip, study, export)

    st.subheader("Methods paragraph", anchor=False)
    st.code(methods_paragraph(study, chosen_metrics(study, added)[1]), language=None, wrap_lines=True)

    st.subheader("One table or figure", anchor=False)
    with st.columns(2)[0]:
        name = ui.choose("Name", list(exhibits(study, added, everything=True)), "exhibit", "scores")
    exhibit = run(_exhibit, study, added, name)
    if exhibit.draw:
        ui.show_figure(exhibit.draw())
    st.dataframe(exhibit.table, hide_index=True, column_config=ui.number_formats(exhibit.table))
    with st.container(horizontal=True):
        for format in TABLE_FORMATS:
            if exhibit.table_in(format) is not None:
                content = partial(exhibit.table_bytes, format)
                st.download_button(f"Table as {format}", content, f"{name}.{format}", on_click="ignore")


def _exhibit(study: Study, added: Sequence[str], name: str) -> Exhibit:
    return exhibits(study, added, everything=True)[name]()


def _table(studies: Sequence[Study], uploads: Sequence[Any], metric: str) -> pd.DataFrame:
    saved = (Study.load([in_memory(file.name, file.getvalue())]) for file in uploads)
    return side_by_side(chain(studies, saved), [metric])


def show_side_by_side() -> None:
    studies = {study.id: study for study in state.studies()}
    names = {id: study.name for id, study in studies.items()}
    left, right = st.columns([3, 1])
    chosen = left.multiselect("Your studies", studies, [state.shown_name()], names.__getitem__)
    metric = right.selectbox("Metric", NGRAM_METRICS, format_func=metric_label)
    uploads = st.file_uploader("Add saved studies", type=SUFFIX, accept_multiple_files=True)
    if not chosen and not uploads:
        st.info("Choose studies, or open further ones on the Data page.")
        return
    table = run(_table, [studies[key].open() for key in chosen], uploads, metric)
    st.dataframe(as_shown(table), hide_index=True, height="content")
    ui.download_table(table, "side-by-side")
