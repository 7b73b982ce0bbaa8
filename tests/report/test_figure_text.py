"""Every figure that a study exports keeps its text whole and apart, with twenty long names."""

import shutil

import plotly.graph_objects as go
import pytest
from plotly.io.json import to_json_plotly

from tests.figure_text import TEXT_FAULTS
from tmcore.report.exhibits import exhibits
from tmcore.report.images.browser import open_drawer
from tmcore.report.images.layout import for_print

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def faults_of():
    pytest.importorskip("choreographer")
    if not any(map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])):
        pytest.skip("needs a browser")

    def faults(figure):
        place = "document.body.replaceChildren(document.createElement('div'))"
        draw = f"Plotly.newPlot(document.body.firstChild, {to_json_plotly(figure)})"
        return drawer.evaluate(f"{place}; {draw}.then({TEXT_FAULTS})")

    with open_drawer() as drawer:
        yield faults


def test_planted_faults_are_found(faults_of):
    figure = go.Figure(layout={"width": 300, "height": 300, "template": "none", "showlegend": False})
    figure.update_layout(xaxis_range=[0, 10], yaxis_range=[0, 10], margin={"l": 30, "r": 30})
    figure.add_scatter(x=[2, 8], y=[2, 8], text=["apart", "too"], mode="text")
    assert faults_of(figure) == []
    figure.add_scatter(x=[2.2, 10], y=[2, 5], text=["over", "245"], mode="text")
    figure.add_scatter(x=[5], y=[5], text=["tiny"], mode="text", textfont_size=4)
    assert faults_of(figure) == ['"apart" overlaps "over"', '"245" is cut off', '"tiny" is 4.0 pixels high']


def test_exported_figures_of_twenty_long_names(faults_of, twenty_systems):
    made = {name: make() for name, make in exhibits(twenty_systems, everything=True).items()}
    faults = {name: faults_of(for_print(each.draw())) for name, each in made.items() if each.draw}
    assert len(faults) > 10
    assert {name: found for name, found in faults.items() if found} == {}
