import streamlit as st

from tmcore.analysis.faults.inspection import twins
from tmcore.analysis.headline import headline_parts
from tmcore.analysis.verdicts import quoted
from tmcore.catalogue import baselines, comparisons
from tmcore.corpus.model import counted
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.jobs import run
from tmcore.dashboard.workbench import browse_clicked, outputs_of
from tmcore.locations import APP_FOLDER
from tmcore.metrics.options import NGRAM_METRICS
from tmcore.plots.standing import add_standing
from tmcore.report.exhibits import exhibit_of

PARAGRAPHS_OVER_THE_FIGURE = 2  # the gravest come first

ui.page_header("Baselines", "Does each system beat looking up the closest sentence in the training data?")
study = ui.searched_study()
view, lead = ui.view_beside_answer(study)
metric = view.metric

result = ui.result_of(baselines.scores, study, metric=metric)
paragraphs = run(headline_parts, view)
with lead:
    ui.answer(*paragraphs[:PARAGRAPHS_OVER_THE_FIGURE])
    if warnings := sum(finding.warning for finding in run(study.checks)):
        said = f"The data checks raise {counted(warnings, 'warning')}. See the Data page."
        st.page_link(APP_FOLDER / "pages" / "data.py", label=said, icon=":material/warning:")
ui.show_leak_notice(study)

caption = [result.caption, *(f"{quoted(names)} are the same text." for names in twins(study))]
figure = result.figure()
add_standing(figure, view)
ui.show_figure(figure, "bar", " ".join([*caption, "Click a bar for its sentences."]), "scores", result.figure)
browse_clicked(view, "bar", lambda name: outputs_of(view, name))

ui.remarks(*paragraphs[PARAGRAPHS_OVER_THE_FIGURE:])
ui.show_table(
    result.table_to_read, "scores", metric, lambda: exhibit_of(study, baselines.scores, result).for_print
)
if reason := baselines.zero_bleu(study):
    st.info(ui.text(reason))

ui.show_folded("Each system’s standing", comparisons.standing, study, metric=metric)
ui.show_folded("Floors: scores that need no translating", baselines.floors, study, metric=metric)
if baselines.matchers.applies_to(study) and (fold := ui.unfolded("Compare ways of matching", "matchers")):
    with fold:
        memory = ui.choose("Memory", study.memories.names, "memory", "train", width=200)
        ui.show_result(ui.result_of(baselines.matchers, study, memory=memory), "matchers")

with st.expander("Signatures"):
    st.caption("The versions and settings behind these scores. Quote them, so that others can repeat them.")
    signatures = study.signatures([*NGRAM_METRICS, metric])
    st.code("\n".join(f"{part}: {text}" for part, text in signatures.items()), language=None)
