"""Running an analysis, and showing its result."""

from typing import Any

from tmcore.catalogue import Analysis, Result
from tmcore.dashboard.jobs import run
from tmcore.dashboard.widgets.figures import show_figure
from tmcore.dashboard.widgets.frame import unfolded
from tmcore.dashboard.widgets.prose import remarks, show_caption
from tmcore.dashboard.widgets.tables import show_table
from tmcore.study import Study


def result_of(analysis: Analysis, study: Study, **choices: Any) -> Result:
    """Run an analysis with a progress bar. If the study lacks what it needs, the page ends by saying so."""
    return run(analysis.result, study, **choices)


def show_result(result: Result, name: str) -> None:
    """Show a result's figure, caption and table. `name` is that of their downloads."""
    if (figure := result.figure()) is not None:
        show_figure(figure, caption=result.caption, name=name)
    else:
        show_caption(result.caption)
    if len(result.table_to_read):
        show_table(result.table_to_read, name, result.metric)


def show_clickable(result: Result, key: str, mark: str) -> None:
    """Show a result's figure, whose clicks are picks under `key`. `mark` is, say, "a bar"."""
    if (figure := result.figure()) is not None:
        show_figure(figure, key, f"{result.caption} Click {mark} for its sentences.", key)


def show_folded(label: str, analysis: Analysis, study: Study, **choices: Any) -> None:
    """Offer an analysis in a fold, if the study has what it needs."""
    if analysis.applies_to(study) and (fold := unfolded(label, analysis.name)):
        with fold:
            result = result_of(analysis, study, **choices)
            remarks(result.answer)
            show_result(result, analysis.name)
