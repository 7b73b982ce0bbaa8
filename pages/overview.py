import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tmcore.benchmark import figures, report, wording
from tmcore.benchmark.results import BenchmarkResults
from tmcore.dashboard import overview, picks, state
from tmcore.dashboard import widgets as ui
from tmcore.locations import APP_FOLDER
from tmcore.metrics.specs import metric_label

_POLL_SECONDS = 0.2


def open_study(name: str, metric: str, system: str = "") -> None:
    """Open a study on a system's sentences, or else on its baselines."""
    for study in state.overview_studies():
        if study.name == name:
            choices = {"system": system} if system else {}
            state.switch_to(study.id, metric=metric, **choices)  # Streamlit bars the metric from the query
            page = APP_FOLDER / "pages" / ("sentences.py" if system else "baselines.py")
            st.switch_page(page, query_params={"study": study.id, **choices})


def show_progress(bar: DeltaGenerator, run: overview.Run) -> None:
    count = len(run.results.finished)
    bar.progress(count / max(run.total, 1), f"Scored {count:,} of {run.total:,} studies so far…")


def show_leads(results: BenchmarkResults, metric: str, without_leaks: bool) -> None:
    if figure := figures.leads(results, metric, without_leaks):
        caption = f"{wording.leads_caption(metric, without_leaks)} Click a cell for its sentences."
        ui.show_figure(figure, "leads", caption, "leads")


def show_tables(results: BenchmarkResults, metric: str) -> None:
    st.subheader("Directions", anchor=False)
    directions = wording.shown_directions(results, metric)
    ui.show_links(directions, "directions", "direction")
    with st.container(horizontal=True):
        ui.show_caption(f"{wording.directions_caption(metric)} Click a row to open its study.")
        ui.download_table(directions, "directions")
    if len(results.ranking(metric)):
        st.subheader("Ranking", anchor=False)
        ui.show_caption(wording.ranking_caption(results, metric))
        ui.show_table(wording.shown_ranking(results, metric), "ranking")
    if figure := figures.by_size(results, metric):
        st.subheader("Score against training size", anchor=False)
        ui.show_figure(figure, caption=wording.SIZE_CAPTION, name="by-size")


def show_ending(results: BenchmarkResults, metric: str) -> None:
    remarks = [*wording.warnings(results), *wording.stray_files(results)]
    if remarks and (fold := ui.unfolded(f"Warnings about the data: {len(remarks):,}", "warnings")):
        with fold:
            ui.remarks(*remarks)
    if fold := ui.unfolded("Signatures", "signatures"):
        fold.code("\n".join(wording.signatures(results)), language=None, wrap_lines=True)
    st.download_button(
        "Download the report",
        lambda: report.report_bytes(results, metric),
        "overview.html",
        on_click="ignore",
    )


ui.page_header("Overview", "Which systems beat the memory, across all directions?")
lead, controls = st.columns([4, 1], gap="medium")
with controls:
    metric = ui.choose("Metric", overview.metrics(), "metric", format_func=metric_label)
if cell := picks.take("leads"):
    open_study(cell.value[0], metric, cell.value[1])
if row := picks.take("directions"):
    open_study(row.value, metric)
run = overview.current_run(metric)
is_done, results = run.is_done.is_set(), run.results
if is_done and run.error:
    overview.forget_run()
    raise run.error
bar = lead.empty()
if not is_done:  # before the answer, which is only a part of it so far
    show_progress(bar, run)

with lead:
    if results.finished:
        ui.answer(*wording.findings(results, metric))
    for problem in wording.problems(results):
        st.warning(ui.text(problem))
if results.finished:
    has_leaks = any(each.summary.get("leakage", {}).get("sentences") for each in results.finished)
    without_leaks = has_leaks and controls.toggle("Without leaks", key="overview without leaks")
    show_leads(results, metric, without_leaks)
    show_tables(results, metric)
    if is_done:
        show_ending(results, metric)

if not is_done:
    while run.results is results and not run.is_done.wait(_POLL_SECONDS):
        show_progress(bar, run)  # Streamlit heeds a click only when something is drawn
    st.rerun()
