"""The sidebar form for a study's settings."""

import streamlit as st

from tmcore.dashboard import state
from tmcore.dashboard.widgets import showing_errors, text
from tmcore.metrics.options import MAX_ORDER, TOKENIZERS
from tmcore.retrieval.options import MATCHER_LABELS
from tmcore.study import Settings, Study


def settings_form(study: Study) -> None:
    now = study.settings
    tokenizers = [None, *TOKENIZERS]
    changed = [
        f"{name.replace('_', ' ')} {value}"
        for name, value in vars(now).items()
        if value != getattr(Settings, name)
    ]
    with st.container():
        if changed:
            st.caption(text(f"Changed settings: {', '.join(changed)}"))
    with st.expander("Settings"), st.form(f"settings {state.shown_name()} {now}", border=False):
        buttons = st.container(horizontal=True)
        changes: dict[str, object] = {
            "match": st.selectbox(
                "Match by",
                MATCHER_LABELS,
                list(MATCHER_LABELS).index(now.match),
                MATCHER_LABELS.__getitem__,
                help="How the closest sentence is found. Use the metric that you evaluate with.",
            ),
            "threshold": st.number_input(
                "Match threshold",
                0.0,
                100.0,
                None if now.threshold is None else float(now.threshold),
                step=5.0,
                placeholder="the matcher's own",
                help="Below it the TM gives no output. Only FuzzyMatch-default has one of its own, 80.",
            ),
            "tokenize": st.selectbox(
                "BLEU tokeniser",
                tokenizers,
                tokenizers.index(now.tokenize),
                lambda name: name or "by language",
                help="The flores tokenisers download a model.",
            ),
            "lowercase": st.checkbox("Ignore case", now.lowercase),
            "char_order": st.number_input("chrF character order", 1, MAX_ORDER, now.char_order),
            "word_order": st.number_input("chrF++ word order", 1, MAX_ORDER, now.word_order),
            "beta": st.number_input("chrF beta", 0.1, 100.0, float(now.beta), step=1.0),
            "bleu_order": st.number_input("BLEU order", 1, MAX_ORDER, now.bleu_order),
        }
        model = st.text_input(
            "BERTScore model",
            now.bertscore_model or "",
            placeholder="by language",
            help="A Hugging Face name, downloaded on first use, or a folder.",
        ).strip()
        if buttons.form_submit_button("Apply", type="primary"):
            with showing_errors():
                if model != now.bertscore_model:
                    state.check_model(model)
                state.change_settings(**changes, bertscore_model=model or None)
                st.rerun()
        if buttons.form_submit_button("Reset"):
            state.change_settings(**vars(Settings()))
            st.rerun()
