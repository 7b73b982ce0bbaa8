"""Figures of people's judgement."""

import pandas as pd
import plotly.graph_objects as go

from tmcore.plots.theme import BLUE, GREY, add_rule, error_bars, new_figure, plain


def preferences(bands: pd.DataFrame, system: str, against: str) -> go.Figure:
    """The share of sentences on which `system` is preferred, in each band of match scores.

    `bands` holds the rows of one pair of outputs in the table of preferences.
    """
    decided = bands["prefer system"] + bands["prefer against"]
    figure = new_figure(
        "Match score of the source (n: sentences with a winner)",
        "Preferred (%)",
        360,
        xaxis_type="category",
        yaxis_range=[-5, 105],
        showlegend=True,
    )
    add_rule(figure, "y", 50, "dash", GREY)
    figure.add_scatter(
        x=[f"{band}<br>n = {count:,}" for band, count in zip(bands["match score"], decided, strict=True)],
        y=bands["percent"].tolist(),
        error_y=error_bars(bands["percent"], bands["low"], bands["high"]),
        mode="markers",
        marker={"color": BLUE, "size": 11},
        hovertemplate="%{y:.0f}%<extra></extra>",
        name=plain(f"{system} over {against}"),
    )
    return figure
