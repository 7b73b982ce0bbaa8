"""Figures of people's judgement."""

import pandas as pd
import plotly.graph_objects as go

from tmcore.plots.theme import GREY, PALETTE, add_rule, error_bars, new_figure


def preferences(bands: pd.DataFrame) -> go.Figure:
    """The share of sentences on which the system is preferred, in each band of match scores.

    `bands` holds the rows of one pair of outputs in the table of preferences.
    """
    decided = bands["prefer system"] + bands["prefer against"]
    figure = new_figure(
        "Source match score (n: sentences with a winner)",
        "System preferred (%)",
        340,
        xaxis_type="category",
        yaxis_range=[-5, 105],
    )
    add_rule(figure, "y", 50, "dash", GREY)
    figure.add_scatter(
        x=[f"{band}<br>n = {count:,}" for band, count in zip(bands["match score"], decided, strict=True)],
        y=bands["percent"].tolist(),
        error_y=error_bars(bands["percent"], bands["low"], bands["high"]),
        mode="markers",
        marker={"color": PALETTE[0], "size": 11},
        hovertemplate="%{y:.0f}%<extra></extra>",
        showlegend=False,
    )
    return figure
