"""What people preferred, and how well the metrics and the raters agree."""

import streamlit as st

from tmcore.analysis.view import View
from tmcore.catalogue import Section, entries
from tmcore.catalogue.judging import each_opinion
from tmcore.dashboard import widgets as ui
from tmcore.study import Study

_BLIND = "Blind comparisons"


def show_judgements(study: Study) -> None:
    opinions = {name or _BLIND: choices for name, choices in each_opinion(View.resolve(study)).items()}
    if not opinions:
        st.info(
            "Only people can say which translation is the more useful. Make blind comparisons on the Report "
            "page, send them to someone who knows the language, and drop the file that comes back on the "
            "Data page. A table of ratings with the columns line, system, score and rater can go there too."
        )
        return
    chosen = next(iter(opinions))
    if len(opinions) > 1:
        with st.columns(3)[0]:
            chosen = ui.choose("Judgements", list(opinions), "judgements")
    metric = opinions[chosen]["metric"]
    for entry in entries(study):
        if entry.analysis.section is Section.JUDGEMENTS and entry.choices["metric"] == metric:
            with ui.showing_errors():
                result = ui.result_of(entry.analysis, study, **entry.choices)
                ui.answer(result.answer)
                ui.show_result(result, entry.name)
