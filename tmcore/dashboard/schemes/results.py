"""The tabs of results on the Schemes page."""

import streamlit as st

from tmcore.analysis import factors
from tmcore.analysis.factors import findings, labels
from tmcore.analysis.factors.experiment import Experiment, scheme_of
from tmcore.dashboard import picks
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.enrichment.choice import scheme_in_words
from tmcore.dashboard.schemes.example import show_example
from tmcore.dashboard.schemes.own_factors import edit_factors
from tmcore.dashboard.workbench import browse
from tmcore.enrichment.schemes import SCHEMES
from tmcore.plots.factors import BOX_LEGEND, factor_boxes, length_differences
from tmcore.study import Study


def _metric_name(metric: str) -> str:
    return ui.text(labels.label(metric))


def _show_system(study: Study, experiment: Experiment, name: str) -> None:
    """What a clicked point stands for."""
    scores = [
        f"{score:.{labels.places(experiment, metric)}f} {labels.label(metric)}"
        for metric, score in experiment.scores.loc[name, experiment.metrics].dropna().items()
    ]
    with st.container(border=True, key="clicked-scheme"):
        st.markdown(f"**{ui.text(name)}** scores {ui.text(', '.join(scores))}.")
        if number := experiment.scheme(name):
            st.markdown(scheme_in_words(SCHEMES[number]))
            show_example(study, SCHEMES[number])


def _box_plot(study: Study, experiment: Experiment, metrics: list[str]) -> None:
    lead = st.container()
    metric = metrics[0]
    if len(metrics) > 1:
        metric = (
            st.segmented_control(
                "Metric",
                metrics,
                default=metric,
                format_func=_metric_name,
                required=True,
                label_visibility="collapsed",
            )
            or metric
        )
    lead.markdown(ui.text(findings.effects(experiment, metric)))
    caption = f"Click a point to see it explained below. {BOX_LEGEND} {findings.undrawn(experiment)}"
    ui.show_figure(factor_boxes(experiment, metric), "boxes", caption, f"{labels.label(metric)} by factor")
    if pick := picks.take("boxes"):
        st.session_state["clicked system"] = pick.value
    with st.container():
        if (clicked := st.session_state.get("clicked system")) in experiment.names:
            _show_system(study, experiment, clicked)
    if fold := ui.unfolded("The figures behind the boxes", "boxes"):
        with fold:
            if len(tests := factors.factor_tests(experiment, metric)):
                ui.show_table(tests, "factor-tests", metric)
                ui.show_caption(f"The gap is the distance between the two medians. {findings.FACTOR_TEST}")
            ui.show_table(factors.boxes(experiment, metric), "boxes", metric)


def by_factor(study: Study, experiment: Experiment, source: str) -> None:
    with st.container():  # so that the editor keeps its place, and stays open, when the first plot appears
        if drawn := [metric for metric in experiment.metrics if factors.groups(experiment, metric)]:
            _box_plot(study, experiment, drawn)
        elif experiment.contenders:
            st.info(
                "To see whether something like model size matters, add it below as a factor. "
                + ui.text(findings.undrawn(experiment))
            )
        else:
            st.info("The box plots appear with the first scheme. Open the study again to read new models.")
    if experiment.contenders:
        has_schemes = any(map(scheme_of, experiment.names))
        key = f"editor {hash(tuple(experiment.names))}"
        with st.expander("Group by factors of your own", expanded=not has_schemes, key=key):
            edit_factors(experiment, source)


def ranking(experiment: Experiment) -> None:
    with st.spinner("Testing the differences"):
        table = labels.labelled(experiment, factors.ranking(experiment))
    st.markdown(ui.text(findings.noise(experiment)))
    formats = {
        name: st.column_config.NumberColumn(format=f"%.{places}f")
        for name, places in labels.decimals(experiment).items()
    }
    height = min(600, 38 + 35 * len(table))
    st.dataframe(table, hide_index=True, height=height, column_config=formats, placeholder="–")
    ui.download_table(table, "ranking")
    st.caption(ui.text(findings.method(experiment)))


def by_length(study: Study, experiment: Experiment) -> None:
    if not factors.has_lengths(experiment):
        st.info("This needs outputs: choose this study above, and a baseline among its systems.")
        return
    top, names = st.container(), experiment.contenders
    system: str = st.selectbox("System", names, names.index(str(factors.best(experiment))), width=320)
    table = factors.by_length(experiment, system)
    with top:
        st.markdown(ui.text(findings.lengths(experiment, table)))
        ui.show_figure(length_differences(study, table))
    ui.show_table(labels.labelled(experiment, table), "lengths")
    if length := st.pills("Show the sentences of length", table["length"], format_func=ui.text):
        groups = study.groups()
        lines = groups["line"][groups["group"] == length].tolist()
        browse(ui.scored_view(study, "bleu"), "by length", [system, str(experiment.baseline)], lines)
