"""The choices that pages share. The address keeps them."""

from collections.abc import Sequence
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from tmcore.analysis.view import View
from tmcore.dashboard.widgets.frame import require_scores
from tmcore.metrics.specs import METRICS
from tmcore.study import Study

_NARROW = 160  # pixels. Short choices leave the room to the names of systems.
_METRIC_HELP = "  \n".join(f"**{spec.label}** {spec.help}" for spec in METRICS.values())
_TM_HELP = (
    "A translation memory (TM) answers each test sentence with the translation of the closest sentence in "
    "dev, in train or in all of both. The default is the one that scores best."
)


def choose(label: str, options: Sequence[Any], key: str, default: Any = None, **more: Any) -> Any:
    """A choice that the address keeps, and that pages with the same `key` share."""
    index = list(options).index(default) if default in options else 0
    return st.selectbox(label, options, index, key=key, bind="query-params", **more)


def choose_metric(study: Study) -> str:
    return choose(
        "Metric", study.metrics, "metric", format_func=study.label, help=_METRIC_HELP, width=_NARROW
    )


def choose_tm(view: View) -> str:
    return choose("Memory", list(view.study.tms), "tm", view.tm, help=_TM_HELP, width=_NARROW)


def choose_system(view: View) -> str:
    return choose("System", view.ranked_systems, "system", view.system)


def choose_rival(view: View, label: str, key: str, default: str, names: Sequence[str]) -> str:
    """Offer those of `names` that can be compared with the view's system."""
    return choose(label, [name for name in names if name != view.system], key, default)


def scored_view(study: Study, metric: str) -> View:
    """Return the defaults under a metric, once its scores are in."""
    require_scores(study, metric)
    return View.resolve(study, metric)


def choose_view(study: Study) -> View:
    """Offer the metrics, and return the defaults under the chosen one."""
    return scored_view(study, choose_metric(study))


def view_beside_answer(study: Study) -> tuple[View, DeltaGenerator]:
    """Offer the metrics at the right. Return the view, and the place at the left for the answer."""
    with st.container(horizontal=True, gap="medium"):
        lead = st.container()
        metric = choose_metric(study)
    return scored_view(study, metric), lead
