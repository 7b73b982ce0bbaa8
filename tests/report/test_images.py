import asyncio
import io
import re
import shutil
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import plotly.graph_objects as go
import pytest
from lxml import etree
from PIL import Image
from plotly.subplots import make_subplots

from tmcore.errors import InputError, MissingExtraError, TMLensError
from tmcore.report.images import IMAGE_FORMATS, figure_images

pytestmark = pytest.mark.slow

LONG_NAME = "a system with a very long name, fine-tuned on back-translated data, second run"


def scatter():
    points = np.random.default_rng(0).random((2, 1000))
    names = [LONG_NAME, "&lt;b&gt;x&lt;/b&gt; $a$"]
    traces = [go.Scattergl(x=points[0], y=points[1], mode="markers", name=name) for name in names]
    return go.Figure(traces, {"template": "plotly_white"})


@pytest.fixture(scope="module")
def images():
    pytest.importorskip("choreographer")
    if not any(map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])):
        pytest.skip("needs a browser")
    panels = make_subplots(1, 3).update_layout(template="plotly_white")
    for column in (1, 2, 3):
        panels.add_box(y=[1, 2, 4], name=f"box {column}", row=1, col=column)
    return figure_images({"scatter": scatter(), "../Scatter": panels}, IMAGE_FORMATS)


def test_file_names_are_safe_and_distinct(images):
    assert set(images) == {
        f"{stem}.{format}" for stem in ("scatter", "Scatter-2") for format in IMAGE_FORMATS
    }


@pytest.mark.parametrize(("stem", "inches"), [("scatter", 3.25), ("Scatter-2", 6.5)])
def test_each_format_has_the_width_of_a_column_or_a_page(images, stem, inches):
    png = Image.open(io.BytesIO(images[f"{stem}.png"]))
    points = re.search(rb"/MediaBox \[0 0 ([\d.]+)", images[f"{stem}.pdf"])[1]
    pixels = etree.fromstring(images[f"{stem}.svg"]).get("width")
    widths = [png.width / png.info["dpi"][0], float(points) / 72, float(pixels) / 96]
    assert widths == pytest.approx([inches] * 3, abs=0.02)


def test_vector_formats_hold_no_bitmap(images):
    assert images["scatter.svg"].count(b'class="point"') == 2000
    assert b"<image" not in images["scatter.svg"]
    assert b"/Subtype /Image" not in images["scatter.pdf"]


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs pdftoppm")
def test_pdf_shows_the_same_picture_as_png(images):
    rendered = subprocess.check_output(["pdftoppm", "-png", "-"], input=images["Scatter-2.pdf"])
    pictures = [Image.open(io.BytesIO(png)).convert("L") for png in (rendered, images["Scatter-2.png"])]
    pdf, png = (np.asarray(picture.resize((120, 60))).ravel() for picture in pictures)
    assert np.corrcoef(pdf, png)[0, 1] > 0.9


def test_names_are_wrapped_whole_and_stay_text(images):
    lines = list(etree.fromstring(images["scatter.svg"]).itertext())
    assert LONG_NAME not in lines
    assert LONG_NAME in " ".join(lines)
    assert "<b>x</b> $a$" in lines


@pytest.mark.usefixtures("images")
def test_makes_no_request_leaves_the_figure_alone_and_works_in_a_notebook():
    requests = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    async def notebook_cell(figure):
        return figure_images({"a": figure}, ["svg"])

    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        figure = scatter().add_layout_image(
            source=f"http://127.0.0.1:{server.server_port}/x", sizex=1, sizey=1
        )
        before = figure.to_json()
        drawn = asyncio.run(notebook_cell(figure))
        server.shutdown()
    assert (list(drawn), requests, figure.to_json()) == (["a.svg"], [], before)


def test_missing_browser_is_explained(monkeypatch, tmp_path):
    pytest.importorskip("choreographer")
    monkeypatch.setenv("BROWSER_PATH", str(tmp_path / "absent"))
    with pytest.raises(TMLensError, match="needs Chrome, Chromium or Edge"):
        figure_images({"a": scatter()}, ["svg"])


def test_missing_extra_and_unknown_format_are_explained(monkeypatch):
    monkeypatch.setitem(sys.modules, "choreographer", None)
    with pytest.raises(MissingExtraError, match=r"\[images\]"):
        figure_images({"a": scatter()}, ["svg"])
    with pytest.raises(InputError, match="svg, pdf, png"):
        figure_images({"a": scatter()}, ["gif"])
