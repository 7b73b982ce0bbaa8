"""Which scores the Schemes page shows: their source, and the baseline among them."""

from collections.abc import Mapping

import streamlit as st

from tmcore.analysis.factors import sources
from tmcore.analysis.factors.experiment import Experiment
from tmcore.analysis.factors.files import MAX_BYTES
from tmcore.corpus.sources import in_memory
from tmcore.dashboard import state
from tmcore.dashboard.jobs import run
from tmcore.dashboard.kept import file_box, keeping, kept_value
from tmcore.study import Study

_SOURCES = {
    "study": ("This study", "your systems"),
    "table": ("A score table", "your own file"),
    "paper": ("Wang and Lepage", "published, not your data"),
    "measured": ("Multi30k, 24,012 pairs", "our run, not your data"),
}
_TABLE = "score table"


def choose_source() -> str:
    """Other people's figures are shown only on request, and are never what a study opens on."""
    return st.radio(
        "Scores from",
        list(_SOURCES),
        format_func=lambda source: _SOURCES[source][0],
        captions=[caption for _, caption in _SOURCES.values()],
        index=1 if state.kept(_TABLE, None) else 0,
        key="scores",
        bind="query-params",
        horizontal=True,
        label_visibility="collapsed",
    )


def _chosen_part(parts: Mapping[str, Experiment]) -> Experiment:
    """Offer a table's language pairs or test sets, if it has several."""
    return parts[st.selectbox("Rows for", list(parts), width=200) if len(parts) > 1 else next(iter(parts))]


def _of_table() -> Experiment | None:
    label = (
        "A CSV, TSV or Excel table with a row for each scheme or system. Give a column `scheme` (1 to 54, "
        "and 0 for the baseline) or `system`, and scores such as `BLEU`. `seed`, `dev_bleu` and `interval` "
        "are optional. Any other column is a factor."
    )
    file = file_box(_TABLE, label, MAX_BYTES // 10**6)
    return _chosen_part(sources.table_parts(in_memory(*file))) if file else None


def _of_study(study: Study) -> Experiment | None:
    if not study.systems:
        st.info(
            "This study has no outputs to compare. Run a sweep to train some, or add files such as "
            "`systems/baseline.en` and `systems/scheme-07.en` on the Data page."
        )
        return None
    with_bertscore = st.toggle(
        "Add BERTScore",
        key=f"bertscore of {state.shown_name()}",
        help="It compares meaning. Its model is downloaded on first use, and is slow on a CPU.",
    )
    return run(sources.from_study, study, with_bertscore)


def _with_chosen_baseline(experiment: Experiment, source: str) -> Experiment:
    name, options = f"baseline of {source}", ["", *experiment.names]
    baseline = st.selectbox(
        "Baseline",
        options,
        format_func=lambda option: option or "(none)",
        help="The system that the others are set against, such as one trained without matches.",
        width=280,
        **keeping(name, kept_value(name, experiment.baseline or "", options.__contains__)),
    )
    return experiment.with_baseline(baseline or None)


def chosen_experiment(study: Study, source: str) -> Experiment | None:
    """Draw the controls of this source, and return its scores. None if it has none yet."""
    if source in sources.SHIPPED_TABLES:
        return sources.SHIPPED_TABLES[source]()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        experiment = _of_study(study) if source == "study" else _of_table()
        if experiment and len(experiment.names) > 1:
            experiment = _with_chosen_baseline(experiment, source)
    if experiment and experiment.study and experiment.baseline:
        # The paired tests are the slow part, so they get a progress bar and outlive a click.
        run(study.comparisons, "bleu", experiment.baseline)
    return experiment
