import streamlit as st

from tmcore.analysis import factors
from tmcore.analysis.factors import findings
from tmcore.analysis.factors.experiment import scheme_of
from tmcore.dashboard import state
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.jobs import run
from tmcore.dashboard.schemes.command import show_sweep_command
from tmcore.dashboard.schemes.inputs import chosen_experiment, edit_factors
from tmcore.dashboard.workbench import browse_lines
from tmcore.plots.factors import factor_boxes, length_differences

ui.page_header("Schemes", "Which way of giving TM matches to an NMT model works best, and is the gain real?")
study = state.current_study()
experiment = chosen_experiment(study)
ui.answer(
    ("" if experiment.study else "These scores come from a table, not from this study. ")
    + findings.headline(experiment)
)
for note in experiment.notes:
    st.caption(ui.text(note))


def box_plots() -> None:
    drawn = [metric for metric in experiment.metrics if factors.groups(experiment, metric)]
    if drawn:
        usual = [metric for metric in drawn if metric in (drawn[0], "bertscore")]
        top = st.container()
        metrics = st.pills("Metrics", drawn, selection_mode="multi", default=usual, format_func=metric_name)
        with top:
            for metric in metrics:
                st.markdown(ui.text(findings.effects(experiment, metric)))
                ui.show_figure(factor_boxes(experiment, metric))
            st.caption(ui.text(f"{findings.BOX_LEGEND} {findings.undrawn(experiment)}"))
        with st.expander("The figures behind the boxes"):
            for number, metric in enumerate(metrics, start=1):
                st.markdown(f"**{metric_name(metric)}**")
                places = findings.mean_places(experiment, metric)
                ui.show_table(factors.boxes(experiment, metric), f"boxes-{number}", places)
    elif experiment.contenders:
        st.info(f"For box plots, give these systems a factor below. {ui.text(findings.undrawn(experiment))}")
    else:
        st.info("The box plots appear with the first scheme. Open the study again to read new models.")


def by_factor() -> None:
    with st.container():  # so that the editor keeps its place, and stays open, when the first plot appears
        box_plots()
    if experiment.contenders:
        is_open, key = not any(map(scheme_of, experiment.names)), f"editor {hash(tuple(experiment.names))}"
        with st.expander("Group by factors of your own", is_open, key=key):
            edit_factors(experiment)


def ranking() -> None:
    with st.spinner("Testing the differences"):
        table = factors.ranking(experiment)
    st.markdown(ui.text(findings.noise(experiment)))
    shown = findings.labelled(experiment, table)
    formats = {
        name: st.column_config.NumberColumn(format=f"%.{n}f")
        for name, n in findings.decimals(experiment).items()
    }
    st.dataframe(
        shown, hide_index=True, height=min(600, 38 + 35 * len(shown)), column_config=formats, placeholder="–"
    )
    ui.download_table(shown, "ranking")
    st.caption(ui.text(findings.method(experiment)))


def by_length() -> None:
    if not factors.has_lengths(experiment):
        st.info("This needs outputs: a study with a baseline and another system, chosen under Scores from.")
        return
    top, names = st.container(), experiment.contenders
    system: str = st.selectbox("System", names, names.index(str(factors.best(experiment))), width=320)
    table = factors.by_length(experiment, system)
    with top:
        st.markdown(ui.text(findings.lengths(experiment, table)))
        ui.show_figure(length_differences(study, table))
    ui.show_table(findings.labelled(experiment, table), "lengths")
    if length := st.pills("Show the sentences of length", table["length"], format_func=ui.text):
        groups = study.groups()
        lines = groups["line"][groups["group"] == length].tolist()
        run(study.sentences, None, "bleu")
        browse_lines(study, lines, [system, str(experiment.baseline)], None, "bleu")


def metric_name(metric: str) -> str:
    return ui.text(findings.label(metric))


views = {"By factor": by_factor, "Ranking": ranking, "By length": by_length}
views["Run a sweep"] = lambda: show_sweep_command(study)
view, tab = ui.open_tab(list(views), "view")
with tab:
    views[view]()
