import html
import re

import pytest

from tmcore.dashboard.widgets.terms import explained


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("TM (dev) beats the TM by chrF++ (p < 0.001).", ["TM (dev)", "chrF++", "p < 0.001"]),
        ("“MT-dev” is <b>worse</b> on leaked lines of dev.", ["leaked", "dev"]),
    ],
)
def test_a_term_is_explained_once_and_never_inside_a_name(text, terms):
    marked = explained(text)
    assert list(map(html.unescape, re.findall(">([^<]*)</abbr>", marked))) == terms
    assert html.unescape(re.sub("<[^>]*>", "", marked)) == text
