import streamlit as st

from tmcore.catalogue import baselines
from tmcore.corpus.model import counted
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.jobs import run
from tmcore.metrics.options import NGRAM_METRICS

ui.page_header("Baselines", "Does each system beat looking up the closest sentence in the training data?")
study = ui.searched_study()
lead = st.container()
with st.columns(3)[0]:
    metric = ui.choose_view(study).metric

result = ui.result_of(baselines.scores, study, metric=metric)
with lead:
    ui.answer(result.answer)
    if warnings := sum(finding.warning for finding in run(study.checks)):
        st.warning(f"The data checks raise {counted(warnings, 'warning')}. See the Data page.")
ui.show_result(result, "baselines")
if reason := baselines.zero_bleu(study):
    st.info(ui.text(reason))

if baselines.matchers.applies_to(study) and st.toggle(
    "Compare ways of matching",
    key="matchers",
    bind="query-params",
    help="Table 3 of Knowles and Littell: a TM usually scores best on the metric that it matched with.",
):
    with st.columns(3)[0]:
        memory = ui.choose("Memory", study.memories.names, "memory", "train")
    ui.show_result(ui.result_of(baselines.matchers, study, memory=memory), "matchers")

with st.expander("Signatures"):
    signatures = study.signatures([*NGRAM_METRICS, metric])
    st.code("\n".join(f"{part}: {text}" for part, text in signatures.items()), language=None)
