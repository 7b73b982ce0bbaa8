"""Figures as SVG, PDF and PNG, at the width of a paper's column."""

import io
from collections.abc import Collection, Mapping

import plotly.graph_objects as go

from tmcore import progress
from tmcore.errors import check_choice
from tmcore.report.file_names import with_safe_names
from tmcore.report.images.browser import open_drawer
from tmcore.report.images.layout import COLUMN_PIXELS, for_print

IMAGE_FORMATS = ("svg", "pdf", "png")

COLUMN_INCHES = 3.25
PNG_DPI = 600
_CSS_DPI = 96


def _with_resolution(png: bytes) -> bytes:
    """A word processor sizes a picture by its stated resolution."""
    from PIL import Image

    file = io.BytesIO()
    Image.open(io.BytesIO(png)).save(file, "png", dpi=(PNG_DPI, PNG_DPI))
    return file.getvalue()


def figure_images(
    figures: Mapping[str, go.Figure], formats: Collection[str] = IMAGE_FORMATS
) -> dict[str, bytes]:
    """Each figure in each format, under a file name that is safe to write, such as `scatter.pdf`."""
    for format in formats:
        check_choice("image format", format, IMAGE_FORMATS)
    images: dict[str, bytes] = {}
    if not figures or not formats:
        return images
    with open_drawer() as drawer:
        for done, (stem, figure) in enumerate(with_safe_names(figures).items(), start=1):
            printable = for_print(figure)
            for format in formats:
                scale = COLUMN_INCHES * (PNG_DPI if format == "png" else _CSS_DPI) / COLUMN_PIXELS
                image = drawer.draw(printable, format, scale)
                images[f"{stem}.{format}"] = _with_resolution(image) if format == "png" else image
            progress.report("Drawing figures", done, len(figures))
    return images
