import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from tmcore.errors import InputError
from tmcore.report.tmx import tmx_bytes, tmx_chunks


def segments(content):
    return [segment.text or "" for segment in etree.fromstring(content).iter("seg")]


def test_has_the_required_header_and_properties_before_variants():
    properties = {
        "match score": np.array([63.5, np.nan]),
        'a"<b>': ["dev", None],
        "line": pd.array([7, None]),
    }
    root = etree.fromstring(tmx_bytes(["a", "b"], ["x", "y"], "en_CA", "fr", properties))
    assert root.get("version") == "1.4"
    required = {"creationtool", "creationtoolversion", "segtype", "o-tmf", "adminlang", "srclang", "datatype"}
    assert set(root.find("header").attrib) == required
    first, second = root.find("body")
    assert [(p.get("type"), p.text) for p in first[:3]] == [
        ("x-match-score", "63.5"),
        ('x-a"<b>', "dev"),
        ("x-line", "7"),
    ]
    assert second.xpath("*/@xml:lang") == ["en-CA", "fr"]
    assert len(second) == 2


@given(st.text(st.characters(exclude_categories=["Cc", "Cs", "Cn"]) | st.sampled_from('<&>]"\t\r\n')))
def test_text_comes_back_unchanged(text):
    assert segments(tmx_bytes([text], ["<b>x</b>"], "en", "fr")) == [text, "<b>x</b>"]


def test_characters_that_xml_forbids_are_replaced():
    assert segments(tmx_bytes(["a\x0bb\x00"], ["\ud800\uffff"], "en", "fr")) == ["a b\ufffd", "\ufffd\ufffd"]


def test_units_are_streamed():
    assert max(map(len, tmx_chunks(["a"] * 1000, ["b"] * 1000, "en", "fr"))) < 400


def test_unequal_lengths_are_refused():
    with pytest.raises(InputError, match="2 sources, but 1 of 'split'"):
        tmx_bytes(["a", "b"], ["x", "y"], "en", "fr", {"split": ["dev"]})
