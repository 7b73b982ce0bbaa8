"""The `tmlens sweep` command for the open study."""

import os
import shlex
from dataclasses import asdict
from pathlib import Path

import streamlit as st

from tmcore.analysis.evaluation import Evaluation
from tmcore.analysis.remembering import remembered
from tmcore.corpus import Corpus, load_corpus
from tmcore.dashboard import state
from tmcore.dashboard import widgets as ui
from tmcore.dashboard.enrichment.retrieval import kept_settings
from tmcore.dashboard.jobs import run
from tmcore.enrichment.schemes import SCHEMES
from tmcore.enrichment.settings import EnrichmentSettings
from tmcore.errors import TMLensError
from tmcore.locations import SAMPLE_FOLDER
from tmcore.nmt.presets import PRESETS
from tmcore.study import Study


def _pairs(corpus: Corpus) -> object:
    return {name: (pairs.source, pairs.target) for name, pairs in corpus.splits.items()}


@remembered
def study_path(study: Evaluation, served: Path | None) -> Path | None:
    """A folder or saved study that gives these very splits. An upload, or corrected roles, may have none."""
    corpus = study.corpus
    if not corpus.read_from or "" in corpus.read_from:
        return None
    path = Path(os.path.commonpath(list(corpus.read_from)))
    root = SAMPLE_FOLDER if path.is_relative_to(SAMPLE_FOLDER) else served
    if not root:
        return None
    try:
        found = load_corpus(path, corpus.source_lang, corpus.target_lang, nfc=corpus.nfc, root=root)
    except TMLensError:
        return None
    return path if _pairs(found) == _pairs(corpus) else None


def sweep_command(
    corpus: Corpus, path: Path | None, schemes: str, preset: str, seeds: int, retrieval: EnrichmentSettings
) -> str:
    words = ["tmlens", "sweep", str(path or "STUDY"), "-s", corpus.source_lang, "-t", corpus.target_lang]
    words += ["--scheme", schemes, "--preset", preset]
    if seeds > 1:
        words += ["--seeds", str(seeds)]
    if not corpus.nfc:
        words.append("--no-nfc")
    for name, value in asdict(retrieval).items():
        if value != getattr(EnrichmentSettings, name):
            words += [f"--{name.replace('_', '-')}", str(value)]
    out = "next-sweep" if path and path.name == "sweep" else "sweep"
    return f"{shlex.join([*words, '--out', out])}\ntmlens app {out}"


def show_sweep_command(study: Study) -> None:
    corpus = study.corpus
    ui.require(corpus.train, "A sweep needs a train split.")
    st.markdown(
        f"Train the baseline and a model for each scheme on **{ui.text(corpus.name)}**, then open them here."
    )
    with st.container(horizontal=True):
        schemes = st.multiselect(
            "Schemes",
            ["balanced", "all", *map(str, SCHEMES)],
            "balanced",
            help="balanced is 18 schemes that cover every factor evenly, at a third of the cost of all.",
        )
        help = "tiny only tries the set-up, small suits a CPU, and paper wants a GPU."
        preset = st.selectbox("Preset", list(PRESETS), list(PRESETS).index("small"), help=help, width=160)
        seeds = st.number_input(
            "Seeds", 1, 100, help="Several show how much one scheme's score varies.", width=160
        )
    path = run(study_path, study, state.served_folder())
    command = sweep_command(corpus, path, ",".join(schemes) or "balanced", preset, seeds, kept_settings())
    st.code(command, language="bash", wrap_lines=True)
    st.caption(
        ("" if path else "Put the study's folder, zip or study.toml in place of STUDY. ")
        + "It needs the nmt and enrich extras, and says how long it will take before it trains. "
        "A stopped sweep goes on where it was, and an unfinished one opens with the models that it has."
    )
