"""Letters and words as HTML, set off from the text around them."""

import html
import unicodedata
from collections.abc import Iterable


def chip(item: str, pick: str = "", is_open: bool = False) -> str:
    """One of `telling_items`. `pick` holds the attributes that make it clickable."""
    text, _, code = item.partition(" U+")
    if unicodedata.category(text[0]).startswith("M"):
        text = f"◌{text}"  # an accent needs something to sit on
    shown = html.escape(text) + (f"<small>U+{code}</small>" if code else "")
    return f'<span dir="auto" class="{"chip open" if is_open else "chip"}" {pick}>{shown}</span>'


def chip_row(heading: str, chips: Iterable[str]) -> str:
    return f'<div class="chips"><span class="quiet">{heading}</span>{"".join(chips)}</div>'


def shaded(text: str) -> str:
    return f'<span class="shaded">{html.escape(text)}</span>'
