import base64
import gzip
import json
import re
from pathlib import Path

import pytest

from tests.dashboard.conftest import browser, new_visitor, start_dashboard, visitor  # noqa: F401
from tmcore.corpus import Corpus, Pairs
from tmcore.study import Annotations, Study

HOSTILE = [
    "<b>x</b>",
    "![](/x)",
    "=1+1",
    "50% & _a_",
    '</script><img src="/x" onerror="document.title=1">',
    "{{ 1 + 1 }}",
    "../../%{x} $a$",
]


@pytest.fixture(scope="session")
def version_1():
    return Path(__file__).parents[1] / "fixtures" / "version-1.tmlens"


@pytest.fixture
def sample(sample_data):
    return Study.load(sample_data / "mismatched")


@pytest.fixture(scope="session")
def hostile():
    """Every name, sentence, label and note is one that some format would run or read as markup."""
    turned = {name: HOSTILE[at:] + HOSTILE[:at] for at, name in enumerate(HOSTILE)}
    test, train, dev = (Pairs(HOSTILE, texts) for texts in list(turned.values())[:3])
    corpus = Corpus(HOSTILE[4], "en", "de", test, train, dev, turned, labels={HOSTILE[0]: HOSTILE})
    return Study(corpus, annotations=Annotations({1}, dict(enumerate(HOSTILE, 1)), "", HOSTILE[4]))


@pytest.fixture(scope="session")
def unpacked():
    """All that a report holds besides its scripts: its HTML, and its packed data as JSON."""

    def unpack(report):
        page, packed = re.match(r'(.*)<script id="data"[^>]*>([^<]*)', report.decode(), re.DOTALL).groups()
        return page + json.dumps(json.loads(gzip.decompress(base64.b64decode(packed))), ensure_ascii=False)

    return unpack


@pytest.fixture
def open_report(browser, tmp_path):  # noqa: F811
    """Opens a report with the network off. The test fails on any request or error."""
    contexts, faults = [], []

    def open_(report, **options):
        path = tmp_path / f"report-{len(contexts)}.html"
        path.write_bytes(report)
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", faults.append)
        page.goto(path.as_uri())
        page.wait_for_selector("body[data-ready]", timeout=60_000)
        return page

    yield open_
    for context in contexts:
        context.close()
    assert faults == []
