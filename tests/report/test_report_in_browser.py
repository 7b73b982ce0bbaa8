from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.report.conftest import HOSTILE
from tmcore import plots
from tmcore.analysis.view import View
from tmcore.catalogue.sentences import movement, share
from tmcore.report.page import report_bytes
from tmcore.study import Study


def assert_all_drawn(page):
    marks = page.locator(".figure").evaluate_all(
        "all => all.map(e => e.querySelectorAll('.trace path').length)"
    )
    assert marks and all(marks)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def drag_over_the_right_half(page, figure):
    area = page.locator(f"#{figure} .nsewdrag")
    area.evaluate("e => e.scrollIntoView({block: 'center', behavior: 'instant'})")  # clear of the menu
    box = area.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 3)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] - 2, box["y"] + box["height"] - 3, steps=5)
    page.mouse.up()
    return page.wait_for_function(f"{figure}.layout.selections?.[0]?.x0").json_value()


@pytest.mark.parametrize("metric", ["chrf", "ter"])
def test_the_chosen_systems_give_the_dashboards_figures(open_report, sample, metric):
    page, tm = open_report(report_bytes(sample, [metric])), View.resolve(sample, metric).tm
    assert_all_drawn(page)
    for system, start in zip(sample.systems, np.roll(sample.systems, 1).tolist(), strict=True):
        page.select_option("#system", system)
        page.select_option("#start", start)
        expect(page.locator("#share")).to_have_text(share(View.resolve(sample, metric, system, tm)))
        expect(page.locator("#movement")).to_have_text(movement(View.resolve(sample, metric, system), start))
        figures = {
            "gains": plots.gains(sample, system, tm, metric),
            "arrows": plots.arrows(sample, system, start, tm, metric),
        }
        for name, figure in figures.items():
            for drawn, trace in zip(page.evaluate(f"{name}.data"), figure.data, strict=True):
                assert drawn.get("name") == trace.name
                for axis in "xy":
                    np.testing.assert_allclose(np.array(drawn[axis], float), trace[axis], atol=1e-8)
                assert (drawn["customdata"], drawn["text"]) == (list(trace.customdata), list(trace.text))
        shafts = page.evaluate("arrows.layout.shapes.slice(1).map(shape => shape.path)")
        assert shafts == [shape.path for shape in figures["arrows"].layout.shapes[1:]]


def test_selection_search_order_and_notes(open_report, sample):
    sample.annotations.starred, sample.annotations.notes = {7}, {9: "Check the tense"}
    page, table = open_report(report_bytes(sample)), sample.gains()
    count, first = page.locator("#count"), page.locator("#list h4").first
    expect(page.locator("#marked h4")).to_have_text(["Line 7 ★", "Line 9"])

    for figure in "gains", "arrows":
        inside = table[table["match score"] >= drag_over_the_right_half(page, figure)]
        expect(count).to_have_text(f"{len(inside)} of 200 sentences")
        expect(first).to_contain_text(f"Line {inside['line'].min()}")
        page.click("#clear")
        expect(count).to_have_text("200 of 200 sentences")

    best = table["line"][table["MT minus TM"].idxmax()]
    page.select_option("#order", "gain")
    expect(first).to_contain_text(f"Line {best}")
    point = page.locator("#gains .point").nth(page.evaluate(f"gains.data[0].customdata.indexOf({best})"))
    point.click(force=True)
    expect(count).to_have_text("1 of 200 sentences")
    expect(first).to_contain_text(f"Line {best}")
    page.click("#clear")

    page.check("#every")
    page.fill("#search", "THE")
    rows = sample.sentences().filter(regex="source|reference|output|label").astype(str).agg(" ".join, axis=1)
    expect(count).to_have_text(f"{rows.str.lower().str.contains('the').sum()} of 200 sentences")
    page.fill("#search", "check the tense")
    expect(page.locator("#list mark")).to_have_text(["Check the tense"])


def test_hostile_text_stays_text(open_report, hostile):
    page = open_report(report_bytes(hostile))
    assert_all_drawn(page)
    assert page.title() == page.inner_text("h1") == page.inner_text(".notes") == HOSTILE[4]
    assert page.locator("#system option").all_inner_texts() == HOSTILE
    assert page.locator("#marked .source .text").all_inner_texts() == HOSTILE
    assert page.locator("#marked .note .text").all_inner_texts() == HOSTILE
    assert set(HOSTILE) < set(page.locator("#baselines td").all_inner_texts())
    ticks = page.locator("[data-figure=baselines] .ytick text").all_text_contents()
    assert {name.replace(" ", "") for name in HOSTILE} < {tick.replace(" ", "") for tick in ticks}
    for name in HOSTILE:
        page.select_option("#system", label=name)
        page.fill("#search", name)
        expect(page.locator("#list mark").first).to_have_text(name)
        expect(page.locator("#share")).to_contain_text(name)
    page.select_option("#system", label=HOSTILE[4])
    expect(page.locator("#gains .legendtext").first).to_contain_text(HOSTILE[4])
    page.evaluate("Plotly.Fx.hover(gains, [{curveNumber: 0, pointNumber: 0}])")
    assert any(text in page.text_content("#gains .hovertext") for text in HOSTILE)
    assert page.locator("main img, main b, .figure a").count() == 0


def test_its_policy_forbids_requests_and_foreign_scripts(open_report, sample):
    page = open_report(report_bytes(sample, figures_only=True))
    policy = page.get_attribute("meta[http-equiv=Content-Security-Policy]", "content")
    assert policy.startswith("default-src 'none'; script-src 'sha256-")
    assert "http" not in policy and policy.count("'unsafe-inline'") == 1
    drag_over_the_right_half(page, "gains")
    expect(page.locator("#count")).to_contain_text("Lines ")
    with page.expect_download() as download:
        page.locator("#gains [data-title^=Download]").click()
    assert download.value.suggested_filename == "gains.svg"


def test_on_a_phone_and_on_paper(open_report, sample):
    page = open_report(report_bytes(sample), viewport={"width": 360, "height": 740}, has_touch=True)
    assert_all_drawn(page)
    page.evaluate("addEventListener('beforeprint', () => (window.printed = gains.layout.width))")
    assert page.pdf().startswith(b"%PDF")
    assert page.evaluate("printed") > 600 > 360 > page.evaluate("gains.layout.width")


@pytest.mark.parametrize(
    ("missing", "headings"),
    [
        ({"dev": None}, ["Mismatch", "Sentences", "Slices", "Significance"]),
        ({"dev": None, "train": None}, ["Sentences", "Slices", "Significance"]),
        ({"train": None, "systems": {}}, ["Mismatch", "Sentences", "Slices"]),
    ],
)
def test_studies_that_lack_a_part(open_report, sample, missing, headings):
    page = open_report(report_bytes(Study(replace(sample.corpus, **missing))))
    assert_all_drawn(page)
    assert page.locator("h2").all_inner_texts() == ["Findings", "Baselines", *headings, "Method"]
    expect(page.locator("#count")).to_have_text("200 of 200 sentences")


def test_a_sweep_gets_box_plots_and_stays_small(open_report, sample):
    outputs, random = np.array(list(sample.corpus.systems.values())), np.random.default_rng(0)
    names = ["baseline", *(f"scheme-{number:02}" for number in range(1, 55))]
    systems = {name: outputs[random.integers(3, size=200), range(200)].tolist() for name in names}
    report = report_bytes(Study(replace(sample.corpus, systems=systems)))
    page = open_report(report)
    assert_all_drawn(page)
    assert page.locator("[data-figure=schemes] path.box").count() > 8
    assert len(report) < len(report_bytes(sample)) + 500_000
