"""Choosing a scheme, by its number or by its four factors. Each choice says what it changes."""

import streamlit as st

from tmcore.enrichment.schemes import FACTORS, ORDERS, SCHEMES, Scheme, scheme_with

_START = 13  # every factor applies to it, and it needs neither a language model nor word alignment
_BOXES = {  # each factor's label, and a width that fits its longest value
    "coverage": ("Coverage: which matches?", 190),
    "parts": ("Parts: how much of each?", 205),
    "side": ("Side: which language?", 140),
    "order": ("Order: what comes first?", 205),
}
_MEANINGS = {
    "formal": "Training sentences that share a run of words with this one.",
    "semantic": "Training sentences that are close in meaning. A language model finds them.",
    "formal and semantic": "Those that share words, then those that are close in meaning.",
    "n-gram": "Only the words that match.",
    "sentence": "The whole training sentence.",
    "sentence with markers": "The whole training sentence, with the words that match marked.",
    "source": "The match, without its translation.",
    "target": "Only the match's translation.",
    "both": "The match and its translation.",
    "all source then target": "All the matches, then all their translations.",
    "all target then source": "All the translations, then all the matches.",
    "each source then target": "Each match is followed by its translation.",
    "each target then source": "Each translation is followed by its match.",
    "": "Order applies only when both sides are given.",
}


def scheme_in_words(scheme: Scheme) -> str:
    """Markdown with a line for each factor: its value, and what that means."""
    values = {factor: getattr(scheme, factor) for factor in FACTORS}
    return "\n".join(
        f"- {factor.capitalize()} **{value}**. {_MEANINGS[value]}"
        for factor, value in values.items()
        if value
    )


def _take_factors() -> None:
    values = [st.session_state[f"scheme {factor}"] for factor in FACTORS]
    st.session_state["scheme"] = scheme_with(*values).number


def choose_scheme() -> Scheme:
    """Offer a scheme's number, which the address keeps, and its four factors. Each changes the other."""
    with st.container(horizontal=True):
        number = st.selectbox(
            "Scheme", list(SCHEMES), _START - 1, key="scheme", bind="query-params", width=90
        )
        for factor, (label, width) in _BOXES.items():
            key, value = f"scheme {factor}", getattr(SCHEMES[number], factor)
            st.session_state[key] = value or st.session_state.get(key, ORDERS[0])
            with st.container(width=width, gap="xsmall"):
                st.selectbox(label, FACTORS[factor], key=key, on_change=_take_factors, disabled=not value)
                st.caption(_MEANINGS[value])
    return SCHEMES[number]
