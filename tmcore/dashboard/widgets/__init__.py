"""Widgets that pages share. Users' text goes through `text` or `html.escape`, so it is never markup."""

from tmcore.dashboard.widgets.choices import (
    choose,
    choose_metric,
    choose_rival,
    choose_system,
    choose_tm,
    choose_view,
    scored_view,
    view_beside_answer,
)
from tmcore.dashboard.widgets.figures import show_figure
from tmcore.dashboard.widgets.frame import (
    open_tab,
    page_header,
    require,
    require_scores,
    scroll_to,
    searched_study,
    show_open_tab,
    showing_errors,
    unfolded,
)
from tmcore.dashboard.widgets.leaks import show_leak_notice
from tmcore.dashboard.widgets.prose import answer, remarks, show_caption
from tmcore.dashboard.widgets.results import result_of, show_clickable, show_folded, show_result
from tmcore.dashboard.widgets.tables import (
    download_sentences,
    download_table,
    number_formats,
    show_links,
    show_table,
)
from tmcore.report.tables import escape_markdown as text

__all__ = [
    "answer",
    "choose",
    "choose_metric",
    "choose_rival",
    "choose_system",
    "choose_tm",
    "choose_view",
    "download_sentences",
    "download_table",
    "number_formats",
    "open_tab",
    "page_header",
    "remarks",
    "require",
    "require_scores",
    "result_of",
    "scored_view",
    "scroll_to",
    "searched_study",
    "show_caption",
    "show_clickable",
    "show_figure",
    "show_folded",
    "show_leak_notice",
    "show_links",
    "show_open_tab",
    "show_result",
    "show_table",
    "showing_errors",
    "text",
    "unfolded",
    "view_beside_answer",
]
