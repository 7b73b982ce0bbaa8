"""The figure over the list, with a point for each sentence."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import streamlit as st

from tmcore.catalogue import Result
from tmcore.dashboard.widgets import show_figure
from tmcore.plots.crowd import inside
from tmcore.plots.spotlight import add_spotlight

_RING_SCRIPT = Path(__file__).with_name("ring.js").read_text(encoding="utf-8")


@dataclass(frozen=True)
class Scatter:
    result: Result
    points: pd.DataFrame  # each line's x, y and class
    name: str  # of its downloads

    def lines_inside(self, outline: list[list[float]]) -> list[int]:
        """Test every sentence, since most have no mark of their own."""
        points = self.points
        return points["line"][inside(points["x"].to_numpy(), points["y"].to_numpy(), *outline)].tolist()

    def show(self, key: str, listed: np.ndarray, starred: set[int], open_line: int | None) -> None:
        if (figure := self.result.figure()) is None:
            return
        add_spotlight(figure, self.points, listed, starred)
        open_points = self.points.loc[self.points["line"] == open_line, ["x", "y"]].to_dict("records")
        with st.container(key="scatter"):
            caption = f"{self.result.caption} Click a dot to open it, or drag to select."
            show_figure(figure, key, caption, self.name, self.result.figure)
            ring = st.components.v2.component("tmlens_ring", js=_RING_SCRIPT)
            ring(key="ring", data=open_points[0] if open_points else None)
