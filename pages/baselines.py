import streamlit as st

from tmcore import plots
from tmcore.analysis import findings
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.jobs import run
from tmcore.metrics.options import NGRAM_METRICS

ui.page_header("Baselines", "Does each system beat looking up the closest sentence in the training data?")
study = ui.searched_study()
lead = st.container()
with st.columns(3)[0]:
    metric = ui.choose_metric(study)
ui.require_scores(study, metric)

with lead:
    ui.answer(run(findings.baselines, study, metric))
    if warnings := sum(finding.warning for finding in run(study.checks)):
        st.warning(f"The data checks raise {warnings} warning{'s' * (warnings > 1)}. See the Data page.")
ui.show_figure(run(plots.baselines, study, metric))
st.caption(
    "A translation memory (TM) returns the translation of the most similar source sentence in dev, train or "
    "both. Its oracle picks by the reference instead: the best that any look-up could do. "
    "The dashed line is the best TM."
)

metrics = list(dict.fromkeys([*NGRAM_METRICS, metric]))
ui.show_table(run(study.scores, metrics), "baselines", ui.table_places(study, metric))
if reason := findings.zero_bleu(study):
    st.info(ui.text(reason))

if study.tms and st.toggle(
    "Compare ways of matching",
    key="matchers",
    bind="query-params",
    help="Table 3 of Knowles and Littell: a TM usually scores best on the metric that it matched with.",
):
    with st.columns(3)[0]:
        memory = ui.choose("Memory", study.memories.names, "memory", "train")
    ui.show_table(run(study.matchers, memory), "matchers")

with st.expander("Signatures"):
    st.code("\n".join(f"{part}: {text}" for part, text in study.signatures(metrics).items()), language=None)
