"""What the Schemes page is shown for: the source of its scores, the baseline, and the user's own factors."""

import pandas as pd
import streamlit as st

from tmcore.analysis.factors import sources
from tmcore.analysis.factors.experiment import Factors
from tmcore.analysis.factors.files import MAX_BYTES
from tmcore.analysis.factors.ranks import heading
from tmcore.analysis.factors.sources import Experiment
from tmcore.corpus.sources import in_memory
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.jobs import run
from tmcore.study import Study

_SOURCES = {
    "study": "This study's systems",
    "paper": "The paper's Table 5 (published)",
    "measured": "Our sweep on Multi30k (measured)",
    "table": "A score table of yours",
}
# Not widgets' own keys, whose values are lost on a page switch.
_UPLOAD, _OWN_FACTORS, _CHOICES = "score table", "own factors", "scheme choices"


def _remember(name: str) -> None:
    st.session_state[_CHOICES][name] = st.session_state[name]


def choose_source(study: Study) -> str:
    """The choice is kept for each study, so that a sweep opens on its own results."""
    offered = ["study", *sources.shipped_tables(), "table"]
    default = "study" if study.has_schemes() or study.corpus.sweep_scores else "paper"
    chosen = st.session_state.setdefault(_CHOICES, {})
    key = f"source {id(study.corpus)}"
    index = offered.index(chosen.get(key, default))
    return st.selectbox(
        "Scores from",
        offered,
        index,
        _SOURCES.__getitem__,
        key=key,
        on_change=_remember,
        args=[key],
        width=320,
    )


def _uploaded() -> Experiment:
    def keep() -> None:
        file = st.session_state["score upload"]
        st.session_state[_UPLOAD] = file and in_memory(file.name, file.getvalue())

    st.file_uploader(
        "A CSV, TSV or Excel table with a row for each scheme or system",
        key="score upload",
        on_change=keep,
        max_upload_size=MAX_BYTES // 10**6,
    )
    if not (file := st.session_state.get(_UPLOAD)):
        st.info(
            "Give a column `scheme` (1 to 54, and 0 for the baseline) or `system`, and scores such as `BLEU` "
            "and `BERTScore`. `seed`, `dev_bleu` and `interval` are optional. Any other column is a factor."
        )
        st.stop()
    st.caption(ui.text(f"Showing {file.name}."))
    return sources.from_table(file)


def _of_study(study: Study) -> Experiment:
    key, chosen = f"add bertscore {id(study.corpus)}", st.session_state[_CHOICES]
    help = (
        "The paper ranks by BLEU and BERTScore. Its model is downloaded on first use, and is slow on a CPU."
    )
    wanted = st.toggle("Add BERTScore", chosen.get(key, False), key, help, _remember, [key])
    return run(sources.from_study, study, wanted)


def _with_chosen_baseline(experiment: Experiment) -> Experiment:
    key, options = f"baseline {hash(tuple(experiment.names))}", [None, *experiment.names]
    index = options.index(st.session_state[_CHOICES].get(key, experiment.baseline))
    name = st.selectbox(
        "Baseline",
        options,
        index,
        lambda name: name or "(none)",
        key=key,
        on_change=_remember,
        args=[key],
        width=220,
    )
    return experiment.with_baseline(name)


def _own_factors(experiment: Experiment) -> Factors:
    return st.session_state.setdefault(_OWN_FACTORS, {}).setdefault(tuple(experiment.names), {})


def chosen_experiment(study: Study) -> Experiment:
    """Draws the controls, and gives the scores that they choose with the user's own factors added."""
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source = choose_source(study)
        beside, last = st.container(width=220), st.container()
    if source == "study":
        ui.require(
            study.systems, "This needs outputs, such as `systems/baseline.en` and `systems/scheme-07.en`."
        )
        with last:
            experiment = _of_study(study)
    else:
        experiment = _uploaded() if source == "table" else sources.shipped_tables()[source]()
    if source in ("study", "table") and len(experiment.names) > 1:
        with beside:
            experiment = _with_chosen_baseline(experiment)
    if experiment.study and experiment.baseline:
        # The paired tests are the slow part, so they get a progress bar and outlive a click.
        run(study.comparisons, "bleu", experiment.baseline)
    return experiment.with_factors(_own_factors(experiment))


def edit_factors(experiment: Experiment) -> None:
    """A row a system and a column a factor."""
    own = _own_factors(experiment)
    factors = list(dict.fromkeys([*experiment.factors, *own]))
    names = [name for name in experiment.names if name != experiment.baseline]
    # Columns go by position, since a factor may have any name.
    cells = {
        str(at): [experiment.factors.get(f, {}).get(n, "") for n in names] for at, f in enumerate(factors)
    }
    table = pd.DataFrame({"system": names} | cells, dtype=str)
    key = f"factors {hash((*names, *factors))} {id(own)}"

    def add() -> None:
        if factor := " ".join(st.session_state["new factor"].split()):
            own.setdefault(factor, {})
        st.session_state["new factor"] = ""

    def save() -> None:
        for row, edits in st.session_state[key]["edited_rows"].items():
            for column, value in edits.items():
                own.setdefault(factors[int(column)], {})[names[row]] = " ".join((value or "").split())

    def reset() -> None:
        st.session_state[_OWN_FACTORS][tuple(experiment.names)] = {}

    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = "such as model size, then Enter"
        st.text_input(
            "Add a factor", key="new factor", placeholder=hint, on_change=add, max_chars=40, width=320
        )
        st.button("Discard my factors", on_click=reset, disabled=not own)
    headings = {str(at): heading(factor) for at, factor in enumerate(factors)}
    st.data_editor(
        table, key=key, on_change=save, hide_index=True, disabled=["system"], column_config=headings
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            "Type or paste each system's value. The download is a file for `tmlens schemes --factors`."
        )
        ui.download_table(table.rename(columns=headings), "factors")
